#include "host/daemon/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kLongestLogName = 100, kLongestPrefix = 64;
constexpr std::size_t kMostWaiting = 256 << 10;
// Against the limit, so that a script cannot fill the disk with empty files either.
constexpr std::uint64_t kCostOfOpening = 256 << 10;

Status check_log_name(std::string_view name) {
  if (!name.empty() && name.size() <= kLongestLogName && !name.starts_with('.') &&
      name.find_first_of("/\\") == name.npos && !has_control_characters(name)) {
    return kOk;
  }
  return fail("must be a file's name of up to {} bytes, without a folder or a dot in front", kLongestLogName);
}

Status check_prefix(std::string_view prefix) {
  if (prefix.size() <= kLongestPrefix) return kOk;
  return fail("can have up to {} bytes", kLongestPrefix);
}

// A game that is misspelt gets no folder, since it would then seem to be installed.
std::filesystem::path log_path(const GameFolders& folders, const std::string& name) {
  const std::filesystem::path top =
      folders.has(folders.game) ? folders.mod_data().parent_path() : folders.homedir;
  return top / "logs" / (name.ends_with(".log") ? name : name + ".log");
}

// A mod's package may have brought logs/ and all that is in it, so no link is followed from there on.
Result<kj::AutoCloseFd> open_log(const std::filesystem::path& path, bool empty_it) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (std::error_code missing; std::filesystem::is_symlink(path.parent_path(), missing))
    return fail("logs is a link; put a folder in its place, or mount one there");
  if (error) return Error{error.message()};
  const kj::AutoCloseFd folder(
      open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (folder.get() < 0) return Error{std::strerror(errno)};

  kj::AutoCloseFd file(openat(folder, path.filename().c_str(),
                              O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
                              0640));
  if (file.get() < 0 && errno != ELOOP && errno != ENXIO) return Error{std::strerror(errno)};
  struct stat status {};
  if (file.get() < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink > 1)
    return fail("it is a link or a special file; remove it, or choose another logfile_name");
  if (empty_it && ftruncate(file, 0) != 0) return Error{std::strerror(errno)};
  return file;
}

std::string format_prefix(std::string format, std::time_t time) {
  // Q2PRO puts the kind of message there, and A is its ordinary one.
  if (const std::size_t kind = format.find('@'); kind != format.npos) format[kind] = 'A';
  std::tm local{};
  localtime_r(&time, &local);
  std::array<char, 2 * kLongestPrefix> text{};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  std::string prefix =
      printable({text.data(), std::strftime(text.data(), text.size(), format.c_str(), &local)});
#pragma GCC diagnostic pop
  std::ranges::replace(prefix, '\n', ' ');
  return prefix;
}

}  // namespace

LogSettings::LogSettings(CvarTable& table)
    : table_(table),
      mode(table.declare(
          {.name = "logfile",
           .initial = "0",
           .help =
               "Whether the console's output is copied to a file: 1 empties it first, and 2 or 3 add to it.",
           .check = number_between(0, 3)})),
      name(table.declare({.name = "logfile_name",
                          .initial = "console",
                          .help = "The log file is this name with .log, in MOD/logs/ in homedir.",
                          .check = check_log_name})),
      flush(table.declare({.name = "logfile_flush",
                           .initial = "0",
                           .help = "With 0, the log file is written after each command or frame; with 1 or "
                                   "more, after each print.",
                           .mod = ModAccess::kWrite,
                           .check = number_between(0, 3)})),
      prefix(table.declare({.name = "logfile_prefix",
                            .initial = "[%Y-%m-%d %H:%M] ",
                            .help = "What each line of the log file starts with, as a format for strftime.",
                            .check = check_prefix})),
      limit(table.declare(
          {.name = "logfile_limit",
           .initial = "1024",
           .help = "The MiB that may be written to log files until the next SIGUSR1; 0 for no limit.",
           .check = number_between(0, 1 << 20),
           .local = true})) {}

bool LogSettings::may_empty_file() const {
  return !runs_unasked(std::min(table_.find(mode.name)->author, table_.find(name.name)->author));
}

void LogFile::write(std::string_view text, std::time_t now) {
  const bool is_open = file_.get() >= 0;
  if (!is_open && waiting_bytes_ > kMostWaiting) return;
  waiting_.push_back({now, std::string(text)});
  waiting_bytes_ += sizeof(Piece) + text.size();
  if (is_open && (at_once_ || waiting_bytes_ > kMostWaiting)) write_out();
}

void LogFile::follow(const LogSettings& wanted, const Settings& settings, Log& log) {
  if (prefix_ != wanted.prefix.value) prefix_ = wanted.prefix.value;
  at_once_ = wanted.flush.is_on();
  limit_ = static_cast<std::uint64_t>(wanted.limit.integer()) << 20;
  write_out();

  const std::string_view name = wanted.mode.integer() != 0 ? std::string_view(wanted.name.value) : "";
  const bool rotated = std::exchange(wants_reopening_, false);
  if (rotated) spent_ = 0;
  if (name != name_) {
    name_ = name;
    file_ = nullptr;
    path_ = log_path(settings.next_folders(), name_);
    if (!name_.empty()) open(wanted.mode.integer() == 1 && wanted.may_empty_file(), log);
  } else if (rotated && !name_.empty()) {
    open(false, log);
  }
  if (untold_) log.line("{}", *std::exchange(untold_, std::nullopt));
  write_out();
}

void LogFile::drop_kept() {
  if (file_.get() >= 0) return;
  waiting_.clear();
  waiting_bytes_ = 0;
}

void LogFile::open(bool empty_it, Log& log) {
  file_ = nullptr;
  troubled_ = mid_line_ = false;
  if (limit_ != 0 && spent_ >= limit_)
    return note_trouble("logfile_limit has been reached; SIGUSR1 renews it");
  spent_ += kCostOfOpening;
  Result<kj::AutoCloseFd> opened = open_log(path_, empty_it);
  if (!opened) return note_trouble(opened.error().message);
  file_ = std::move(*opened);
  log.line("Logging to {}", path_.string());
}

// Every line gets the prefix, whoever wrote the line break before it, so no text can pass for another time.
std::string LogFile::stamp(const Piece& piece) {
  const std::string prefix = format_prefix(prefix_, piece.time);
  std::string stamped;
  for (const char c : piece.text) {
    if (!std::exchange(mid_line_, c != '\n')) stamped += prefix;
    stamped += c;
  }
  return stamped;
}

void LogFile::write_out() {
  if (file_.get() < 0 || waiting_.empty()) return;
  std::string text = torn_ ? "\n" : "";
  for (const Piece& piece : std::exchange(waiting_, {})) text += stamp(piece);
  waiting_bytes_ = 0;
  if (limit_ != 0 && spent_ >= limit_)
    return note_trouble("logfile_limit has been reached; raise it, or rotate the log and send SIGUSR1");

  std::string_view rest = text;
  for (ssize_t count = 0; !rest.empty() && (count = ::write(file_, rest.data(), rest.size())) > 0;)
    rest.remove_prefix(count);
  const int cause = errno;
  const std::size_t written = text.size() - rest.size();
  spent_ += written;
  if (written > 0) torn_ = !rest.empty() && text[written - 1] != '\n';
  if (rest.empty()) return;
  mid_line_ = false;
  note_trouble(std::strerror(cause));
}

// It is told by follow(), since this may run in the middle of a print.
void LogFile::note_trouble(std::string_view what) {
  if (!std::exchange(troubled_, true))
    untold_ = fmt::format("warning: lines are being left out of the log {}: {}", path_.string(), what);
}

}  // namespace bulkhead
