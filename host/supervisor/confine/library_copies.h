// The files that a confined process loads its code from. Each is a copy in memory, and each build gets new
// ones, since the loader knows a library by its inode.
//
// The process may write to a copy until it opens that for loading, which seals it. The host never reads one.
#pragma once

#include <optional>

#include <algorithm>
#include "host/supervisor/confine/build.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/path_map.h"

namespace bulkhead {

class LibraryCopies {
 public:
  static constexpr std::size_t kMostInner = 32;

  // A build's inner libraries may together take a quarter of `memory`, the mod's limit.
  explicit LibraryCopies(std::uint64_t memory)
      : max_inner_bytes_(std::min<std::uint64_t>(memory / 4, LibraryFile::kMaxBytes)) {}

  // Where the process finds them. These are real paths, so that a debugger does too.
  static std::string folder();

  // The build is the current one from now on. Returns 0 or an errno value.
  int offer(std::shared_ptr<Build> build);
  // The process has taken it, and needs the one before no longer; or it has not.
  void settle() { previous_.reset(); }
  void withdraw();

  // Of the current build's own library.
  std::string name() const;

  // `original` is what the place leads to otherwise, and is read only if the build does not have it yet.
  Opened draft(const Place& place, const Opened& original, const std::filesystem::path& installed_at);
  // For reading. None if there is no copy for that place.
  std::optional<Opened> open(const Place& place);

 private:
  struct Copies {
    std::shared_ptr<Build> build;
    kj::AutoCloseFd library;
    std::map<std::string, kj::AutoCloseFd> inner{};
  };

  // Negative if there is none.
  int find(const Place& place) const;
  int add_inner(const std::string& name, const Opened& original, const std::filesystem::path& installed_at);

  std::size_t max_inner_bytes_;
  std::optional<Copies> current_, previous_;
};

}  // namespace bulkhead
