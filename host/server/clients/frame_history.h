#pragma once

#include <array>

#include "shared/base/time.h"
#include "shared/protocol/entity_set.h"
#include "shared/protocol/frame.h"

namespace bulkhead {

// A frame as one client was shown it. The states of its entities are the FrameEncoder's to remember.
struct Sight : FrameHead {
  EntitySet entities;
  EntityId own{}, viewed{};
  bool has_footsteps = true;
};

// The frames lately sent to one client, and what its acknowledgements say: which to write the next against,
// and how long the way there and back is.
class FrameHistory {
 public:
  // The place for a frame that is about to be sent. It holds an old one.
  Sight& add(std::int32_t number, Time now);
  // The rate limit has held one back.
  void withhold() { withheld_++; }

  // The last frame that the client says it has. Any number is safe.
  void acknowledge(std::int32_t number, Time now);

  // What frame `number` can be a delta from; null if it must be sent in full.
  const Sight* base_for(std::int32_t number, const Dialect& dialect = {}) const;

  // In milliseconds.
  int ping() const;

  // Frame numbers start again with each level. The ping stays.
  void forget_frames();

 private:
  struct Sent {
    Sight frame;
    Time at{};
  };

  const Sent* find(std::int32_t number) const;

  std::array<Sent, kFrameBackup> sent_;
  std::int32_t acknowledged_ = -1;
  int withheld_ = 0;
  std::array<Duration, 16> round_trips_{};
  std::size_t round_trip_count_ = 0;
};

}  // namespace bulkhead
