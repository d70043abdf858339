#pragma once

#include <random>

#include "host/core/files/search_path.h"
#include "host/server/settings.h"
#include "host/server/trust/private_files.h"
#include "host/supervisor/recovery/game_session.h"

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
  std::string fingerprint{};           // Of the library.
  std::filesystem::path own_folder{};  // In the place of moddata, if it is set.

  // With the game's own library, unless another is `chosen`.
  static Result<std::shared_ptr<const Mod>> read(std::shared_ptr<const SearchPath> files,
                                                 const Settings& settings,
                                                 const std::optional<FoundFile>& chosen = {});

  bool same_build(const Mod& other) const { return file.path == other.file.path && library == other.library; }

  // The values of the cvars gamedir and fs_gamedir.
  std::string gamedir() const { return files->folders().is_base_game() ? "" : game; }
  std::string full_gamedir() const { return files->folders().mod_data().parent_path(); }
};

// Starts game processes.
class Launcher {
 public:
  struct Entropy {
    std::uint32_t mod_seed;  // The seeds that mods get for rand() follow from it, so they can learn it.
    std::uint64_t journal_key;
  };

  Launcher(EventLoop& loop, std::filesystem::path program, const Entropy& entropy)
      : loop_(loop),
        program_(std::move(program)),
        seeds_(entropy.mod_seed),
        journal_key_(entropy.journal_key) {}

  const std::filesystem::path& program() const { return program_; }

  // A process that has yet to load the library.
  Result<std::unique_ptr<Supervisor>> start(const Mod& mod, const Terms& terms, CorePolicy core_policy = {});
  // The loading of the library is queued. `settings` must outlive the session.
  Result<std::unique_ptr<GameSession>> start_session(const Mod& mod, const Settings& settings);
  input::Load load(input::Hashing hashing) { return {static_cast<std::uint32_t>(seeds_()), hashing}; }

 private:
  EventLoop& loop_;
  std::filesystem::path program_;
  std::minstd_rand seeds_;
  std::uint64_t journal_key_;
  std::uint64_t started_ = 0;
};

}  // namespace bulkhead
