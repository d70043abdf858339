// This program defines time, gettimeofday, clock_gettime and clock in the C library's place, so that a step
// which is run again reads the times that it read at first.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ipc/memory/board.h"

namespace bulkhead {

// While one exists, this thread's readings come from `earlier` for as long as those fit, then from the real
// clocks. All are written to `record`. One may be made while another exists, which then waits.
class ClockTape {
 public:
  ClockTape(Board::Clock& record, std::vector<ClockReading> earlier);
  ~ClockTape();
  ClockTape(const ClockTape&) = delete;
  ClockTape& operator=(const ClockTape&) = delete;

  // What the mod is to be told, given what the clock says now.
  std::int64_t read(int clock, std::int64_t nanoseconds);

 private:
  Board::Clock& record_;
  std::vector<ClockReading> earlier_;
  std::size_t next_ = 0;
  ClockTape* outer_;
};

}  // namespace bulkhead
