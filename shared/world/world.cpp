#include "shared/world/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shared/abi/contents.h"
#include "shared/math/angles.h"
#include "shared/world/course.h"
#include "shared/world/placement.h"

namespace bulkhead {
namespace {

// A ring of one, so that a mod which follows the pointers comes to no harm.
void mark_linked(Edict& edict) { edict.area_prev = edict.area_next = &edict.area_prev; }
void mark_unlinked(Edict& edict) { edict.area_prev = edict.area_next = nullptr; }
bool is_marked_linked(const Edict& edict) { return edict.area_prev != nullptr || edict.area_next != nullptr; }

// For a number from the lists. An edict has lost its marks if the mod has wiped it since it was linked.
bool is_in(const Bounds4& box, const Edict& edict, int number) {
  return box.touches(bounds_in_world(edict)) && number != 0 && edict.solid != Solid::kNot &&
         is_marked_linked(edict);
}

// By the box that the entity has now, which may be far from where it was linked.
bool is_off_course(const Edict& edict, const Course& course, float until) {
  if (edict.solid == Solid::kBsp) return false;
  const Bounds4 box = own_box(edict);
  const Float4 origin = lanes_of(edict.s.origin);
  return !course.may_meet(box.moved(origin), until) && is_tame(box) && is_tame(origin);
}

Float4 point_along(const Sweep& sweep, float fraction) {
  return sweep.start + (sweep.end - sweep.start) * fraction;
}

// Boxes never turn.
bool is_turned(const Edict& edict) { return edict.solid == Solid::kBsp && edict.s.angles != Vec3{}; }

constexpr auto kAnyEdict = [](const Edict&) { return true; };

bool passes_through(const Edict& edict, int mask) {
  return (mask & kContentsDeadMonster) == 0 && (edict.svflags & kSvfDeadMonster) != 0;
}

bool is_skipped(const Edict& edict, const Edict* skip) {
  return skip != nullptr && (&edict == skip || edict.owner == skip || skip->owner == &edict);
}

}  // namespace

World::World(const Map& map, Warn warn)
    : map_(map),
      warn_(std::move(warn)),
      excerpts_(map.hull(0)),
      lists_({map.model(0).mins, map.model(0).maxs}),
      portals_(map),
      surfaces_(map.surfaces().begin(), map.surfaces().end()) {}

void World::set_edicts(EdictArray edicts) {
  if (edicts == edicts_) return;
  const bool same_array = edicts.first == edicts_.first && edicts.stride == edicts_.stride;
  const int kept = same_array ? std::min(edicts.capacity, edicts_.capacity) : 0;
  edicts_ = edicts;
  vicinity_.reset();
  lists_.resize(kept);
  lists_.resize(edicts.capacity);
  warned_.resize(edicts.capacity);
  for (int number = kept; number < edicts.capacity; ++number) {
    if (is_marked_linked(edicts[number])) mark_unlinked(edicts[number]);  // Leaves unused pages unwritten.
  }
}

void World::link(Edict& edict) {
  if (&edict == edicts_.first || edict.inuse == 0) return unlink(edict);
  const Bounds4 bounds = place_edict(edict, excerpts_);
  if (edict.linkcount == 0) edict.s.old_origin = edict.s.origin;
  edict.linkcount = static_cast<std::int32_t>(static_cast<std::uint32_t>(edict.linkcount) + 1);
  if (edict.solid == Solid::kNot) return unlink(edict);
  const AreaType type = edict.solid == Solid::kTrigger ? AreaType::kTriggers : AreaType::kSolid;
  lists_.insert(edicts_.index_of(&edict), bounds, type);
  mark_linked(edict);
  vicinity_.reset();
}

void World::unlink(Edict& edict) {
  vicinity_.reset();
  lists_.remove(edicts_.index_of(&edict));
  mark_unlinked(edict);
}

int World::box_edicts(const Vec3& mins, const Vec3& maxs, std::span<Edict*> found, AreaType type) const {
  if (found.empty()) return 0;
  const Bounds4 box = Bounds4::of(mins, maxs);
  std::size_t count = 0;
  lists_.for_each_near(box, type, [&count, box, found, edicts = edicts_](int number) {
    if (!is_in(box, edicts[number], number)) return true;
    found[count++] = &edicts[number];
    return count < found.size();
  });
  return static_cast<int>(count);
}

void World::find_neighbours(const Bounds4& box) {
  constexpr float kRoomToMove = 32;
  const Bounds4 vicinity = vicinity_.emplace(box.grown(splat(kRoomToMove)));
  neighbours_.clear();
  lists_.for_each_near(vicinity, AreaType::kSolid, [this, vicinity, edicts = edicts_](int number) {
    if (vicinity.touches(bounds_in_world(edicts[number])) && number != 0) neighbours_.push_back(number);
    return true;
  });
}

template <typename Filter, typename Visit>
void World::for_each_solid_in(const Bounds4& box, const Filter& may_matter, const Visit& visit) {
  const auto is_wanted = [&may_matter, box, edicts = edicts_](int number) {
    return may_matter(edicts[number]) && is_in(box, edicts[number], number);
  };
  if (is_steady_ && !vicinity_) find_neighbours(box);
  if (is_steady_ && vicinity_->holds(box)) {
    for (const int number : neighbours_) {
      if (is_wanted(number) && lists_.is_near(number, box) && !visit(edicts_[number])) return;
    }
    return;
  }
  lists_.for_each_near(box, AreaType::kSolid,
                       [&, is_wanted](int number) { return !is_wanted(number) || visit(edicts_[number]); });
}

Trace World::trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end, const Edict* skip,
                   int mask) {
  const Sweep sweep{lanes_of(start), lanes_of(end), Bounds4::of(mins, maxs), mask};
  const Impact impact = sweep_through(excerpts_.around(sweep.scope()), sweep);
  Trace trace =
      trace_of(impact, impact.fraction == 1 ? sweep.end : point_along(sweep, impact.fraction), edicts_.first);
  if (trace.fraction != 0 && trace.allsolid == 0) clip_to_entities(sweep, skip, trace);
  return trace;
}

