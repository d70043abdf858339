#pragma once

#include "host/server/match/loader.h"
#include "host/server/match/orders.h"
#include "host/server/match/restart_policy.h"

namespace bulkhead {

// Decides what the match is: carries out orders, and after a fault chooses what to start and when. Every
// fresh game process is started the same way, by setting the match's plan and a time to boot it; an order
// that is ready by then goes first.
class Director {
 public:
  // `configure` is called when a fresh game has its mod's files, and cvars can still be set for it.
  Director(Services& services, Match& match, Roster& roster, Launcher& launcher, Orders& orders,
           std::function<void()> configure);

  // Starts what is due, if it can. Returns whether anything changed.
  bool advance();
  Time deadline() const { return boot_at_; }

  bool about_to_play() const { return loader_.stage() != Loader::Stage::kIdle || boot_at_ <= services_.now; }
  bool at_rest() const { return match_.phase == Match::Phase::kStopped && orders_.empty(); }

  // From the match's game process.
  void step_completed();
  void handle_fault(const Fault& fault);

 private:
  void carry_out(Order order);
  void follow_shutdown();
  void boot();
  void blame(const Input& input);
  void recover(const Fault& fault);
  void stop();

  Services& services_;
  Match& match_;
  Roster& roster_;
  Orders& orders_;
  std::function<void()> configure_;
  Loader loader_;
  RestartPolicy policy_;

  std::optional<Order> current_;
  std::optional<Plan> fallback_;  // The last that was played before this one.
  Time boot_at_ = kNever;
};

}  // namespace bulkhead
