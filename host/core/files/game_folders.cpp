#include "host/core/files/game_folders.h"

#include <unistd.h>

#include <algorithm>

#include <system_error>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

fs::path folder_in(const fs::path& parent, std::string_view name) {
  const auto found =
      find_ignoring_case(parent, PathParts{std::string(name)}, Links::kFollow, &DiskEntry::is_folder);
  return found ? found->path : parent / name;
}

}  // namespace

bool GameFolders::is_base_game() const { return equal_ignoring_case(game, kBaseGame); }

std::vector<fs::path> GameFolders::installed(std::string_view name) const {
  std::vector<fs::path> folders{folder_in(homedir, name)};
  if (!real_homedir.empty()) folders.push_back(folder_in(real_homedir, name));
  const fs::path base = folder_in(basedir, name);
  std::error_code missing;
  if (folders.back() != base && !fs::equivalent(folders.back(), base, missing)) folders.push_back(base);
  return folders;
}

fs::path GameFolders::mod_data() const { return folder_in(homedir, game) / kModDataName; }

bool GameFolders::has(std::string_view name) const {
  std::error_code missing;
  return std::ranges::any_of(installed(name),
                             [&](const auto& it) { return std::filesystem::is_directory(it, missing); });
}

bool GameFolders::can_write_mod_data() const {
  std::error_code missing;
  std::filesystem::path folder = mod_data();
  while (!std::filesystem::exists(folder, missing) && folder.has_relative_path())
    folder = folder.parent_path();
  return std::filesystem::is_directory(folder, missing) && access(folder.c_str(), W_OK) == 0;
}

}  // namespace bulkhead