void World::clip_to_entities(const Sweep& sweep, const Edict* skip, Trace& trace) {
  const Bounds4 reach = sweep.box.swept(sweep.start, sweep.end).grown(splat(1));
  const auto clip = [&](Edict& edict) {
    if (!passes_through(edict, sweep.mask) && !is_skipped(edict, skip) &&
        !is_off_course(edict, Course(sweep.start, sweep.end, sweep.box), trace.fraction))
      clip_to_entity(sweep, edict, trace);
    return trace.allsolid == 0;
  };
  if ((sweep.mask & kContentsMonster) != 0) return for_each_solid_in(reach, kAnyEdict, clip);
  for_each_solid_in(
      reach, [](const Edict& edict) { return edict.solid == Solid::kBsp; }, clip);
}

// The real engines have three oddities here, which clients share. A start inside the entity replaces even a
// shorter trace. The plane's distance stays in the entity's frame. And the normal is turned back by the
// negated angles, which is not the true inverse of a turn about two axes.
void World::clip_to_entity(const Sweep& sweep, Edict& edict, Trace& trace) {
  const std::optional<Hull> hull = hull_of(edict);
  if (!hull) return;
  const Float4 origin = lanes_of(edict.s.origin);
  Sweep local{sweep.start - origin, sweep.end - origin, sweep.box, sweep.mask};
  if (is_turned(edict)) {
    const Basis basis = Basis::of(edict.s.angles);
    local.start = lanes_of(basis.to_local(axes_of(local.start)));
    local.end = lanes_of(basis.to_local(axes_of(local.end)));
  }

  Impact impact = sweep_through(*hull, local);
  if (!impact.start_solid && impact.fraction >= trace.fraction) return;
  impact.start_solid |= trace.startsolid != 0;
  trace = trace_of(impact, point_along(sweep, impact.fraction), &edict);
  if (is_turned(edict) && impact.side != nullptr) {
    trace.plane.normal = Basis::of(-edict.s.angles).to_local(trace.plane.normal);
  }
}

// Pmove reads the plane of a trace that hit nothing, so that must be zero.
Trace World::trace_of(const Impact& impact, Float4 endpos, Edict* edict) {
  static constexpr Geometry::Side kNoSide{};
  const Geometry::Side& side = impact.side != nullptr ? *impact.side : kNoSide;
  return {.allsolid = impact.all_solid,
          .startsolid = impact.start_solid,
          .fraction = impact.fraction,
          .endpos = axes_of(endpos),
          .plane = side.plane,
          .surface = &surfaces_[side.surface],
          .contents = impact.contents,
          .ent = edict};
}

const Geometry::Leaf& World::leaf_at(const Vec3& point) {
  return excerpts_.around(Bounds4::of(point, point)).leaf_at(point);
}

Map::Spot World::locate(const Vec3& point) {
  const Geometry::Leaf& leaf = leaf_at(point);
  return {leaf.cluster, leaf.area};
}

int World::point_contents(const Vec3& point) {
  int contents = leaf_at(point).contents;
  for_each_solid_in(Bounds4::of(point, point), kAnyEdict, [&](const Edict& edict) {
    contents |= contents_of(edict, point);
    return true;
  });
  return contents;
}

int World::contents_of(const Edict& edict, const Vec3& point) {
  const Vec3 offset = point - edict.s.origin;
  if (edict.solid != Solid::kBsp) {
    const Bounds4 box = own_box(edict);
    return on_any_axis(~(lanes_of(offset) < box.maxs) | (lanes_of(offset) < box.mins)) ? 0 : kContentsMonster;
  }
  const std::optional<Hull> hull = hull_of(edict);
  if (!hull) return 0;
  const Vec3 local = is_turned(edict) ? Basis::of(edict.s.angles).to_local(offset) : offset;
  return hull->leaf_at(local).contents;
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

bool World::in_pvs(const Vec3& from, const Vec3& to) {
  const Map::Spot source = locate(from);
  return reaches(map_.pvs(source.cluster), source, locate(to));
}

bool World::in_phs(const Vec3& from, const Vec3& to) {
  const Map::Spot source = locate(from);
  return reaches(map_.phs(source.cluster), source, locate(to));
}

bool World::reaches(ByteView row, Map::Spot from, Map::Spot to) const {
  return has_cluster(row, to.cluster) && portals_.connected(from.area, to.area);
}

}  // namespace bulkhead
