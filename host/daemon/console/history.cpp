#include "host/daemon/console/history.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <utility>

#include "host/core/files/disk.h"
#include "host/core/files/whole_file.h"
#include "shared/base/text.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr std::string_view kHistoryHeading = "// Bulkhead console history 1";
constexpr std::size_t kLargestHistory = 16 << 20;
// A mod's cvars and `sv` commands have passwords too, of which the engine knows only how they tend to be
// named.
constexpr std::string_view kSignsOfSecrets[] = {"pass", "pwd", "secret", "token", "_key", "rcon "};
// A shorter value would be found in lines that have nothing to do with it.
constexpr std::size_t kShortestSecretSought = 4;

}  // namespace

History::History(CvarTable& cvars, Log& log)
    : cvars_(cvars),
      log_(log),
      size_(cvars.declare(
          {.name = "sys_history",
           .initial = "128",
           .help =
               "How many lines typed at the terminal are recalled from earlier runs; with 0, none is saved.",
           .check = number_between(0, kMostLines)})) {}

std::vector<std::string> History::load(const std::filesystem::path& homedir) {
  const std::filesystem::path path = homedir / "console.history";
  std::error_code missing;
  const Result<std::string> text =
      std::filesystem::exists(path, missing) ? read_text_file(path, kLargestHistory) : std::string();
  std::istringstream stream(text ? *text : "");
  std::string heading;
  if (!text || (std::getline(stream, heading) && heading != kHistoryHeading)) {
    log_.line("{} is left alone, and no history is saved: {}", path.string(),
              text ? "it is not in a format that this version knows" : text.error().message);
    return {};
  }
  path_ = path;

  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty() && line.size() <= kMaxStatement) lines.push_back(std::move(line));
  }
  const auto keep_last = [&](std::size_t count) {
    if (lines.size() > count) lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(count));
  };
  if (lines.size() > 2 * kMostLines) {
    keep_last(kMostLines);
    std::string shorter = heading + "\n";
    for (const std::string& line : lines) shorter += line + "\n";
    if (const Status written = write_atomically(path, as_bytes(shorter)); !written)
      log_.warn_once(written.error().message);
  }
  keep_last(size_.integer());
  return lines;
}

void History::add(const std::string& line) {
  if (path_.empty() || !size_.is_on() || line.empty() || line.starts_with(' ') ||
      line.size() > kMaxStatement || has_control_characters(line) || may_hold_secret(line) ||
      std::exchange(last_, line) == line) {
    return;
  }
  std::error_code ignored;
  std::filesystem::create_directories(path_.parent_path(), ignored);
  const kj::AutoCloseFd file(
      open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
  struct stat status {};
  if (file.get() < 0 || fstat(file, &status) != 0 ||
      !write_whole(file, as_bytes(status.st_size == 0 ? fmt::format("{}\n{}\n", kHistoryHeading, line)
                                                      : line + "\n"))) {
    log_.warn_once(
        fmt::format("the history cannot be saved in {}: {}", path_.string(), std::strerror(errno)));
  }
}

bool History::may_hold_secret(const std::string& line) const {
  const std::string lower = to_lower(line);
  const auto holds = [&](std::string_view text) { return lower.find(text) != lower.npos; };
  return std::ranges::any_of(kSignsOfSecrets, holds) ||
         std::ranges::any_of(cvars_.sorted(), [&](const CvarTable::Entry* entry) {
           const Cvar& cvar = entry->cvar;
           return entry->spec && entry->spec->mod == ModAccess::kNone &&
                  (holds(cvar.name) ||
                   (cvar.value.size() >= kShortestSecretSought && holds(to_lower(cvar.value))));
         });
}

}  // namespace bulkhead
