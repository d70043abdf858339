#pragma once

#include <random>

#include "host/server/match/mod.h"
#include "host/supervisor/recovery/game_session.h"

namespace bulkhead {

// Starts game processes.
class Launcher {
 public:
  struct Entropy {
    std::uint32_t mod_seed;  // The seeds that mods get for rand() follow from it, so they can learn it.
    std::uint64_t journal_key, placement_key;
  };

  Launcher(EventLoop& loop, std::filesystem::path program, const Entropy& entropy)
      : loop_(loop),
        program_(std::move(program)),
        seeds_(entropy.mod_seed),
        journal_key_(entropy.journal_key),
        placement_key_(entropy.placement_key) {}

  // Each process that is started from now on is used through what this makes of it.
  using Wrapper = std::function<std::unique_ptr<GameProcess>(ProcessId, std::unique_ptr<GameProcess>)>;
  void wrap_processes(Wrapper wrapper) { wrapper_ = std::move(wrapper); }

  // bulkhead-gameproc, or bulkhead-gameproc32 beside it.
  std::filesystem::path program(WordSize word_size = WordSize::k64) const;

  // A process that has yet to load the library.
  Result<std::unique_ptr<Supervisor>> start(const Mod& mod, const Terms& terms, CorePolicy core_policy = {});
  // One that only reads the mod's symbols, which a 64-bit process does for either kind.
  Result<std::unique_ptr<Supervisor>> start_reader(const Mod& mod);
  // The loading of the library is queued. `settings` must outlive the session.
  Result<std::unique_ptr<GameSession>> start_session(const Mod& mod, const Settings& settings);
  // Starts the process that start_session() is about to want for this mod, so that it confines itself
  // meanwhile. Nobody hears from it, so it must be used or dropped before the next event.
  void start_ahead(std::shared_ptr<const Mod> mod, const Settings& settings);
  void drop_unused() { ahead_.reset(); }
  input::Load load(const Mod& mod, input::Hashing hashing);

 private:
  struct Ahead {
    std::shared_ptr<const Mod> mod;
    Result<std::unique_ptr<Supervisor>> process;
  };

  Result<std::unique_ptr<Supervisor>> start_for_session(const Mod& mod, const Settings& settings);
  Result<std::unique_ptr<Supervisor>> start(WordSize word_size, const Mod& mod, const Terms& terms,
                                            CorePolicy core_policy);

  EventLoop& loop_;
  std::filesystem::path program_;
  std::minstd_rand seeds_;
  std::uint64_t journal_key_, placement_key_;
  std::uint64_t started_ = 0;
  Wrapper wrapper_;
  std::optional<Ahead> ahead_;
};

}  // namespace bulkhead
