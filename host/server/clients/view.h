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
  float remoteness(unsigned number) const {
    const Place& place = places_[number];
    return number == own_number_ ? -2 : distance_squared(number) * place.weight + place.bias;
  }

 private:
  // The ordinary entities, by cluster or by area. One is seen if it is in a cluster and in an area that are.
  class Groups {
   public:
    void clear();
    void add(std::uint32_t key, unsigned number);
    // All whose key has its bit set.
    EntitySet among(ByteView bits) const;

   private:
    std::vector<std::uint32_t> keys_;
    std::vector<EntitySet> sets_;           // In the same order.
    std::vector<std::uint16_t> positions_;  // By key, from 1.
  };

  struct Place {
    Vec3 origin;
    float weight, bias;
  };

  bool sees(const Snapshot::Entity& entity, ByteView areas) const;

  float distance_squared(unsigned number) const {
    const Vec3 apart = places_[number].origin - eye_;
    return dot(apart, apart);
  }

  const Level* level_ = nullptr;
  EntitySet present_, gibs_;
  Groups by_cluster_, by_area_;
  std::array<Place, kMaxEdicts> places_{};
  std::vector<const Snapshot::Entity*> unusual_;

  Vec3 eye_;
  Bytes visible_;
  ByteView audible_;
  unsigned own_number_ = 0;
};

}  // namespace bulkhead
