#pragma once

#include <functional>
#include <map>
#include <random>

#include "host/core/events/event_loop.h"
#include "shared/console/cvar_table.h"

namespace bulkhead {

// Makes a connection as bad as its cvars say. Packets pass it in both directions.
class NetSim {
 public:
  NetSim(EventLoop& loop, CvarTable& cvars);

  // It stays on until the last packet that it holds has gone.
  bool is_on() const { return loss_.is_on() || delay_.is_on() || jitter_.is_on() || !held_.empty(); }
  // Calls `deliver` from the loop when the packet's time has come, or never.
  void pass(std::function<void()> deliver);

 private:
  void release();

  const Cvar &loss_, &delay_, &jitter_;
  std::minstd_rand dice_;
  Time burst_began_{};
  double burst_share_ = 0;  // Of the jitter.
  std::multimap<Time, std::function<void()>> held_;
  Round round_;
};

}  // namespace bulkhead
