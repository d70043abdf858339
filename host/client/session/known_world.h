#pragma once

#include "host/client/session/level_state.h"
#include "shared/movement/pmove.h"
#include "shared/world/world.h"

namespace bulkhead {

// The map and the solid entities of one frame. They are linked into a World, so that a trace here runs the
// very code that the server's does.
class KnownWorld final : public Obstacles {
 public:
  // The map must outlive it.
  explicit KnownWorld(const Map& map);

  // Leaves out the player's own entity.
  void show(const LevelState& level);

  Trace trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end) override;
  int contents_at(const Vec3& point) override { return world_.point_contents(point); }

 private:
  bool give_shape(Edict& edict, const WireEntity& entity, const Configstrings& names) const;

  const Map& map_;
  std::vector<Edict> edicts_ = std::vector<Edict>(kMaxEdicts);
  int used_ = 1;  // The first is the world.
  World world_;
};

}  // namespace bulkhead
