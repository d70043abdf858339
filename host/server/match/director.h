#pragma once

#include "host/server/crash/reporter.h"
#include "host/server/match/fallbacks.h"
#include "host/server/match/loader.h"
#include "host/server/match/orders.h"
#include "host/server/match/restart_policy.h"

namespace bulkhead {

// Decides what the match is: carries out orders, and after a fault that has cost the level, chooses what to
// start and when: rungs 4 to 6 of docs/recovery.md. Every fresh game process is started the same way, by
// setting the match's plan and a time to boot it; an order that is ready by then goes first.
class Director {
 public:
  // `configure` is called when a fresh game has its mod's files, and cvars can still be set for it.
  Director(Services& services, Match& match, Roster& roster, Launcher& launcher, Orders& orders,
           Reporter& reporter, std::function<void()> configure);

  // Starts what is due, if it can. Returns whether anything changed.
  bool advance();
  Time deadline() const { return boot_at_; }

  bool about_to_play() const { return loader_.stage() != Loader::Stage::kIdle || boot_at_ <= services_.now; }
  bool at_rest() const { return match_.phase == Match::Phase::kStopped && orders_.empty(); }

  // For rung 5: a build that has worked on this level, and has been replaced without leaving it.
  void remember(std::shared_ptr<const Mod> mod) {
    fallbacks_.remember({std::move(mod), match_.plan.map, match_.plan.spawn_point});
  }

  // From the match's game process.
  void step_completed();
  // Tells whoever gave the order that is being carried out. The log has been told.
  void tell_asker(const std::string& line) const;
  // The game process is of no further use.
  void handle_failure(const Fault& fault);
  // It runs, but nobody can enter its level.
  void give_up_level();

 private:
  void carry_out(Order order);
  void follow_shutdown();
  void take_cvars_of(const Savegame& save);
  void boot();
  void fail(const Fault& fault);
  void abandon(const Fault& fault);
  void start_again(RestartPolicy::Circumstances fault, bool build_is_to_blame);
  void stop();
  void move_sockets();
  void tell_of_failed_order() const;
  void show_ending();

  Services& services_;
  Match& match_;
  Roster& roster_;
  Orders& orders_;
  Reporter& reporter_;
  std::function<void()> configure_;
  Loader loader_;
  RestartPolicy policy_;

  std::optional<Order> current_;
  std::string last_failure_;  // Of the mod, for when that costs the order.
  // The order is for a level, and no fault has cost the players what they carry.
  bool wants_autosave_ = false;
  std::shared_ptr<const Savegame> save_of_last_level_;  // Until the next is being played.
  Fallbacks fallbacks_;
  bool fell_back_ = false;  // Since a level was last played.
  Time boot_at_ = kNever;
};

}  // namespace bulkhead
