#include "host/daemon/console/prompt.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::string_view kPromptMark = "] ";
constexpr std::string_view kEraseRow = "\r\x1b[K", kEraseScreen = "\x1b[H\x1b[2J";
constexpr std::string_view kMarkPastes = "\x1b[?2004h", kDoNotMarkPastes = "\x1b[?2004l";
constexpr std::size_t kMostChoicesShown = 300;

std::string in_columns(const std::vector<std::string>& choices, std::size_t columns) {
  const std::size_t count = std::min(choices.size(), kMostChoicesShown);
  std::size_t width = 0;
  for (std::size_t i = 0; i < count; i++) width = std::max(width, choices[i].size() + 2);
  const std::size_t across = std::max<std::size_t>(columns / std::max<std::size_t>(width, 1), 1);
  const std::size_t rows = (count + across - 1) / across;

  std::string table;
  for (std::size_t row = 0; row < rows; row++) {
    for (std::size_t i = row; i < count; i += rows)
      table += i + rows < count ? fmt::format("{:<{}}", choices[i], width) : choices[i] + "\n";
  }
  if (count < choices.size()) table += fmt::format("and {} more\n", choices.size() - count);
  return table;
}

}  // namespace

bool Prompt::suits_terminal() {
  const char* const kind = std::getenv("TERM");
  struct stat input {
  }, output{};
  return kind != nullptr && *kind != '\0' && std::string_view(kind) != "dumb" && isatty(STDIN_FILENO) != 0 &&
         fstat(STDIN_FILENO, &input) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         input.st_rdev == output.st_rdev;
}

std::unique_ptr<Prompt> Prompt::open(EventLoop& loop, StandardOutput& output,
                                     std::vector<std::string> history, Listener listener) {
  kj::AutoCloseFd terminal = reopen_terminal(STDIN_FILENO);
  if (terminal.get() < 0) return nullptr;
  std::unique_ptr<LineEditor> editor = LineEditor::open(std::move(history), listener.on_tab);
  if (!editor) return nullptr;
  return std::make_unique<Prompt>(loop, output, std::move(terminal), std::move(editor), std::move(listener));
}

Prompt::Prompt(EventLoop& loop, StandardOutput& output, kj::AutoCloseFd terminal,
               std::unique_ptr<LineEditor> editor, Listener listener)
    : output_(output),
      editor_(std::move(editor)),
      listener_(std::move(listener)),
      keyboard_(loop, std::move(terminal),
                {[this](std::string_view keys) { take_keys(keys); }, [this] { follow_keyboard(); }}) {
  keyboard_.take();
}

void Prompt::print(std::string_view text) {
  if (std::exchange(broke_line_, false) && text.starts_with('\n')) text.remove_prefix(1);
  if (text.empty()) return;
  hide();
  output_.write(text);
  mid_line_ = !text.ends_with('\n');
}

void Prompt::hide() {
  if (std::exchange(shown_, false)) output_.write(kEraseRow);
}

void Prompt::show() {
  if (shown_ || !keyboard_.is_taken() || output_.has_kept()) return;
  if (std::exchange(mid_line_, false)) {
    output_.write("\n");
    broke_line_ = true;
  }
  // The last column stays empty, since terminals differ in when they wrap.
  const int mark = static_cast<int>(kPromptMark.size());
  const LineEditor::View view = editor_->view(keyboard_.columns() - mark - 1);
  output_.write(fmt::format("{}{}{}\r\x1b[{}C", kEraseRow, kPromptMark, view.text, mark + view.cursor));
  shown_ = true;
}

void Prompt::take_keys(std::string_view keys) {
  const LineEditor::Reaction reaction = editor_->feed(keys);
  hide();
  if (reaction.clears_screen) output_.write(kEraseScreen);
  std::string above;
  for (const std::string& line : reaction.lines) {
    above += fmt::format("{}{}\n", kPromptMark, line);
    listener_.on_line(line);
  }
  above += in_columns(reaction.choices, keyboard_.columns());
  if (!above.empty()) print((mid_line_ ? "\n" : "") + printable(above));
  show();
  listener_.on_drawn();
}

void Prompt::follow_keyboard() {
  hide();
  if (std::exchange(marks_pastes_, keyboard_.is_taken()) != keyboard_.is_taken())
    output_.write(marks_pastes_ ? kMarkPastes : kDoNotMarkPastes);
  show();
  listener_.on_drawn();
}

}  // namespace bulkhead
