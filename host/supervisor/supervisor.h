#pragma once

#include <optional>

#include "host/supervisor/answer.h"
#include "host/supervisor/fault.h"
#include "host/supervisor/game_process.h"
#include "host/supervisor/snapshot.h"

namespace bulkhead {

// A step that completed. Its effects count from now on, and not before.
struct Step {
  Request request;  // With the times that the mod read.
  std::vector<Effect> effects;
  WorldHash hash{};
  Duration cost{};  // In CPU time, as the game process says.
  std::vector<GraphValue> graph{};
};

// Runs one step at a time in a game process: holds it to its deadline and checks what comes back. After a
// Fault it is of no further use, unless a standby is woken.
class Supervisor {
 public:
  using Outcome = std::variant<std::monostate, Step, Fault>;

  // How long a process that has missed its deadline has to say where it was.
  static constexpr Duration kLastWordsTime = std::chrono::milliseconds(50);

  Supervisor(ProcessId id, std::unique_ptr<GameProcess> process) : id_(id), process_(std::move(process)) {}

  ProcessId id() const { return id_; }
  GameProcess& process() const { return *process_; }
  bool busy() const { return in_flight_ || verdict_; }

  // While it is not busy.
  void send(Request request, Time now, Duration timeout, const StepRole& role = {});

  // A step's time is counted in slices, from one check to the next. A check that comes late means that the
  // host or the whole machine stood still, and the mod is not charged for that. A slice that ends in a
  // Holdup starts the count again.
  Time deadline() const;
  void check_deadline(Time now);
  // The debugger that the step in flight has been found waiting for, or 0.
  int debugger() const { return timed() ? debugger_ : 0; }
  // Lowers the timeout of the step in flight.
  void hurry(Duration timeout) { timeout_ = std::min(timeout_, timeout); }

  Outcome handle(const GameEvent& event);

  // Ends the process, which comes back as a Fault from outside.
  void dismiss() { condemn("was ended", Fault::Kind::kOutside); }
  // After a Fault. False if that standby is not there.
  bool wake(StepId standby, bool will_replay);

  // Only between steps.
  void read_snapshot(Snapshot& snapshot, Features features, int max_clients) const {
    snapshot.read(process_->region(), edicts_, features, max_clients);
  }

 private:
  bool timed() const { return in_flight_ && !verdict_; }
  Duration slice() const;
  Outcome take_answer(const GameEvent::Answered& answered);
  void condemn(std::string how, Fault::Kind kind);
  Fault explain(const ProcessEnd& end) const;
  Fault fault(const ProcessEnd& end);

  ProcessId id_;
  std::unique_ptr<GameProcess> process_;
  std::optional<Request> in_flight_;
  Duration timeout_{}, spent_{}, allowance_{};
  Time checked_at_{}, kill_at_ = kNever;
  int debugger_ = 0;
  EdictLayout edicts_;
  std::optional<Fault> verdict_;  // Why the process was killed. It is reported when the process has ended.
};

}  // namespace bulkhead
