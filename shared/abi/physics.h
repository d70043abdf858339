// What the game API's trace and Pmove take and give.
#pragma once

#include <array>
#include <cstdint>

#include "shared/abi/edict.h"

namespace bulkhead {

struct Plane {
  Vec3 normal;
  float dist;
  std::uint8_t type, signbits, pad[2];
};

struct Surface {
  char name[16];
  std::int32_t flags, value;
};

struct Trace {
  std::int32_t allsolid, startsolid;
  float fraction;
  Vec3 endpos;
  Plane plane;
  Surface* surface;  // Never null. Some mods write through it.
  std::int32_t contents;
  Edict* ent;
};

enum class AreaType : std::int32_t { kSolid = 1, kTriggers };

struct Pmove {
  PmoveState s;
  UserCmd cmd;
  std::int32_t snapinitial, numtouch;
  std::array<Edict*, 32> touchents;
  Vec3 viewangles;
  float viewheight;
  Vec3 mins, maxs;
  Edict* groundentity;
  std::int32_t watertype, waterlevel;
  Trace (*trace)(Vec3* start, Vec3* mins, Vec3* maxs, Vec3* end);
  int (*pointcontents)(Vec3* point);
};

static_assert(sizeof(void*) != 8 || (sizeof(Trace) == 72 && sizeof(Pmove) == 384));

}  // namespace bulkhead
