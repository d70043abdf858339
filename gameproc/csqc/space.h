#pragma once

#include "gameproc/csqc/assets.h"
#include "gameproc/csqc/entities.h"
#include "gameproc/csqc/outlook.h"
#include "shared/prediction/known_world.h"

namespace bulkhead::csqc {

// What a module's traces meet: the map, the server's solid entities but for the player, and its own.
class Space {
 public:
  // All must outlive it.
  Space(const Map& map, Variables& variables, const Entities& entities, const Assets& assets)
      : variables_(variables),
        entities_(entities),
        assets_(assets),
        known_(map, quakec::Memory::kMostEntities) {}

  void show(const Outlook& outlook) { known_.show(outlook.frame, outlook.slot + 1, outlook.configstrings); }

  // Takes up its origin, bounds and solidity, and sets `absmin`, `absmax` and `size`.
  void link(Cell entity);
  void unlink(Cell entity) { known_.world().unlink(edict_of(entity)); }
  // The bounds of the inline model of that name.
  std::optional<Bounds> bounds_of(std::string_view model) const;

  // It passes through `mover`, its owner, what it owns, and the server's entities that the first two stand
  // for.
  Trace trace(const Vec3& start, const Bounds& box, const Vec3& end, Cell mover, bool meets_bodies = true);
  // What it met, or else the world.
  Cell entity_met(const Trace& trace) const;
  // Sets the trace_ globals.
  void publish(const Trace& trace);

  int contents_at(const Vec3& point) { return known_.world().point_contents(point); }
  std::vector<Cell> triggers_touching(Cell entity);

 private:
  Edict& edict_of(Cell entity) { return known_.edict(kMaxEdicts + static_cast<int>(entity)); }
  Cell owner_of(Cell entity);

  Variables& variables_;
  const Entities& entities_;
  const Assets& assets_;
  KnownWorld known_;
};

}  // namespace bulkhead::csqc
