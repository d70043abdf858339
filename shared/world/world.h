#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "shared/abi/physics.h"
#include "shared/world/area_lists.h"
#include "shared/world/area_portals.h"
#include "shared/world/box_hull.h"
#include "shared/world/excerpts.h"
#include "shared/world/map.h"
#include "shared/world/sweep.h"

namespace bulkhead {

// One level's entities in their map: the game API's functions for linking, collision and visibility.
//
// Queries read the mod's live edicts, because real mods change an entity's owner, solidity and bounds without
// linking it again. Any value in an edict or an argument is safe, finite or not.
class World {
 public:
  using Warn = std::function<void(std::string_view)>;

  // The map must outlive the world. `warn` hears of a mod's mistakes, and must not call back.
  World(const Map& map, Warn warn);

  // Call it before use, and whenever the array may have changed. One with another address or stride starts
  // with nothing linked, and its edicts are marked so; the old one is not touched.
  void set_edicts(EdictArray edicts);
  // For an array that has been copied elsewhere, perhaps with another stride. What was linked stays linked.
  void follow_edicts(Edict* first, std::size_t stride) { edicts_ = {first, stride, edicts_.capacity}; }

  // The edict must be an element of the array. Linking the world, or an unused edict, only unlinks.
  //
  // A mod may wipe a linked edict, which unlinks it, or copy one, which does not link the copy.
  void link(Edict& edict);
  void unlink(Edict& edict);

  // The linked entities whose bounds touch the box, as many as fit. Returns their number.
  int box_edicts(const Vec3& mins, const Vec3& maxs, std::span<Edict*> found, AreaType type) const;

  // `skip` is null or an element of the array. The trace passes through it, its owner and what it owns. The
  // result's surface lasts as long as the world, and a mod may write to it.
  Trace trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end, const Edict* skip,
              int mask);

  int point_contents(const Vec3& point);

  // As Map::locate(), but sooner.
  Map::Spot locate(const Vec3& point);

  // Both also need the points' areas to be connected.
  bool in_pvs(const Vec3& from, const Vec3& to);
  bool in_phs(const Vec3& from, const Vec3& to);

  // For a run of queries about one place, as Pmove makes. While it lives, nobody writes to an edict's absmin
  // or absmax but by linking it, so the entities around that place are looked for only once.
  class Steady {
   public:
    explicit Steady(World& world) : world_(world) { world_.is_steady_ = true; }
    ~Steady() {
      world_.is_steady_ = false;
      world_.vicinity_.reset();
    }
    Steady(const Steady&) = delete;
    Steady& operator=(const Steady&) = delete;

   private:
    World& world_;
  };

  AreaPortals& portals() { return portals_; }
  const AreaPortals& portals() const { return portals_; }

 private:
  // Calls visit(edict) for the solid entities whose bounds touch the box, until it returns false.
  // `may_matter` is asked first, and should be quicker than that test.
  template <typename Filter, typename Visit>
  void for_each_solid_in(const Bounds4& box, const Filter& may_matter, const Visit& visit);
  void find_neighbours(const Bounds4& box);

  std::optional<Hull> hull_of(const Edict& edict);
  void warn_of_bad_model(const Edict& edict);
  Trace trace_of(const Impact& impact, Float4 endpos, Edict* edict);
  void clip_to_entities(const Sweep& sweep, const Edict* skip, Trace& trace);
  void clip_to_entity(const Sweep& sweep, Edict& edict, Trace& trace);
  const Geometry::Leaf& leaf_at(const Vec3& point);
  int contents_of(const Edict& edict, const Vec3& point);
  bool reaches(ByteView row, Map::Spot from, Map::Spot to) const;

  const Map& map_;
  Warn warn_;
  EdictArray edicts_;
  Excerpts excerpts_;
  AreaLists lists_;
  AreaPortals portals_;
  BoxHull box_hull_;
  std::vector<Surface> surfaces_;  // A copy of the map's, for mods to write to.
  std::vector<bool> warned_;       // By entity.

  bool is_steady_ = false;
  std::optional<Bounds4> vicinity_;
  std::vector<int> neighbours_;  // The listed solids that touch it, in the lists' order.
};

}  // namespace bulkhead
