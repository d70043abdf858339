#include "shared/world/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shared/abi/contents.h"
#include "shared/math/angles.h"
#include "shared/world/placement.h"

namespace bulkhead {
namespace {

// A ring of one, so that a mod which follows the pointers comes to no harm.
void mark_linked(Edict& edict) { edict.area_prev = edict.area_next = &edict.area_prev; }
void mark_unlinked(Edict& edict) { edict.area_prev = edict.area_next = nullptr; }
bool is_marked_linked(const Edict& edict) { return edict.area_prev != nullptr || edict.area_next != nullptr; }

// For an edict in the lists. It has lost its marks if the mod has wiped it since.
bool is_in(const Bounds& box, const Edict& edict) {
  return box.touches(edict.absmin, edict.absmax) && edict.solid != Solid::kNot && is_marked_linked(edict);
}

// Boxes never turn.
bool is_turned(const Edict& edict) { return edict.solid == Solid::kBsp && edict.s.angles != Vec3{}; }

bool passes_through(const Edict& edict, int mask) {
  return ((mask & kContentsMonster) == 0 && edict.solid != Solid::kBsp) ||
         ((mask & kContentsDeadMonster) == 0 && (edict.svflags & kSvfDeadMonster) != 0);
}

bool is_skipped(const Edict& edict, const Edict* skip) {
  return skip != nullptr && (&edict == skip || edict.owner == skip || skip->owner == &edict);
}

}  // namespace

World::World(const Map& map, Warn warn)
    : map_(map),
      warn_(std::move(warn)),
      lists_({map.model(0).mins, map.model(0).maxs}),
      portals_(map),
      surfaces_(map.surfaces().begin(), map.surfaces().end()) {}

void World::set_edicts(EdictArray edicts) {
  if (edicts == edicts_) return;
  const bool same_array = edicts.first == edicts_.first && edicts.stride == edicts_.stride;
  const int kept = same_array ? std::min(edicts.capacity, edicts_.capacity) : 0;
  edicts_ = edicts;
  lists_.resize(kept);
  lists_.resize(edicts.capacity);
  warned_.resize(edicts.capacity);
  for (int number = kept; number < edicts.capacity; ++number) {
    if (is_marked_linked(edicts[number])) mark_unlinked(edicts[number]);  // Leaves unused pages unwritten.
  }
}

void World::link(Edict& edict) {
  const bool is_placed = &edict != edicts_.first && edict.inuse != 0;
  if (is_placed) {
    place_edict(edict, map_);
    if (edict.linkcount == 0) edict.s.old_origin = edict.s.origin;
    edict.linkcount = static_cast<std::int32_t>(static_cast<std::uint32_t>(edict.linkcount) + 1);
  }
  if (!is_placed || edict.solid == Solid::kNot) {
    unlink(edict);
    return;
  }
  const AreaType type = edict.solid == Solid::kTrigger ? AreaType::kTriggers : AreaType::kSolid;
  lists_.insert(edicts_.index_of(&edict), {edict.absmin, edict.absmax}, type);
  mark_linked(edict);
}

void World::unlink(Edict& edict) {
  lists_.remove(edicts_.index_of(&edict));
  mark_unlinked(edict);
}

int World::box_edicts(const Vec3& mins, const Vec3& maxs, std::span<Edict*> found, AreaType type) const {
  if (found.empty()) return 0;
  const Bounds box{mins, maxs};
  std::size_t count = 0;
  lists_.for_each_near(box, type, [&count, box, found, edicts = edicts_](int number) {
    if (!is_in(box, edicts[number])) return true;
    found[count++] = &edicts[number];
    return count < found.size();
  });
  return static_cast<int>(count);
}

Trace World::trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end, const Edict* skip,
                   int mask) {
  const Sweep sweep{start, end, {mins, maxs}, mask};
  const Impact impact = sweep_through(map_.hull(0), sweep);
  Trace trace =
      trace_of(impact, impact.fraction == 1 ? end : lerp(start, end, impact.fraction), edicts_.first);
  if (trace.fraction != 0 && trace.allsolid == 0) clip_to_entities(sweep, skip, trace);
  return trace;
}

