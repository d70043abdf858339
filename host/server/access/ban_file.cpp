#include "host/server/access/ban_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "host/core/files/disk.h"
#include "host/core/files/whole_file.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kBanFileVersion = 1;
constexpr std::size_t kLargestBanFile = 4 << 20;
constexpr std::size_t kLongestBanComment = 128;
constexpr std::size_t kMostComplaints = 10;

constexpr std::string_view kBanFileHeading =
    "# Each line is `ban` or `blackhole`, then ADDRESS[/MASK], then a comment if you like.\n"
    "# Running servers notice a change to this file.\n";

// With its newline, if it has one.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

std::string_view take_field(std::string_view& line) {
  line = trim(line);
  const std::string_view field = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(field.size());
  return field;
}

// None for a line that is not meant to hold a ban.
Result<std::optional<Ban>> parse_ban_line(std::string_view line) {
  const std::string first = to_lower(take_field(line));
  if (first.empty() || first.starts_with('#') || first.starts_with("//") || first == "version")
    return std::optional<Ban>();
  for (const Ban::Kind kind : {Ban::Kind::kBan, Ban::Kind::kBlackhole}) {
    if (first != name_of(kind)) continue;
    const Result<AddressRange> range = AddressRange::parse(take_field(line));
    if (!range) return range.error();
    if (trim(line).starts_with('/') && !trim(line).starts_with("//"))
      return fail("a mask follows its address without a space");
    return std::optional(Ban(kind, *range, line));
  }
  return fail(R"(a line starts with ban, blackhole or #, not "{:.32}")", printable(first));
}

bool is_of_known_version(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (equal_ignoring_case(take_field(line), "version"))
      return parse_number<int>(take_field(line)) == kBanFileVersion;
  }
  return true;
}

// Keeps other servers from changing the file meanwhile. The lock is on the folder, since the file is
// replaced. It is held for one write, so the wait is short, and it is bounded in case the holder has been
// stopped.
Result<kj::AutoCloseFd> lock_folder_of(const std::filesystem::path& file) {
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  kj::AutoCloseFd folder(open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.get() < 0) return fail("{} cannot be written: {}", file.string(), std::strerror(errno));
  for (int attempt = 0; attempt < 250; attempt++) {
    // A file system that has no locks is no reason to lose a ban.
    if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return folder;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return fail("{} cannot be written: another program has locked its folder", file.string());
}

// A link to a shared list stays a link.
std::filesystem::path behind_links(const std::filesystem::path& path) {
  std::error_code failure;
  const std::filesystem::path real = std::filesystem::canonical(path, failure);
  return failure ? path : real;
}

}  // namespace

Ban::Ban(Kind kind, const AddressRange& range, std::string_view comment)
    : kind(kind), range(range), comment(trim(printable(trim(comment).substr(0, kLongestBanComment)))) {
  std::ranges::replace(this->comment, '\n', ' ');
}

std::string_view name_of(Ban::Kind kind) { return kind == Ban::Kind::kBan ? "ban" : "blackhole"; }

BanFile::Stamp BanFile::stamp_now() const {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) return {};
  return {status.st_ino, status.st_size, status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec};
}

Result<std::string> BanFile::read_text() const {
  if (access(path_.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) return std::string();
  Result<std::string> text = read_text_file(path_, kLargestBanFile);
  if (!text) return fail("{} cannot be read: {}", path_.string(), text.error().message);
  return text;
}

Result<BanFile::Content> BanFile::read(Tape& tape) {
  stamp_ = stamp_now();
  takes_appends_ = false;
  const Result<std::string> text = tape.observe(Tape::Subject::kConfig, [&] { return read_text(); });
  if (!text) return text.error();

  Content content;
  std::string_view rest = *text;
  for (int number = 1; !rest.empty(); number++) {
    const Result<std::optional<Ban>> ban = parse_ban_line(take_line(rest));
    if (ban && *ban) content.bans.push_back(**ban);
    if (!ban && content.complaints.size() < kMostComplaints) {
      content.complaints.push_back(
          fmt::format("{}:{}: {}; the line is passed over", path_.string(), number, ban.error().message));
    }
  }
  return content;
}

Result<std::string> BanFile::read_for_change() const {
  Result<std::string> text = read_text();
  if (!text) return text;
  if (!is_of_known_version(*text)) {
    return fail("{} is not of version {}, so this server leaves it alone; change it by hand", path_.string(),
                kBanFileVersion);
  }
  if (text->empty()) return fmt::format("version {}\n{}", kBanFileVersion, kBanFileHeading);
  if (!text->ends_with('\n')) *text += '\n';
  return text;
}

// Appending is what keeps a config of thousands of bans quick.
Status BanFile::add(const Ban& ban) {
  const std::string line = fmt::format("{} {}{}{}\n", name_of(ban.kind), ban.range.text(),
                                       ban.comment.empty() ? "" : " ", ban.comment);
  const Result<kj::AutoCloseFd> lock = lock_folder_of(behind_links(path_));
  if (!lock) return lock.error();
  if (stamp_now().size + line.size() > kLargestBanFile)
    return fail("{} is full, at {} MiB; ban ranges instead", path_.string(), kLargestBanFile >> 20);

  const bool was_known = !has_changed();
  if (was_known && takes_appends_) {
    if (Status appended = append(line); !appended) return appended;
  } else {
    const Result<std::string> text = read_for_change();
    if (!text) return text.error();
    if (Status replaced = replace(*text + line); !replaced) return replaced;
  }
  if (was_known) stamp_ = stamp_now();
  takes_appends_ = was_known;
  return kOk;
}

Status BanFile::remove(const std::function<bool(const Ban&)>& is_unwanted) {
  const Result<kj::AutoCloseFd> lock = lock_folder_of(behind_links(path_));
  if (!lock) return lock.error();
  const Result<std::string> text = read_for_change();
  if (!text) return text.error();
  std::string kept;
  for (std::string_view rest = *text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const Result<std::optional<Ban>> ban = parse_ban_line(line);
    if (!ban || !*ban || !is_unwanted(**ban)) kept += line;
  }
  return replace(kept);
}

Status BanFile::append(std::string_view line) const {
  const kj::AutoCloseFd file(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (file.get() >= 0 && write_whole(file, as_bytes(line))) return kOk;
  const int cause = errno;
  // Half a line could be a wider ban.
  if (file.get() >= 0) std::ignore = ftruncate(file, stamp_->size);
  return fail("{} cannot be written: {}", path_.string(), std::strerror(cause));
}

Status BanFile::replace(std::string_view text) const {
  return write_atomically(behind_links(path_), as_bytes(text), Readers::kAsBefore);
}

}  // namespace bulkhead
