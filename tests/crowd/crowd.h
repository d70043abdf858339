#pragma once

#include "host/server/match/level.h"
#include "shared/world/world.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {

// Boxes that bounce about a map as a mod's would, with no game process. The first are the players.
class Crowd {
 public:
  // The bundled game's foundry, or the file that the variable BULKHEAD_MAP names.
  static std::shared_ptr<const MapFile> map_file();

  Crowd(int players, int others);

  // Moves each box, and makes that the level's next frame.
  void advance();
  // In the open.
  Vec3 place();
  // Up to that long on each axis.
  Vec3 way(int reach);

  Level level;
  World world{level.map(), [](std::string_view) {}};
  std::vector<Edict> edicts;

 private:
  Chance chance_{1};
  std::vector<Vec3> velocities_;
};

}  // namespace bulkhead::testing
