#include "host/daemon/console/line_editor.h"

#include <fcntl.h>
#include <histedit.h>
#include <kj/io.h>

#include <algorithm>
#include <array>
#include <climits>
#include <clocale>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>
#include <utility>

#include "host/core/events/helper_thread.h"
#include "shared/base/late_function.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

// Only a terminal needs it, and it brings two more libraries along. Null if it is not installed.
void* libedit() {
  static void* const library = dlopen(BULKHEAD_LIBEDIT, RTLD_LAZY | RTLD_LOCAL);
  return library;
}

#define LIBEDIT(function) LATE_FUNCTION(libedit(), function)

// The console refuses such a line, and libedit's work for each key grows with its length.
constexpr std::ptrdiff_t kLongestEdited = 2 * kMaxStatement;
constexpr int kLinesRecalled = 1000;

// Beyond libedit's own, which are those of Emacs.
constexpr std::pair<const wchar_t*, const wchar_t*> kKeyBindings[] = {
    {L"^I", L"complete"},
    {L"^L", L"clear"},
    {L"\\e[200~", L"begin-paste"},
    {L"\\e[201~", L"end-paste"},
    {L"^R", L"em-inc-search-prev"},
    {L"^W", L"ed-delete-prev-word"},
    {L"\\e[1~", L"ed-move-to-beg"},
    {L"\\e[7~", L"ed-move-to-beg"},
    {L"\\e[4~", L"ed-move-to-end"},
    {L"\\e[8~", L"ed-move-to-end"},
    {L"\\e[3~", L"ed-delete-next-char"},
    {L"\\e[1;5C", L"em-next-word"},
    {L"\\e[1;5D", L"ed-prev-word"},
    {L"\\e[5~", L"ed-search-prev-history"},
    {L"\\e[6~", L"ed-search-next-history"},
    {L"\\e[2~", L"ed-unassigned"},
};

// After Escape, these would repeat a key a million times, or open libedit's own command line.
constexpr std::wstring_view kUnboundAfterEscape = L"0123456789xX";

// These two go by the thread's locale, and leave out what it has no letter for.
std::string narrow(std::wstring_view letters) {
  std::string text;
  for (const wchar_t letter : letters) {
    std::array<char, MB_LEN_MAX> bytes{};
    std::mbstate_t state{};
    if (const std::size_t size = std::wcrtomb(bytes.data(), letter, &state); size <= bytes.size())
      text.append(bytes.data(), size);
  }
  return text;
}

std::wstring widen(std::string_view text, std::mbstate_t& state) {
  std::wstring letters;
  for (const char byte : text) {
    if ((byte & 0xc0) != 0x80) state = {};  // A letter that was cut short does not take the next one with it.
    wchar_t letter = 0;
    if (std::mbrtowc(&letter, &byte, 1, &state) == 1) letters += letter;
  }
  return letters;
}

std::wstring widen(std::string_view text) {
  std::mbstate_t state{};
  return widen(text, state);
}

}  // namespace

// All members belong to whichever thread has the turn.
class LineEditor::Coroutine {
 public:
  struct Cell {
    std::string letter;
    int width;
  };

  Coroutine(std::vector<std::string> history, Completer completer) : completer_(std::move(completer)) {
    thread_ = start_helper_thread([this, history = std::move(history)] { run(history); });
    await(Turn::kCaller);
  }

  ~Coroutine() {
    closing_ = true;
    give(Turn::kEditor);
    thread_.join();
  }

  bool has_ended() const { return ended_; }

  Reaction feed(std::string_view keys) {
    bytes_ = keys;
    give(Turn::kEditor);
    await(Turn::kCaller);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return std::exchange(reaction_, {});
  }

  std::vector<Cell> cells;
  std::size_t cursor = 0;

 private:
  enum class Turn { kCaller, kEditor };

  void give(Turn turn) {
    const std::lock_guard lock(mutex_);
    turn_ = turn;
    turned_.notify_one();
  }

  void await(Turn turn) {
    std::unique_lock lock(mutex_);
    turned_.wait(lock, [&] { return turn_ == turn; });
  }

  static Coroutine& of(EditLine* editor) {
    void* self = nullptr;
    LIBEDIT(el_wget)(editor, EL_CLIENTDATA, &self);
    return *static_cast<Coroutine*>(self);
  }

  void run(const std::vector<std::string>& history) {
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (utf8 != nullptr) uselocale(utf8);
    edit(history);
    uselocale(LC_GLOBAL_LOCALE);
    if (utf8 != nullptr) freelocale(utf8);
    ended_ = true;
    give(Turn::kCaller);
  }

  void edit(const std::vector<std::string>& history) {
    // libedit edits only where it finds a terminal, so it gets one that leads nowhere.
    const kj::AutoCloseFd terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    const std::unique_ptr<FILE, int (*)(FILE*)> nowhere(std::fopen("/dev/null", "r+e"), std::fclose);
    const std::unique_ptr<HistoryW, void (*)(HistoryW*)> recalled(LIBEDIT(history_winit)(),
                                                                  LIBEDIT(history_wend));
    if (terminal.get() < 0 || !nowhere || !recalled) return;
    const std::unique_ptr<EditLine, void (*)(EditLine*)> editor(
        LIBEDIT(el_init_fd)("bulkhead", nowhere.get(), nowhere.get(), nowhere.get(), terminal, terminal,
                            terminal),
        LIBEDIT(el_end));
    if (!editor) return;
    editor_ = editor.get();

    HistEventW event{};
    LIBEDIT(history_w)(recalled.get(), &event, H_SETSIZE, kLinesRecalled);
    LIBEDIT(history_w)(recalled.get(), &event, H_SETUNIQUE, 1);
    for (const std::string& line : history)
      LIBEDIT(history_w)(recalled.get(), &event, H_ENTER, widen(line).c_str());
    LIBEDIT(el_wset)(editor_, EL_HIST, LIBEDIT(history_w), recalled.get());
    bind_keys();

    while (!closing_) {
      int count = 0;
      const wchar_t* entered = LIBEDIT(el_wgets)(editor_, &count);
      if (entered == nullptr) continue;  // Ctrl-D ends nothing.
      std::wstring line(entered);
      if (line.ends_with(L'\n')) line.pop_back();
      if (!line.empty() && line.size() <= kMaxStatement)
        LIBEDIT(history_w)(recalled.get(), &event, H_ENTER, line.c_str());
      reaction_.lines.push_back(narrow(line));
    }
  }

