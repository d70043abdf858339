#pragma once

#include "host/server/match/level.h"

namespace bulkhead {

// What one player can see of a level's snapshot.
class View {
 public:
  // Fills in all of `frame` but its numbers.
  void look(const Level& level, ClientSlot slot, Frame& frame);

  // How readily an entity of the last look is left out of a frame that is too full.
  float remoteness(const WireEntity& entity) const;

 private:
  bool sees(const Snapshot::Entity& entity, const Map& map, const Frame& frame) const;
  float distance_squared(const WireEntity& entity) const;

  Vec3 eye_;
  Bytes visible_;
  ByteView audible_;
  int own_number_ = 0;
  int max_clients_ = 0;
};

}  // namespace bulkhead
