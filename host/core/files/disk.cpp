#include "host/core/files/disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "shared/base/prefault.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

struct CloseFolder {
  void operator()(DIR* folder) const { closedir(folder); }
};

template <typename Filter>
std::vector<std::string> names_that(const fs::path& folder, Filter wanted) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, CloseFolder> stream(opendir(folder.c_str()));
  for (std::size_t seen = 0; stream && seen < kMaxFolderEntries; ++seen) {
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && wanted(name)) names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

// Links can make a few folders into a tree with a branch for every spelling of a name, so the search for
// other spellings has a budget, counted in names read.
class CaseBlindWalk {
 public:
  CaseBlindWalk(Links links, const std::function<bool(const DiskEntry&)>& accept)
      : links_(links), accept_(accept) {}

  std::optional<DiskEntry> find(const fs::path& root, PathView parts) {
    DiskEntry entry{root, {}};
    if ((links_ == Links::kFollow ? stat : lstat)(root.c_str(), &entry.status) != 0) return std::nullopt;
    if (parts.empty() || S_ISLNK(entry.status.st_mode)) {
      return accept_(entry) ? std::optional(std::move(entry)) : std::nullopt;
    }
    if (!entry.is_folder()) return std::nullopt;

    const std::string& exact = parts.front();
    if (auto found = find(root / exact, parts.subspan(1))) return found;
    if (!take_step()) return std::nullopt;
    const auto is_variant = [&](std::string_view name) {
      ++spent_;
      return name != exact && equal_ignoring_case(name, exact);
    };
    for (const std::string& variant : names_that(root, is_variant)) {
      if (!take_step()) break;
      if (auto found = find(root / variant, parts.subspan(1))) return found;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kBudget = 2 * kMaxFolderEntries;
  static constexpr std::size_t kStepCost = 1024;  // To open a folder, or to try a spelling.

  bool take_step() {
    spent_ += kStepCost;
    return spent_ <= kBudget;
  }

  Links links_;
  const std::function<bool(const DiskEntry&)>& accept_;
  std::size_t spent_ = 0;
};

}  // namespace

PathParts split_path(std::string_view path) {
  PathParts parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of("/\\"));
    if (!part.empty() && part != ".") parts.emplace_back(part);
    path.remove_prefix(std::min(part.size() + 1, path.size()));
  }
  return parts;
}

std::string join_path(PathView parts) { return fmt::format("{}", fmt::join(parts, "/")); }

bool has_control_characters(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; });
}

bool has_extension(const fs::path& file, std::string_view extension) {
  return to_lower(file.native()).ends_with(extension);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::vector<std::string> names_in(const fs::path& folder) {
  return names_that(folder, [](std::string_view) { return true; });
}

std::vector<std::string> files_under(const fs::path& folder) {
  constexpr std::ptrdiff_t kMaxDepth = 8;
  std::vector<std::string> files, prefixes{""};
  std::size_t seen = 0;
  for (std::size_t next = 0; next < prefixes.size(); ++next) {
    const std::string prefix = prefixes[next];
    for (const std::string& name : names_in(folder / prefix)) {
      if (++seen > kMaxFolderEntries) return files;
      std::error_code missing;
      const fs::file_status status = fs::status(folder / prefix / name, missing);
      if (fs::is_regular_file(status)) files.push_back(prefix + name);
      if (fs::is_directory(status) && std::ranges::count(prefix, '/') < kMaxDepth)
        prefixes.push_back(prefix + name + '/');
    }
  }
  return files;
}

std::optional<DiskEntry> find_ignoring_case(const fs::path& root, PathView parts, Links links,
                                            const std::function<bool(const DiskEntry&)>& accept) {
  return CaseBlindWalk(links, accept).find(root, parts);
}

bool write_whole(int fd, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes = bytes.subspan(written);
  }
  return true;
}

Result<DiskFile> DiskFile::open(const fs::path& path) {
  kj::AutoCloseFd fd(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (fd.get() < 0 || fstat(fd, &status) != 0) return Error{std::strerror(errno)};
  if (!S_ISREG(status.st_mode)) return fail("it is not a regular file");
  return DiskFile(std::move(fd), status.st_size);
}

Result<Bytes> DiskFile::read(std::uint64_t offset, std::size_t count) const {
  if (offset > size_ || count > size_ - offset) return fail("the file is cut short");
  Bytes bytes;
  reserve_to_fill(bytes, count);
  bytes.resize(count);
  if (const Status filled = read_into(offset, bytes); !filled) return filled.error();
  return bytes;
}

Status DiskFile::read_into(std::uint64_t offset, std::span<std::uint8_t> room) const {
  for (std::size_t done = 0; done < room.size();) {
    const ssize_t got = pread(fd_, &room[done], room.size() - done, static_cast<off_t>(offset + done));
    if (got == 0) return fail("the file shrank after it was opened");
    if (got < 0 && errno != EINTR) return Error{std::strerror(errno)};
    if (got > 0) done += got;
  }
  return kOk;
}

}  // namespace bulkhead
