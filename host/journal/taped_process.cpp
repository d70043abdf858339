#include "host/journal/taped_process.h"

#include <bit>

namespace bulkhead {

template <typename Io>
void on_tape(Io& io, Holdup& it) {
  io(it.debugger, it.core_dump);
}
template <typename Io>
void on_tape(Io& io, Confinement& it) {
  Usage& usage = it.usage;
  io(it.pid, it.layers, it.denials, usage.memory, usage.disk, usage.threads, usage.descriptors, usage.files,
     usage.idle_cpu_percent);
}

TapedProcess::TapedProcess(Tape& tape, Register& all, ProcessId id, std::unique_ptr<GameProcess> live)
    : tape_(tape), all_(all), id_(id), live_(std::move(live)) {
  all_[id] = this;
}

Duration TapedProcess::settle_step(const WorldHash& hash, Duration cost) {
  tape_.check(Tape::Subject::kWorld, std::bit_cast<std::array<std::uint8_t, 16>>(hash.comparable()));
  return tape_.observe(Tape::Subject::kProcess, [&] { return cost; });
}

bool TapedProcess::is_running_input(std::size_t index) const {
  return tape_.observe(Tape::Subject::kProcess, [&] { return live_->is_running_input(index); });
}

bool TapedProcess::has_changed_files() const {
  return tape_.observe(Tape::Subject::kProcess, [&] { return live_->has_changed_files(); });
}

bool TapedProcess::wake(StepId step, bool will_replay) {
  return tape_.observe(Tape::Subject::kProcess, [&] { return live_->wake(step, will_replay); });
}

Holdup TapedProcess::holdup() const {
  return tape_.observe(Tape::Subject::kProcess, [&] { return live_->holdup(); });
}

Confinement TapedProcess::confinement() const {
  return tape_.observe(Tape::Subject::kProcess, [&] { return live_->confinement(); });
}

}  // namespace bulkhead