void World::clip_to_entities(const Sweep& sweep, const Edict* skip, Trace& trace) {
  const Bounds reach = sweep.box.swept(sweep.start, sweep.end).grown(1);
  lists_.for_each_near(reach, AreaType::kSolid, [&, mask = sweep.mask, edicts = edicts_](int number) {
    Edict& edict = edicts[number];
    if (passes_through(edict, mask) || !is_in(reach, edict) || is_skipped(edict, skip)) return true;
    clip_to_entity(sweep, edict, trace);
    return trace.allsolid == 0;
  });
}

// The real engines have three oddities here, which clients share. A start inside the entity replaces even a
// shorter trace. The plane's distance stays in the entity's frame. And the normal is turned back by the
// negated angles, which is not the true inverse of a turn about two axes.
void World::clip_to_entity(const Sweep& sweep, Edict& edict, Trace& trace) {
  const std::optional<Hull> hull = hull_of(edict);
  if (!hull) return;
  Sweep local{sweep.start - edict.s.origin, sweep.end - edict.s.origin, sweep.box, sweep.mask};
  if (is_turned(edict)) {
    const Basis basis = Basis::of(edict.s.angles);
    local.start = basis.to_local(local.start);
    local.end = basis.to_local(local.end);
  }

  Impact impact = sweep_through(*hull, local);
  if (!impact.start_solid && impact.fraction >= trace.fraction) return;
  impact.start_solid |= trace.startsolid != 0;
  trace = trace_of(impact, lerp(sweep.start, sweep.end, impact.fraction), &edict);
  if (is_turned(edict) && impact.side != nullptr) {
    trace.plane.normal = Basis::of(-edict.s.angles).to_local(trace.plane.normal);
  }
}

// Pmove reads the plane of a trace that hit nothing, so that must be zero.
Trace World::trace_of(const Impact& impact, const Vec3& endpos, Edict* edict) {
  static constexpr Geometry::Side kNoSide{};
  const Geometry::Side& side = impact.side != nullptr ? *impact.side : kNoSide;
  return {.allsolid = impact.all_solid,
          .startsolid = impact.start_solid,
          .fraction = impact.fraction,
          .endpos = endpos,
          .plane = side.plane,
          .surface = &surfaces_[side.surface],
          .contents = impact.contents,
          .ent = edict};
}

int World::point_contents(const Vec3& point) {
  int contents = map_.geometry().leaf_at(map_.model(0).headnode, point).contents;
  const Bounds spot{point, point};
  lists_.for_each_near(spot, AreaType::kSolid, [&, edicts = edicts_](int number) {
    if (is_in(spot, edicts[number])) contents |= contents_of(edicts[number], point);
    return true;
  });
  return contents;
}

int World::contents_of(const Edict& edict, const Vec3& point) {
  const std::optional<Hull> hull = hull_of(edict);
  if (!hull) return 0;
  const Vec3 offset = point - edict.s.origin;
  const Vec3 local = is_turned(edict) ? Basis::of(edict.s.angles).to_local(offset) : offset;
  return hull->geometry.leaf_at(hull->root, local).contents;
}

// The map's models have the first model indexes, from 1.
std::optional<Hull> World::hull_of(const Edict& edict) {
  if (edict.solid != Solid::kBsp) return box_hull_.around({edict.mins, edict.maxs});
  const int index = edict.s.modelindex[0];
  if (index >= 1 && index <= map_.model_count()) return map_.hull(index - 1);
  warn_of_bad_model(edict);
  return std::nullopt;
}

void World::warn_of_bad_model(const Edict& edict) {
  const int number = edicts_.index_of(&edict);
  if (warned_[number]) return;
  warned_[number] = true;
  warn_(
      fmt::format("entity {} is SOLID_BSP with model index {}, but the map's own models are 1 to {}; nothing "
                  "collides with it",
                  number, edict.s.modelindex[0], map_.model_count()));
}

bool World::in_pvs(const Vec3& from, const Vec3& to) const {
  const Map::Spot source = map_.locate(from);
  return reaches(map_.pvs(source.cluster), source, map_.locate(to));
}

bool World::in_phs(const Vec3& from, const Vec3& to) const {
  const Map::Spot source = map_.locate(from);
  return reaches(map_.phs(source.cluster), source, map_.locate(to));
}

bool World::reaches(ByteView row, Map::Spot from, Map::Spot to) const {
  return has_cluster(row, to.cluster) && portals_.connected(from.area, to.area);
}

}  // namespace bulkhead
