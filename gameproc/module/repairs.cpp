#include "gameproc/module/repairs.h"

#include <algorithm>
#include <span>

#include "gameproc/image/segments.h"
#include "ipc/rpc/convert.h"

namespace bulkhead {
namespace {

// Mods zero an edict when they free it, and count on that when they use the slot again. But whoever still
// holds this one may read its class name, so pointers to data other than edicts stay.
void wipe_own_fields(Edict& edict, const EdictArray& edicts) {
  const std::vector<Segment> segments = segments_of(nullptr);
  const auto points_to_data = [&](std::uintptr_t word) {
    const auto is_code = [&](const Segment& segment) {
      return segment.use == Segment::Use::kCode && segment.holds(word);
    };
    return passes_for_pointer(word) && std::ranges::none_of(segments, is_code) && !is_engine_address(word) &&
           word - reinterpret_cast<std::uintptr_t>(edicts.first) >= edicts.stride * edicts.capacity;
  };
  const std::span words(reinterpret_cast<std::uintptr_t*>(&edict + 1),
                        (edicts.stride - sizeof(Edict)) / sizeof(std::uintptr_t));
  for (std::uintptr_t& word : words) word = points_to_data(word) ? word : 0;
}

}  // namespace

void remove_entity(Runtime& runtime, rpc::Input::RemoveEntity::Reader input) {
  const int index = input.getNumber();
  if (index < 1 || index >= runtime.edicts().capacity) return;
  Edict& edict = runtime.edicts()[index];
  runtime.world().unlink(edict);
  if (input.getWipe()) {
    wipe_own_fields(edict, runtime.edicts());
    edict = {};
  }
  edict.s = {};
  edict.s.number = index;
  edict.inuse = 0;
  edict.solid = Solid::kNot;
  if (index <= runtime.max_clients) runtime.connected.erase(static_cast<ClientSlot>(index - 1));
}

void restate(Runtime& runtime, capnp::List<capnp::Text>::Reader cvars) {
  for (int i = 0; i < kMaxConfigstrings; i = runtime.configstrings.after(i)) {
    runtime.effects.configstring(i, runtime.configstrings[i]);
  }
  for (int portal = 0; portal < runtime.map().portal_count(); portal++) {
    runtime.effects.area_portal(portal, runtime.world().portals().is_open(portal));
  }
  for (const capnp::Text::Reader name : cvars) runtime.cvars.restate(from_rpc(name));
}

}  // namespace bulkhead
