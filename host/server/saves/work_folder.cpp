#include "host/server/saves/work_folder.h"

#include <unistd.h>

#include <algorithm>

#include "host/core/files/disk.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/tally.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

// Without links in it, as of now. Empty if there is none.
fs::path find_work_folder(const GameFolders& folders) {
  std::error_code error;
  const fs::path game = fs::canonical(folders.mod_data().parent_path(), error);
  const PathParts parts{std::string(kModDataName), "save", "current"};
  const auto found =
      error ? std::nullopt : find_ignoring_case(game, parts, Links::kStop, &DiskEntry::is_folder);
  return found ? found->path : fs::path();
}

}  // namespace

Result<Savegame::Files> read_work_folder(const GameFolders& folders, const Unit& unit) {
  const fs::path folder = find_work_folder(folders);
  Savegame::Files files;
  std::size_t bytes = 0, tried = 0;
  for (const std::string& spelt : names_in(folder)) {
    const std::string name = to_lower(spelt);
    if (!is_plain_file_name(name) || (name.ends_with(kLevelEnding) && !unit.contains(name))) continue;
    if (++tried > Savegame::kMaxFiles)
      return fail("the mod has more than {} files in {}", Savegame::kMaxFiles, folder.string());
    const Opened file = only_regular(open_without_links(folder / spelt, O_RDONLY));
    struct stat status {};
    if (!file || fstat(file.fd, &status) != 0) continue;
    const auto size = static_cast<std::uint64_t>(status.st_size);
    if (size > Savegame::kMaxFileBytes - bytes)
      return fail("the mod's files in {} take more than {} MiB", folder.string(),
                  Savegame::kMaxFileBytes >> 20);
    bytes += size;
    const auto& content = files[name] = std::make_shared<Bytes>(read_part(file.fd, 0, size));
    if (content->size() != size) return fail("{} cannot be read", printable((folder / spelt).string()));
  }
  return files;
}

void clear_work_folder(const GameFolders& folders) {
  const Opened folder = open_without_links(find_work_folder(folders), O_PATH | O_DIRECTORY);
  if (!folder) return;
  for (const std::string& name : names_in(path_of(folder.fd))) unlinkat(folder.fd, name.c_str(), 0);
}

std::uint64_t bytes_beside_work_folder(const GameFolders& folders) {
  const fs::path folder = find_work_folder(folders);
  const std::int64_t within = folder.empty() ? 0 : tally_folder(folder).bytes;
  return std::max<std::int64_t>(tally_folder(folders.mod_data()).bytes - within, 0);
}

}  // namespace bulkhead
