#include "host/supervisor/confine/tally.h"

#include <dirent.h>
#include <fcntl.h>

#include <memory>
#include <string_view>

#include "host/supervisor/confine/descriptors.h"

namespace bulkhead {
namespace {

// Deeper than the mod can reach. Each level holds a descriptor.
constexpr std::size_t kMaxLevels = 64;

struct CloseFolder {
  void operator()(DIR* folder) const { closedir(folder); }
};

// By descriptor, since a path to the deepest names can be too long to use.
void add_folder(Opened folder, std::size_t level, const StatusTest& skip, Tally& tally) {
  const std::unique_ptr<DIR, CloseFolder> stream(folder ? fdopendir(folder.fd) : nullptr);
  if (!stream) return;
  const int fd = folder.fd.release();
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    struct stat status {};
    if (name == "." || name == ".." || fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (skip && skip(status)) continue;
    tally.add({S_ISREG(status.st_mode) ? status.st_size : 0, 1, level});
    if (S_ISDIR(status.st_mode) && level < kMaxLevels) {
      add_folder(Opened::from(openat(fd, entry->d_name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)),
                 level + 1, skip, tally);
    }
  }
}

}  // namespace

Tally tally_folder(const std::filesystem::path& folder, const StatusTest& skip) {
  Tally tally;
  struct stat top {};
  if (lstat(folder.c_str(), &top) == 0 && S_ISREG(top.st_mode) && !(skip && skip(top)))
    return {top.st_size, 1};
  add_folder(open_without_links(folder, O_RDONLY | O_DIRECTORY), 1, skip, tally);
  return tally;
}

}  // namespace bulkhead
