#include "tests/crowd/crowd.h"

#include <cstdlib>

#include "shared/abi/contents.h"
#include "shared/formats/bsp_checksum.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {

std::shared_ptr<const MapFile> Crowd::map_file() {
  const char* const named = std::getenv("BULKHEAD_MAP");
  const std::string text = read_file(named != nullptr ? named : BULKHEAD_DATA_DIR "/arena/maps/foundry.bsp");
  const auto bsp = std::make_shared<const Bytes>(text.begin(), text.end());
  Result<std::unique_ptr<Map>> map = Map::load(*bsp);
  if (!map) throw std::runtime_error(map.error().message);
  std::string entities((*map)->entities());
  const auto digest = std::async(std::launch::deferred, [bsp] {
                        return MapFile::Digest{bsp::checksum_of(*bsp), ""};
                      }).share();
  return std::make_shared<MapFile>(MapFile{"crowd", bsp, std::move(*map), std::move(entities), "", digest});
}

Crowd::Crowd(int players, int others)
    : level(map_file(), players, 0), edicts(1 + players + others), velocities_(edicts.size()) {
  world.set_edicts({edicts.data(), sizeof(Edict), static_cast<int>(edicts.size())});
  for (int i = 1; i < std::ssize(edicts); i++) {
    Edict& edict = edicts[i];
    edict.inuse = edict.s.modelindex[0] = 1;
    edict.solid = Solid::kBox;
    edict.maxs = i <= players ? Vec3{16, 16, 24} : Vec3{4, 4, 4};
    edict.mins = -edict.maxs;
    edict.s.origin = place();
    velocities_[i] = way(15);
  }
  advance();
  level.make_baselines();
}

Vec3 Crowd::place() {
  const Map::Model& all = level.map().model(0);
  const auto along = [&](int axis) {
    return all.mins[axis] +
           static_cast<float>(chance_.below(static_cast<std::size_t>(all.maxs[axis] - all.mins[axis])));
  };
  while (true) {
    const Vec3 point{along(0), along(1), along(2)};
    if (level.map().locate(point).cluster >= 0) return point;
  }
}

Vec3 Crowd::way(int reach) {
  const auto part = [&] { return static_cast<float>(chance_.below(16 * reach) - 8 * reach) / 8; };
  return {part(), part(), part()};
}

void Crowd::advance() {
  level.frame++;
  level.snapshot.entities.clear();
  for (int i = 1; i < std::ssize(edicts); i++) {
    Edict& edict = edicts[i];
    Vec3& velocity = velocities_[i];
    const Trace move =
        world.trace(edict.s.origin, edict.mins, edict.maxs, edict.s.origin + velocity, &edict, kMaskSolid);
    velocity = velocity - move.plane.normal * (2 * dot(velocity, move.plane.normal));
    edict.s.old_origin = std::exchange(edict.s.origin, move.endpos);
    edict.s.frame = level.frame % 100;
    world.link(edict);

    const auto id = static_cast<EntityId>(i);
    level.snapshot.entities.push_back({pack_entity(id, edict.s), edict.placement, {}});
    if (i > std::ssize(level.snapshot.players)) continue;
    Snapshot::Player& player = level.snapshot.players[i - 1] = {true, {}, id};
    player.state.origin = pack_position(edict.s.origin);
  }
}

}  // namespace bulkhead::testing
