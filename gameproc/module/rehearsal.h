#pragma once

#include <kj/io.h>

#include <array>
#include <optional>
#include <set>

#include "gameproc/checkpoint/clock_tape.h"
#include "gameproc/module/runtime.h"

namespace bulkhead {

// While one exists, a new build can be started beside the match. It is given the seed and the times that the
// first build was, so that only what its author changed comes out differently. What it prints, writes and
// draws from rand() does not count.
class Rehearsal {
 public:
  Rehearsal(Runtime& runtime, std::uint32_t seed, std::vector<ClockReading> times);
  ~Rehearsal();
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  // Those that have been opened since it began.
  std::set<int> new_descriptors() const;
  // The match's state of rand(), which may be in a variable of the mod's.
  char*& chance() { return chance_; }

 private:
  Runtime& runtime_;
  kj::AutoCloseFd output_;
  std::vector<kj::AutoCloseFd> placeholders_;
  std::set<int> descriptors_;
  std::array<std::int32_t, 32> own_chance_{};
  char* chance_;
  std::array<unsigned short, 3> chance48_{};
  std::unique_ptr<Board::Clock> unused_record_ = std::make_unique<Board::Clock>();
  ClockTape tape_;
};

}  // namespace bulkhead
