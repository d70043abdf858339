#pragma once

#include <optional>

#include "host/supervisor/answer.h"
#include "host/supervisor/game_process.h"
#include "host/supervisor/snapshot.h"

namespace bulkhead {

// A step that completed. Its effects count from now on, and not before.
struct Step {
  std::vector<Input> inputs;
  std::vector<Effect> effects;
};

// The end of a game process that was not asked to end.
struct Fault {
  std::string how;             // The end of a sentence about the mod: "was killed by SIGSEGV".
  bool refused = false;        // The library is no usable mod, and trying it again is pointless.
  std::optional<Input> input;  // What it was running. None if it was between steps.
  std::string last_prints;     // Of the step that did not complete.
};

// Runs one game process from start to end: queues inputs, sends them in steps, holds each step to its
// deadline and checks what comes back. After a Fault it is of no further use.
class Supervisor {
 public:
  using Outcome = std::variant<std::monostate, Step, Fault>;

  Supervisor(ProcessId id, std::unique_ptr<GameProcess> process) : id_(id), process_(std::move(process)) {}

  ProcessId id() const { return id_; }
  Confinement confinement() const { return process_->confinement(); }

  void queue(Input input) { queued_.push_back(std::move(input)); }
  bool has_queued() const { return !queued_.empty(); }
  bool busy() const { return !in_flight_.empty() || verdict_.has_value(); }

  // Sends all that is queued, which must be something, while it is not busy.
  void send(std::span<const Cvar> cvars, Time now, Duration timeout);

  // A step's time is counted in slices, from one check to the next. A check that comes late means that the
  // host or the whole machine stood still, and the mod is not charged for that.
  Time deadline() const;
  void check_deadline(Time now);
  // Lowers the timeout of the step in flight.
  void hurry(Duration timeout) { timeout_ = std::min(timeout_, timeout); }

  Outcome handle(const GameEvent& event);

  // Only between steps.
  void read_snapshot(Snapshot& snapshot, Features features, int max_clients) const {
    snapshot.read(process_->region(), edicts_, features, max_clients);
  }

 private:
  bool timed() const { return !in_flight_.empty() && !verdict_; }
  Duration slice() const;
  Outcome take_answer(const GameEvent::Answered& answered);
  void condemn(std::string how, bool refused = false);
  Fault fault(const std::string& how_it_ended);

  ProcessId id_;
  std::unique_ptr<GameProcess> process_;
  std::vector<Input> queued_, in_flight_;
  Duration timeout_{}, spent_{};
  Time checked_at_{};
  EdictLayout edicts_;
  std::optional<Fault> verdict_;  // Why the process was killed. It is reported when the process has ended.
};

}  // namespace bulkhead
