// A map file is loaded and then queried. The queries' numbers are the file's last bytes.
#include "shared/abi/contents.h"
#include "shared/world/world.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

struct Query {
  Vec3 from, to, mins, maxs, angles;
  std::int32_t number;
};

constexpr std::size_t kQueries = 3;

void look(const Map& map, World& world, const Query& query) {
  Bytes row;
  map.pvs_around(query.from, row);
  map.any_cluster_under(query.number, row);
  const Map::Spot spot = map.locate(query.to);
  expect(spot.cluster < map.cluster_count() && spot.area < map.area_count(),
         "a point is outside the map's lists");
  map.any_cluster_under(0, map.phs(spot.cluster));

  world.portals().set(query.number, true);
  std::array<std::uint8_t, 32> areas{};
  world.portals().write_area_bits(spot.area, areas);
  world.in_pvs(query.from, query.to);
  world.in_phs(query.from, query.to);
}

void collide(World& world, Edict& edict, const Query& query) {
  edict.inuse = 1;
  edict.solid = query.number % 2 == 0 ? Solid::kBsp : Solid::kBox;
  edict.s.modelindex[0] = query.number;
  edict.s.origin = query.to;
  edict.s.angles = query.angles;
  edict.mins = query.mins;
  edict.maxs = query.maxs;
  world.link(edict);
  expect(edict.placement.num_clusters <= kMaxEntityClusters, "an entity has too many clusters");

  world.point_contents(query.to);
  for (const Trace& trace : {world.trace(query.from, {}, {}, query.to, nullptr, kMaskShot),
                             world.trace(query.from, query.mins, query.maxs, query.to, nullptr, -1),
                             world.trace(query.to, query.mins, query.maxs, query.to, &edict, -1)}) {
    expect(trace.surface != nullptr, "a trace has no surface");
  }
  std::array<Edict*, 2> found{};
  world.box_edicts(query.from, query.to, found, AreaType::kSolid);
}

}  // namespace

std::vector<Bytes> seeds() {
  const Vec3 mins{-16, -16, -24}, maxs{16, 16, 32};
  const std::array<Query, kQueries> queries{{{{-128, 0, 64}, {0, 0, 0}, mins, maxs, {0, 30, 0}, 2},
                                             {{-128, 0, 64}, {200, 32, 8}, mins, maxs, {}, 1},
                                             {{128, 0, 64}, {0, 300, 64}, mins, maxs, {}, 0}}};
  std::vector<Bytes> files{small_map(false), small_map(true)};
  for (Bytes& file : files) file.insert(file.end(), bytes_of(queries).begin(), bytes_of(queries).end());
  return files;
}

void run(ByteView input) {
  const Result<std::unique_ptr<Map>> map = Map::load(input);
  if (!map) return;
  std::array<Edict, kQueries + 1> edicts{};
  World world(**map, [](std::string_view) {});
  world.set_edicts({edicts.data(), sizeof(Edict), static_cast<int>(edicts.size())});

  Reader queries(input.last(std::min(input.size(), kQueries * sizeof(Query))));
  for (std::size_t i = 1; i <= kQueries; i++) {
    const auto query = queries.get<Query>();
    look(**map, world, query);
    collide(world, edicts[i], query);
  }
}

}  // namespace bulkhead::fuzz
