#include "host/server/match/launcher.h"

#include "shared/base/hash.h"

namespace bulkhead {

std::filesystem::path Launcher::program(WordSize word_size) const {
  return program_.native() + (word_size == WordSize::k32 ? "32" : "");
}

Result<std::unique_ptr<Supervisor>> Launcher::start(const Mod& mod, const Terms& terms,
                                                    CorePolicy core_policy) {
  Result<std::unique_ptr<Supervisor>> started = start(mod.word_size(), mod, terms, std::move(core_policy));
  if (started || mod.word_size() == WordSize::k64) return started;
  if (std::error_code unreadable; !std::filesystem::exists(program(WordSize::k32), unreadable)) {
    return fail(
        "{} is a library for 32-bit x86, and {} is missing; install a package of Bulkhead that has it, or in "
        "a checkout run `./run build32`",
        mod.file.where, program(WordSize::k32).string());
  }
  return fail(
      "{}; a 32-bit mod needs the packages libc6-i386 and lib32stdc++6, and a kernel that runs i386 programs",
      started.error().message);
}

Result<std::unique_ptr<Supervisor>> Launcher::start_reader(const Mod& mod) {
  return start(WordSize::k64, mod, {.extra_layers = mod.terms.extra_layers}, {});
}

Result<std::unique_ptr<Supervisor>> Launcher::start(WordSize word_size, const Mod& mod, const Terms& terms,
                                                    CorePolicy core_policy) {
  const auto id = static_cast<ProcessId>(++started_);
  const auto is_hidden = [files = mod.private_files](const std::filesystem::path& file) {
    return files->contains(file);
  };
  Result<std::unique_ptr<GameProcess>> process = GameProcess::start(loop_, id,
                                                                    {program(word_size),
                                                                     mod.files->folders(),
                                                                     mod.build,
                                                                     mod.file.path,
                                                                     {},
                                                                     is_hidden,
                                                                     terms,
                                                                     mod.own_place,
                                                                     std::move(core_policy)});
  if (!process) return process.error();
  return std::make_unique<Supervisor>(id, wrapper_ ? wrapper_(id, std::move(*process)) : std::move(*process));
}

input::Load Launcher::load(const Mod& mod, input::Hashing hashing) {
  std::uint64_t& placement = mod.build->placement;
  if (placement == 0) placement = hash_of(as_bytes(std::to_string(started_)), placement_key_);
  return {static_cast<std::uint32_t>(seeds_()), hashing, mod.build, placement};
}

Result<std::unique_ptr<Supervisor>> Launcher::start_for_session(const Mod& mod, const Settings& settings) {
  const auto core_policy = [&settings]() -> std::optional<CoreTerms> {
    if (!settings.game_core.is_on()) return std::nullopt;
    return CoreTerms{settings.crash_folder(), settings.crash_disk_bytes()};
  };
  return start(mod, mod.terms, core_policy);
}

void Launcher::start_ahead(std::shared_ptr<const Mod> mod, const Settings& settings) {
  Result<std::unique_ptr<Supervisor>> process = start_for_session(*mod, settings);
  ahead_.emplace(Ahead{std::move(mod), std::move(process)});
}

Result<std::unique_ptr<GameSession>> Launcher::start_session(const Mod& mod, const Settings& settings) {
  Result<std::unique_ptr<Supervisor>> supervisor =
      ahead_ && ahead_->mod.get() == &mod ? std::move(ahead_->process) : start_for_session(mod, settings);
  drop_unused();
  if (!supervisor) return supervisor.error();
  const auto cap = static_cast<std::uint64_t>(settings.game_journal.integer()) << 20;
  Journal journal({settings.crash_folder(), cap},
                  {settings.version.value,
                   mod.files->folders(),
                   {mod.file.path.filename(), mod.fingerprint()},
                   mod.terms.limits.memory},
                  hash_of(as_bytes(std::to_string(started_)), journal_key_));
  auto session = std::make_unique<GameSession>(std::move(*supervisor), std::move(journal));
  const bool compared = cap > 0 || settings.game_checkpoints.is_on();
  session->queue({load(mod, settings.game_audit.is_on() ? input::Hashing::kEverything
                            : compared                  ? input::Hashing::kWorld
                                                        : input::Hashing::kNone)});
  return session;
}

}  // namespace bulkhead
