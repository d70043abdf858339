#pragma once

#include "shared/movement/pmove.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/frame.h"
#include "shared/world/world.h"

namespace bulkhead {

// The map and the solid entities of one frame. They are linked into a World, so that a trace here runs the
// very code that the server's does.
class KnownWorld {
 public:
  // The map must outlive it. `more` edicts follow the server's, for the caller to link.
  explicit KnownWorld(const Map& map, int more = 0);

  // Leaves out the player's own entity.
  void show(const Frame& frame, int own_number, const Configstrings& names);

  // One step of the player.
  Pmove after(const PmoveState& state, const UserCmd& move, MoveStyle style);

  World& world() { return world_; }
  Edict& edict(int number) { return edicts_[number]; }
  int number_of(const Edict& edict) const { return static_cast<int>(&edict - edicts_.data()); }
  // Makes it collide as the inline model of that name. False if the map has none.
  bool give_inline_model(Edict& edict, std::string_view name) const;

 private:
  const Map& map_;
  std::vector<Edict> edicts_;
  std::vector<int> shown_;
  World world_;
  float air_accelerate_ = 0;
};

PmoveState move_state_of(const WirePlayer& player);

}  // namespace bulkhead