  template <void (Coroutine::*Action)()>
  void add_action(const wchar_t* name) {
    const auto call = +[](EditLine* editor, wint_t) -> unsigned char {
      Coroutine& self = of(editor);
      try {
        (self.*Action)();
      } catch (...) {
        self.failure_ = std::current_exception();
      }
      return CC_REFRESH;
    };
    LIBEDIT(el_wset)(editor_, EL_ADDFN, name, name, call);
  }

  void bind_keys() {
    LIBEDIT(el_wset)(editor_, EL_CLIENTDATA, this);
    LIBEDIT(el_wset)
    (
        editor_, EL_GETCFN,
        +[](EditLine* editor, wchar_t* key) { return of(editor).next_key(*key) ? 1 : 0; });
    LIBEDIT(el_wset)(editor_, EL_EDITOR, L"emacs");
    add_action<&Coroutine::complete>(L"complete");
    add_action<&Coroutine::clear_screen>(L"clear");
    add_action<&Coroutine::begin_paste>(L"begin-paste");
    add_action<&Coroutine::end_paste>(L"end-paste");
    for (const auto& [key, action] : kKeyBindings) LIBEDIT(el_wset)(editor_, EL_BIND, key, action, nullptr);
    for (const wchar_t key : kUnboundAfterEscape)
      LIBEDIT(el_wset)(editor_, EL_BIND, (std::wstring(L"\\e") + key).c_str(), L"ed-unassigned", nullptr);
  }

  bool next_key(wchar_t& key) {
    const LineInfoW* line = LIBEDIT(el_wline)(editor_);
    if (const std::ptrdiff_t excess = line->lastchar - line->buffer - kLongestEdited; excess > 0)
      LIBEDIT(el_wdeletestr)(editor_, static_cast<int>(std::min(excess, line->cursor - line->buffer)));
    while (next_ == keys_.size() && !closing_) {
      note_line();
      give(Turn::kCaller);
      await(Turn::kEditor);
      keys_ = widen(std::exchange(bytes_, {}), partial_letter_);
      next_ = 0;
    }
    if (closing_) return false;
    key = keys_[next_++];
    if (pasting_ && key == L'\t') key = L' ';
    return true;
  }

  // During a search, the line also holds a line break and the pattern.
  void note_line() {
    const LineInfoW* line = LIBEDIT(el_wline)(editor_);
    cells.clear();
    for (const wchar_t letter : std::wstring_view(line->buffer, line->lastchar - line->buffer)) {
      const int width = wcwidth(letter);
      cells.push_back(width < 0 ? Cell{" ", 1} : Cell{narrow({&letter, 1}), width});
    }
    cursor = std::min<std::size_t>(line->cursor - line->buffer, cells.size());
  }

  void complete() {
    const LineInfoW* line = LIBEDIT(el_wline)(editor_);
    const std::string typed = narrow({line->buffer, static_cast<std::size_t>(line->cursor - line->buffer)});
    Completion completion = completer_(typed);
    LIBEDIT(el_wdeletestr)
    (editor_, static_cast<int>(widen(typed.substr(typed.size() - completion.replaced)).size()));
    LIBEDIT(el_winsertstr)(editor_, widen(completion.text).c_str());
    reaction_.choices = std::move(completion.choices);
  }

  void clear_screen() { reaction_.clears_screen = true; }
  void begin_paste() { pasting_ = true; }
  void end_paste() { pasting_ = false; }

  Completer completer_;
  EditLine* editor_ = nullptr;
  std::string_view bytes_;
  std::mbstate_t partial_letter_{};
  std::wstring keys_;
  std::size_t next_ = 0;
  bool pasting_ = false, closing_ = false, ended_ = false;
  Reaction reaction_;
  std::exception_ptr failure_;

  std::mutex mutex_;
  std::condition_variable turned_;
  Turn turn_ = Turn::kEditor;
  std::thread thread_;
};

std::unique_ptr<LineEditor> LineEditor::open(std::vector<std::string> history, Completer completer) {
  if (libedit() == nullptr) return nullptr;
  auto coroutine = std::make_unique<Coroutine>(std::move(history), std::move(completer));
  return std::unique_ptr<LineEditor>(coroutine->has_ended() ? nullptr : new LineEditor(std::move(coroutine)));
}

LineEditor::LineEditor(std::unique_ptr<Coroutine> coroutine) : coroutine_(std::move(coroutine)) {}

LineEditor::~LineEditor() = default;

LineEditor::Reaction LineEditor::feed(std::string_view keys) { return coroutine_->feed(keys); }

LineEditor::View LineEditor::view(int columns) const {
  const std::vector<Coroutine::Cell>& cells = coroutine_->cells;
  View view;
  std::size_t first = coroutine_->cursor;
  while (first > 0 && view.cursor + cells[first - 1].width < columns) view.cursor += cells[--first].width;
  for (int used = 0; first < cells.size() && used + cells[first].width <= columns; first++) {
    used += cells[first].width;
    view.text += cells[first].letter;
  }
  return view;
}

}  // namespace bulkhead
