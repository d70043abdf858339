#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "host/supervisor/supervisor.h"

namespace bulkhead {

// How many durations were of each size.
class Histogram {
 public:
  // In seconds. They are closest around a frame's usual cost, and go on to where the watchdog ends a hang.
  static constexpr std::array kBounds{0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                      0.05,    0.1,    0.25,  0.5,    1.0,   2.5};

  void add(Duration duration);

  // Each counts those up to its bound that no earlier one has. The last has those beyond all bounds.
  const std::array<std::uint64_t, kBounds.size() + 1>& buckets() const { return buckets_; }
  double total_seconds() const { return total_seconds_; }

 private:
  std::array<std::uint64_t, kBounds.size() + 1> buckets_{};
  double total_seconds_ = 0;
};

// What has happened since the server started, in numbers.
class Vitals {
 public:
  static constexpr int kRungs = 6;
  enum class Reload { kMoved, kRestarted, kRefused };

  // The next step that completes has a frame, which should have started at `due`.
  void note_frame_due(Time due) { frame_due_ = due; }
  void note_step(const Step& step, Time now);
  void note_fault(const Fault& fault);
  void note_recovery(int rung) { recoveries_.at(rung - 1)++; }
  void note_reload(Reload outcome) { reloads_.at(static_cast<std::size_t>(outcome))++; }
  void note_denial() { denials_++; }

  // From when each frame was due until it could be sent, which includes any recovery.
  const Histogram& frame_times() const { return frame_times_; }
  // The CPU time of each step, as the game process says.
  const Histogram& step_costs() const { return step_costs_; }
  std::uint64_t faults(Fault::Kind kind) const { return faults_.at(static_cast<std::size_t>(kind)); }
  std::uint64_t recoveries(int rung) const { return recoveries_.at(rung - 1); }
  std::uint64_t reloads(Reload outcome) const { return reloads_.at(static_cast<std::size_t>(outcome)); }
  std::uint64_t denials() const { return denials_; }

 private:
  std::optional<Time> frame_due_;
  Histogram frame_times_, step_costs_;
  // The kinds after that one are verdicts on a library, which are not counted.
  std::array<std::uint64_t, static_cast<std::size_t>(Fault::Kind::kOutside) + 1> faults_{};
  std::array<std::uint64_t, kRungs> recoveries_{};
  std::array<std::uint64_t, static_cast<std::size_t>(Reload::kRefused) + 1> reloads_{};
  std::uint64_t denials_ = 0;
};

}  // namespace bulkhead
