#pragma once

#include <filesystem>
#include <memory>

#include "host/core/events/event_loop.h"
#include "host/supervisor/answer.h"
#include "host/supervisor/confine/confined_process.h"
#include "host/supervisor/fault.h"
#include "host/supervisor/inputs.h"
#include "ipc/memory/shared_region.h"
#include "shared/console/cvar.h"

namespace bulkhead {

struct Confinement {
  int pid = 0;
  std::vector<std::string> layers;
  Usage usage{};
  std::vector<std::string> denials;
};

// A running bulkhead-gameproc and the RPC connection to it. Nothing here waits or judges: all that the
// process does comes back as GameEvents.
class GameProcess {
 public:
  // `spec` gets its descriptors here.
  static Result<std::unique_ptr<GameProcess>> start(EventLoop& loop, ProcessId id,
                                                    ConfinedProcess::Spec spec);

  // Kills it. No event is pushed after this.
  virtual ~GameProcess() = default;

  // One step at a time. The next may be sent once this one is Answered, and the answer has been accepted.
  virtual void send(const Request& request, const StepRole& role) = 0;
  virtual void accept_answer() = 0;
  // Hears of the world that a step has left, and returns what the step is to count as having cost.
  virtual Duration settle_step(const WorldHash& /*hash*/, Duration cost) { return cost; }
  // As the process says.
  virtual bool is_running_input(std::size_t index) const {
    return bulkhead::is_running_input(region(), index);
  }

  // It then ends, which is reported after all that it wrote. The second it may ignore.
  virtual void kill() = 0;
  virtual void ask_for_last_words() = 0;

  // As for ConfinedProcess. A standby that has been woken takes the place of the process that ended.
  virtual bool has_changed_files() const = 0;
  virtual void drop_standby(StepId step) = 0;
  virtual bool wake(StepId step, bool will_replay) = 0;
  virtual Holdup holdup() const = 0;
  virtual std::shared_ptr<CoreFile> take_core() = 0;

  virtual const SharedRegion& region() const = 0;
  virtual Confinement confinement() const = 0;
};

}  // namespace bulkhead
