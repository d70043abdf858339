#pragma once

#include <deque>

#include "host/server/match/trial.h"

namespace bulkhead {

struct Order {
  enum class Kind {
    kFreshGame,  // `map` and `load`
    kNewLevel,   // `gamemap`; the plan has no mod of its own.
    kStop,       // There is no plan. The request may have interludes to end on.
  };

  Kind kind;
  Plan plan{};
  MapRequest request{};
  std::string farewell{};     // What clients are told of a stop.
  CommandBuffer::Hold asker;  // Waits until the order has succeeded or failed.
};

// The orders that wait to be carried out. One is handed out only when its map has been checked and, if a
// match is at stake, its library has been through a Trial, as a save always has. So a bad order costs the
// running game nothing.
class Orders {
 public:
  Orders(Services& services, Match& match, Launcher& launcher)
      : services_(services), match_(match), launcher_(launcher) {}

  // With no game to keep, a new level is a fresh game.
  Status add_map(Order::Kind kind, std::string_view request, CommandBuffer::Hold asker);
  // `plan` has a save, or says why there is none.
  Status add_load(Result<Plan> plan, CommandBuffer::Hold asker);
  // A mod whose map was refused may have ended its level already, and hold its players in the intermission
  // for ever. If it asks for no other soon, and they are frozen, the level is ordered again.
  void expect_intermission() {
    intermission_ends_at_ = std::min(intermission_ends_at_, services_.now + kPatience);
  }
  // The match's level, afresh, on another build of its mod.
  Status add_restart(const Mod& mod, CommandBuffer::Hold asker);
  // Cancels all others.
  void add_stop(std::string farewell, CommandBuffer::Hold asker);

  bool empty() const { return waiting_.empty(); }
  bool stop_is_next() const { return !empty() && waiting_.front().kind == Order::Kind::kStop; }
  bool map_was_asked_for() const { return map_was_asked_for_; }

  // None while there is none, or while the first is on trial.
  std::optional<Order> take();

  // The trial's process.
  void handle(const GameEvent& event);
  void check_deadline();
  Time deadline() const { return trial_ ? trial_->process().deadline() : kNever; }

 private:
  static constexpr Duration kPatience = std::chrono::seconds(5);

  void end_intermission();
  Result<Order> read_order(Order::Kind kind, std::string_view request) const;
  bool needs_trial(const Order& order) const;
  Status add(Result<Order> order, CommandBuffer::Hold asker);
  void start_trial();
  Status judge(const Plan& plan, const Fault* fault) const;
  void refuse_first(const std::string& why);
  std::string still_running() const;

  Services& services_;
  Match& match_;
  Launcher& launcher_;
  std::deque<Order> waiting_;
  std::unique_ptr<Trial> trial_;
  std::shared_ptr<const Mod> acquitted_;
  bool map_was_asked_for_ = false;
  Time intermission_ends_at_ = kNever;
};

// For a message with words that a mod has chosen, such as the names of its symbols.
std::string on_one_line(std::string text);

// For a line that the log has: prints it to `asker`, if there is one who does not read the log.
void pass_on(const CommandBuffer::Hold& asker, const std::string& line);

// Prints a line to the log, and passes it on.
void report(Log& log, const CommandBuffer::Hold& asker, const std::string& line);

}  // namespace bulkhead
