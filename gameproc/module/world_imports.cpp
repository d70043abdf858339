// The imports for collision, linking, visibility and movement. They are most of a frame's calls and need
// their answers at once, which is why the world lives in this process.
#include <cstdlib>

#include "gameproc/module/imports.h"
#include "gameproc/module/trace_return.h"

namespace bulkhead::imports {
namespace {

constexpr Vec3 kPoint;

void link_entity(Edict* edict) noexcept {
  if (runtime->index_of(edict, "linkentity") >= 0) runtime->world().link(*edict);
}

void unlink_entity(Edict* edict) noexcept {
  if (runtime->index_of(edict, "unlinkentity") >= 0) runtime->world().unlink(*edict);
}

void set_model(Edict* edict, const char* name) noexcept {
  if (runtime->index_of(edict, "setmodel") < 0) return;
  if (name == nullptr || name[0] != '*') {
    edict->s.modelindex[0] = asset_index(kCsModels, name);
    return;
  }
  const long number = std::strtol(name + 1, nullptr, 10);
  if (number < 1 || number >= runtime->map().model_count()) {
    edict->s.modelindex[0] = 0;
    return runtime->effects.warn(fmt::format("the mod asked for the model {}, which the map lacks", name));
  }
  const Map::Model& model = runtime->map().model(static_cast<int>(number));
  edict->s.modelindex[0] = asset_index(kCsModels, name);
  edict->mins = model.mins;
  edict->maxs = model.maxs;
  runtime->world().link(*edict);
}

Trace trace(const Vec3* start, const Vec3* mins, const Vec3* maxs, const Vec3* end, Edict* skip,
            int mask) noexcept {
  if (skip != nullptr && runtime->index_of(skip, "trace") < 0) skip = nullptr;
  return runtime->world().trace(*start, mins != nullptr ? *mins : kPoint, maxs != nullptr ? *maxs : kPoint,
                                *end, skip, mask);
}

int box_edicts(const Vec3* mins, const Vec3* maxs, Edict** found, int capacity, AreaType type) noexcept {
  return runtime->world().box_edicts(*mins, *maxs, std::span(found, std::max(capacity, 0)), type);
}

void set_area_portal_state(int portal, int open) noexcept {
  if (runtime->rehearsing_after) return;
  if (runtime->world().portals().set(portal, open != 0))
    return runtime->effects.area_portal(portal, open != 0);
  runtime->effects.warn(fmt::format("the mod set area portal {}, which the map lacks", portal));
}

}  // namespace

void add_world(GameImport& table) {
  table.linkentity = link_entity;
  table.unlinkentity = unlink_entity;
  table.setmodel = set_model;
  table.trace = trace_for_mod(trace, runtime->cvars);
  table.pointcontents = [](const Vec3* point) noexcept { return runtime->world().point_contents(*point); };
  table.box_edicts = box_edicts;
  table.in_pvs = [](const Vec3* a, const Vec3* b) noexcept -> int { return runtime->world().in_pvs(*a, *b); };
  table.in_phs = [](const Vec3* a, const Vec3* b) noexcept -> int { return runtime->world().in_phs(*a, *b); };
  table.set_area_portal_state = set_area_portal_state;
  table.areas_connected = [](int a, int b) noexcept -> int {
    return runtime->world().portals().connected(a, b);
  };
  table.pmove = [](Pmove* move) noexcept {
    std::optional<World::Steady> steady;
    if (runtime->has_world()) steady.emplace(runtime->world());
    move_mods_player(*move, runtime->move_rules);
  };
}

}  // namespace bulkhead::imports
