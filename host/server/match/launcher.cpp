#include "host/server/match/launcher.h"

#include "shared/base/hash.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxLibraryBytes = 256 << 20;

}  // namespace

Result<std::shared_ptr<const Mod>> Mod::read(std::shared_ptr<const SearchPath> files,
                                             const Settings& settings,
                                             const std::optional<FoundFile>& chosen) {
  std::string game = settings.game.latched.value_or(settings.game.value);
  // Or a misspelt name would run the base game.
  if (const GameFolders& folders = files->folders(); !folders.is_base_game() && !folders.has(game)) {
    return fail("there is no folder {} in {} or {}; check the cvar game", game, folders.basedir.string(),
                folders.homedir.string());
  }
  Result<FoundFile> file = chosen ? *chosen : files->find_game_library();
  if (!file) return file.error();
  Result<Bytes> library = files->read(*file, kMaxLibraryBytes);
  if (!library) return library.error();
  Result<Terms> terms = settings.next_terms_for(*library);
  if (!terms) return fail("{} {}", file->where, terms.error().message);
  std::string hash = bulkhead::fingerprint(*library);
  Grants grants = settings.next_grants();
  auto private_files = std::make_shared<PrivateFiles>(
      grants.console.cvars.contains(settings.rcon_password.name), grants.folders);
  return std::make_shared<const Mod>(Mod{std::move(files), std::move(game), std::move(*file),
                                         std::move(*library), std::move(grants), std::move(*terms),
                                         std::move(private_files), std::move(hash)});
}

Result<std::unique_ptr<Supervisor>> Launcher::start(const Mod& mod, const Terms& terms,
                                                    CorePolicy core_policy) {
  const auto id = static_cast<ProcessId>(++started_);
  const auto is_hidden = [files = mod.private_files](const std::filesystem::path& file) {
    return files->contains(file);
  };
  Result<std::unique_ptr<GameProcess>> process = GameProcess::start(loop_, id,
                                                                    {program_,
                                                                     mod.files->folders(),
                                                                     mod.library,
                                                                     mod.file.path,
                                                                     {},
                                                                     is_hidden,
                                                                     terms,
                                                                     mod.own_folder,
                                                                     std::move(core_policy)});
  if (!process) return process.error();
  return std::make_unique<Supervisor>(id, std::move(*process));
}

Result<std::unique_ptr<GameSession>> Launcher::start_session(const Mod& mod, const Settings& settings) {
  const auto core_policy = [&settings]() -> std::optional<CoreTerms> {
    if (!settings.game_core.is_on()) return std::nullopt;
    return CoreTerms{settings.crash_folder(), settings.crash_disk_bytes()};
  };
  Result<std::unique_ptr<Supervisor>> supervisor = start(mod, mod.terms, core_policy);
  if (!supervisor) return supervisor.error();
  const auto cap = static_cast<std::uint64_t>(settings.game_journal.integer()) << 20;
  Journal journal({settings.crash_folder(), cap},
                  {settings.version.value,
                   mod.files->folders(),
                   {mod.file.path.filename(), mod.fingerprint},
                   mod.terms.limits.memory},
                  hash_of(as_bytes(std::to_string(started_)), journal_key_));
  auto session = std::make_unique<GameSession>(std::move(*supervisor), std::move(journal));
  const bool compared = cap > 0 || settings.game_checkpoints.is_on();
  session->queue({load(settings.game_audit.is_on() ? input::Hashing::kEverything
                       : compared                  ? input::Hashing::kWorld
                                                   : input::Hashing::kNone)});
  return session;
}

}  // namespace bulkhead
