// Looking at the disk as the game's authors did on Windows: any letter case, either slash.
#pragma once

#include <kj/io.h>
#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

using PathParts = std::vector<std::string>;
using PathView = std::span<const std::string>;

// Splits at either slash. Empty parts and "." are dropped; ".." is kept.
PathParts split_path(std::string_view path);
std::string join_path(PathView parts);
bool has_control_characters(std::string_view text);
// In any letter case. `extension` is in lower case, with its dot.
bool has_extension(const std::filesystem::path& file, std::string_view extension);
// By the names alone, so both paths must have their links resolved.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

// In a larger folder, the names past this many are found only when they are spelt exactly.
inline constexpr std::size_t kMaxFolderEntries = 1 << 17;

// Sorted, and empty if the folder cannot be read.
std::vector<std::string> names_in(const std::filesystem::path& folder);

// The files under `folder`, named from it. Since links are followed, the walk has a limit of depth, and stops
// after kMaxFolderEntries names.
std::vector<std::string> files_under(const std::filesystem::path& folder);

struct DiskEntry {
  std::filesystem::path path;
  struct stat status;

  bool is_file() const { return S_ISREG(status.st_mode); }
  bool is_folder() const { return S_ISDIR(status.st_mode); }
};

enum class Links { kFollow, kStop };

// Offers `accept` each entry under `root` that `parts` names in some letter case, the exact spelling first,
// and returns the one that it takes. With Links::kStop, a link ends the walk, and is offered as the link that
// it is. The exact spelling is always tried; the search for others gives up after about a hundred.
std::optional<DiskEntry> find_ignoring_case(const std::filesystem::path& root, PathView parts, Links links,
                                            const std::function<bool(const DiskEntry&)>& accept);

// False, with errno set, unless every byte was written.
bool write_whole(int fd, ByteView bytes);

// A regular file, open for reading. Opening never waits, even if a FIFO has taken the file's place.
class DiskFile {
 public:
  static Result<DiskFile> open(const std::filesystem::path& path);

  std::uint64_t size() const { return size_; }
  // Exactly `count` bytes, or an error that does not name the file.
  Result<Bytes> read(std::uint64_t offset, std::size_t count) const;
  Status read_into(std::uint64_t offset, std::span<std::uint8_t> room) const;

 private:
  DiskFile(kj::AutoCloseFd fd, std::uint64_t size) : fd_(std::move(fd)), size_(size) {}

  kj::AutoCloseFd fd_;
  std::uint64_t size_;
};

}  // namespace bulkhead
