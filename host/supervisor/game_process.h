#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "host/core/events/event_loop.h"
#include "host/supervisor/confine/confined_process.h"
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

  // One step at a time: the next may be sent once this one is Answered.
  virtual void send(std::span<const Cvar> cvars, std::span<const Input> inputs) = 0;

  // It is then reported as Ended, after all that it wrote.
  virtual void kill() = 0;

  virtual const SharedRegion& region() const = 0;
  virtual Confinement confinement() const = 0;
};

}  // namespace bulkhead
