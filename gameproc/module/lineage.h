#pragma once

#include "gameproc/image/loaded_build.h"
#include "gameproc/module/runtime.h"

namespace bulkhead {

class Rehearsal;

// The builds of the mod that run in this process, one after another.
class Lineage {
 public:
  // After one, the process is of no further use.
  struct Refusal {
    std::string reason;
    bool is_misfit = false;  // The library will do, but the state cannot be moved to it.
  };

  // `clock` is where the step's readings are recorded.
  Lineage(Runtime& runtime, const Board::Clock& clock) : runtime_(runtime), clock_(clock) {}

  // Opens the first, and calls its GetGameAPI. Then its Init.
  std::optional<Refusal> load(const std::string& path, Placer placer, std::uint32_t seed);
  void init();

  std::optional<Refusal> reload(const std::string& path, Placer placer);

  LoadedBuild& build() { return *build_; }

 private:
  std::optional<Refusal> move_to_next(const GameExport& fresh, Rehearsal& rehearsal);

  Runtime& runtime_;
  const Board::Clock& clock_;
  std::unique_ptr<LoadedBuild> build_, next_;

  // Of the first build's start.
  std::uint32_t seed_ = 0;
  std::vector<ClockReading> times_;
  std::uint64_t last_of_first_init_ = 0;
};

}  // namespace bulkhead
