#include "host/server/match/launcher.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxLibraryBytes = 256 << 20;

}  // namespace

Result<std::shared_ptr<const Mod>> Mod::read(std::shared_ptr<const SearchPath> files,
                                             const Settings& settings) {
  std::string game = settings.game.latched.value_or(settings.game.value);
  // Or a misspelt name would run the base game.
  if (const GameFolders& folders = files->folders(); !folders.is_base_game() && !folders.has(game)) {
    return fail("there is no folder {} in {} or {}; check the cvar game", game, folders.basedir.string(),
                folders.homedir.string());
  }
  Result<FoundFile> file = files->find_game_library();
  if (!file) return file.error();
  Result<Bytes> library = files->read(*file, kMaxLibraryBytes);
  if (!library) return library.error();
  Grants grants = settings.next_grants();
  auto private_files = std::make_shared<PrivateFiles>(
      grants.console.cvars.contains(settings.rcon_password.name), grants.folders);
  return std::make_shared<const Mod>(Mod{std::move(files), std::move(game), std::move(*file),
                                         std::move(*library), std::move(grants), settings.next_terms(),
                                         std::move(private_files)});
}

Result<std::unique_ptr<Supervisor>> Launcher::start(const Mod& mod) {
  const auto id = static_cast<ProcessId>(++started_);
  const auto is_hidden = [files = mod.private_files](const std::filesystem::path& file) {
    return files->contains(file);
  };
  Result<std::unique_ptr<GameProcess>> process = GameProcess::start(
      loop_, id, {program_, mod.files->folders(), mod.library, mod.file.path, {}, is_hidden, mod.terms});
  if (!process) return process.error();
  auto supervisor = std::make_unique<Supervisor>(id, std::move(*process));
  supervisor->queue({input::Load{static_cast<std::uint32_t>(seeds_())}});
  return supervisor;
}

}  // namespace bulkhead
