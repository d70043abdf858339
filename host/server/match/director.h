#pragma once

#include <deque>

#include "host/server/match/loader.h"
#include "host/server/match/restart_policy.h"

namespace bulkhead {

// Decides what the match is: takes the orders `map`, `gamemap` and `killserver`, and answers faults. Nothing
// is given up for an order until its map and its library are known to load.
class Director {
 public:
  // `configure` is called when `map` has switched to a mod's files, and cvars can still be set for that mod.
  Director(Services& services, Match& match, Roster& roster, Launcher& launcher,
           std::function<void()> configure);

  enum class Start { kFresh, kKeepGame };
  // An error leaves everything as it was. Otherwise `asker` is held until the order has succeeded or failed.
  Status order_map(std::string_view request, Start start, CommandBuffer::Hold asker);
  // Cancels the other orders. `farewell` is what the clients are told.
  void order_stop(std::string farewell, CommandBuffer::Hold asker);

  // Listens where the cvars say, if it does not already.
  Status listen();

  // Starts what is waiting, if it can. Returns whether it did.
  bool advance();
  Time deadline() const;
  bool about_to_play() const { return loader_.stage() != Loader::Stage::kIdle || retry_at_ <= services_.now; }
  bool has_had_orders() const { return has_had_orders_; }
  bool at_rest() const { return match_.phase == Match::Phase::kStopped && orders_.empty(); }

  // From the match's game process.
  void step_completed();
  void handle_fault(const Fault& fault);
  // From any other.
  void handle_trial(const GameEvent& event);

 private:
  struct Order {
    Plan plan;  // Without a map it is an order to stop, and without a mod it keeps the game.
    MapRequest request;
    std::string farewell;
    CommandBuffer::Hold asker;
    bool tried = false;
  };

  Status read_plan(Order& order, Start start);
  void start_trial(Order& order);
  void carry_out(Order order);
  void follow_shutdown();
  void apply_settings();
  void boot();
  void recover(const Fault& fault, Loader::Stage stage);
  void stop();
  void report(const CommandBuffer::Hold& asker, const std::string& text);
  std::string still_running() const;

  Services& services_;
  Match& match_;
  Roster& roster_;
  Launcher& launcher_;
  std::function<void()> configure_;
  Loader loader_;
  RestartPolicy policy_;

  std::deque<Order> orders_;
  std::optional<Order> current_;
  std::unique_ptr<Supervisor> trial_;  // Loads the first order's library, while the running game goes on.
  Plan plan_;                          // Being played or loaded.
  std::optional<Plan> fallback_;       // The last other one that was played.
  Time retry_at_ = kNever;
  bool has_had_orders_ = false;
};

}  // namespace bulkhead
