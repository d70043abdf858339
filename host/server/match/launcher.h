#pragma once

#include <random>

#include "host/core/files/search_path.h"
#include "host/server/settings.h"
#include "host/server/trust/private_files.h"
#include "host/supervisor/supervisor.h"

namespace bulkhead {

// A mod as it was when `map` read it, so that a restart is not at the mercy of the disk.
struct Mod {
  std::shared_ptr<const SearchPath> files;
  std::string game;  // The value of the cvar that chose it.
  FoundFile file;
  Bytes library;
  Grants grants;
  Terms terms;
  std::shared_ptr<PrivateFiles> private_files;

  static Result<std::shared_ptr<const Mod>> read(std::shared_ptr<const SearchPath> files,
                                                 const Settings& settings);

  bool same_build(const Mod& other) const { return file.path == other.file.path && library == other.library; }

  // The values of the cvars gamedir and fs_gamedir.
  std::string gamedir() const { return files->folders().is_base_game() ? "" : game; }
  std::string full_gamedir() const { return files->folders().mod_data().parent_path(); }
};

// Starts game processes.
class Launcher {
 public:
  // The seeds that mods get for rand() follow from `seed`.
  Launcher(EventLoop& loop, std::filesystem::path program, std::uint32_t seed)
      : loop_(loop), program_(std::move(program)), seeds_(seed) {}

  // The loading of the library is queued.
  Result<std::unique_ptr<Supervisor>> start(const Mod& mod);

 private:
  EventLoop& loop_;
  std::filesystem::path program_;
  std::minstd_rand seeds_;
  std::uint64_t started_ = 0;
};

}  // namespace bulkhead
