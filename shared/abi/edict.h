// The part of an edict and of a client that the engine sees. A mod appends its own fields to each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shared/abi/state.h"

namespace bulkhead {

enum class Solid : std::int32_t { kNot, kTrigger, kBox, kBsp };

inline constexpr int kSvfNoClient = 1;
inline constexpr int kSvfDeadMonster = 2;
inline constexpr int kSvfMonster = 4;

// Clients are sent only the first kMaxEdicts, but a mod may keep more for its own use.
inline constexpr int kMostEdicts = 8192;

struct GameClient {
  PlayerState ps;
  std::int32_t ping;
  std::int32_t client_num;  // Exists only in mods that declare Feature::kClientNum.
};

struct Edict {
  EntityState s;
  GameClient* client;
  std::int32_t inuse, linkcount;
  void* area_prev;  // Mods test one or the other: both are non-null exactly while it is in an area list.
  void* area_next;
  Placement placement;
  std::int32_t svflags;
  Vec3 mins, maxs, absmin, absmax, size;
  Solid solid;
  std::int32_t clipmask;
  Edict* owner;
};

static_assert(sizeof(Edict) == (sizeof(void*) == 8 ? 280 : 260));

// The mod's edict array, whose elements are as large as the mod says.
struct EdictArray {
  Edict* first = nullptr;
  std::size_t stride = sizeof(Edict);
  int capacity = 0;

  Edict& operator[](int index) const {
    return *reinterpret_cast<Edict*>(reinterpret_cast<std::byte*>(first) + stride * index);
  }

  // -1 for a pointer that is not to an element.
  int index_of(const Edict* edict) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(edict) - reinterpret_cast<std::uintptr_t>(first);
    if (offset >= stride * capacity) return -1;
    const std::uint32_t index = static_cast<std::uint32_t>(offset) / static_cast<std::uint32_t>(stride);
    return index * stride == offset ? static_cast<int>(index) : -1;
  }

  bool operator==(const EdictArray&) const = default;
};

}  // namespace bulkhead
