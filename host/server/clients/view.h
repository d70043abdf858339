#pragma once

#include "host/server/clients/frame_history.h"
#include "host/server/match/level.h"

namespace bulkhead {

// What the players can see of a level's snapshot, one after another.
class View {
 public:
  // Once a frame. The level must stay as it is until the last look.
  void survey(const Level& level);

  // Fills in all of `sight` but its numbers.
  void look(ClientSlot slot, Sight& sight);

  const EntitySet& gibs() const { return gibs_; }

  // How readily an entity of the last look is left out of a frame that is too full. Clients predict against
  // doors and lifts, whose origins say nothing of where they are. Players count as much nearer than they are.
  float remoteness(const WireEntity& entity) const {
    if (entity.number == own_number_) return -2;
    if (entity.solid == kSolidInlineModel) return -1;
    return distance_squared(entity) * (entity.number <= max_clients_ ? 1 / 64.0f : 1.0f);
  }

 private:
  // An ordinary entity is seen if any of these is.
  struct Foothold {
    std::uint32_t cluster;
    std::uint16_t number;
    std::uint8_t area, other_area;
  };

  bool sees(const Snapshot::Entity& entity, ByteView areas) const;

  float distance_squared(const WireEntity& entity) const {
    const Vec3 apart = Vec3(entity.origin[0], entity.origin[1], entity.origin[2]) * 0.125f - eye_;
    return dot(apart, apart);
  }

  const Level* level_ = nullptr;
  int max_clients_ = 0;
  EntitySet present_, gibs_;
  std::vector<Foothold> footholds_;
  std::vector<const Snapshot::Entity*> unusual_;

  Vec3 eye_;
  Bytes visible_;
  ByteView audible_;
  int own_number_ = 0;
};

}  // namespace bulkhead
