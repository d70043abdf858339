// The game API's plain data: what a mod fills in and a client is sent. Nothing here holds a pointer, so the
// layouts are the same for 32-bit and 64-bit mods.
#pragma once

#include <array>
#include <cstdint>

#include "shared/math/vec3.h"

namespace bulkhead {

inline constexpr int kMaxClients = 256;
inline constexpr int kMaxEdicts = 1024;  // As many as protocol 34 can name.
inline constexpr int kMaxStats = 32;
inline constexpr int kStatFrags = 14;

// An edict's place in the array. The world is 0, and client slot N is edict N + 1.
enum class EntityId : std::uint16_t {};
enum class ClientSlot : std::uint8_t {};

constexpr int number(EntityId id) { return static_cast<int>(id); }
constexpr int number(ClientSlot slot) { return static_cast<int>(slot); }
constexpr EntityId entity_of(ClientSlot slot) { return static_cast<EntityId>(number(slot) + 1); }

using Shorts3 = std::array<std::int16_t, 3>;

constexpr Vec3 from_eighths(const Shorts3& eighths) {
  return {eighths[0] * 0.125f, eighths[1] * 0.125f, eighths[2] * 0.125f};
}

inline constexpr int kRenderBeam = 128;

struct EntityState {
  std::int32_t number;
  Vec3 origin, angles, old_origin;
  std::array<std::int32_t, 4> modelindex;
  std::int32_t frame, skinnum;
  std::uint32_t effects;
  std::int32_t renderfx, solid, sound, event;
};

enum class PmoveType : std::int32_t { kNormal, kSpectator, kDead, kGib, kFreeze };

inline constexpr std::uint8_t kPmoveNoPrediction = 64;  // In PmoveState::flags.

struct PmoveState {
  PmoveType type;
  Shorts3 origin, velocity;  // In eighths of a unit.
  std::uint8_t flags, time;  // The time is in steps of 8 ms.
  std::int16_t gravity;
  Shorts3 delta_angles;
};

struct UserCmd {
  std::uint8_t msec, buttons;
  Shorts3 angles;  // In 65536ths of a turn.
  std::int16_t forward, side, up;
  std::uint8_t impulse, lightlevel;

  bool operator==(const UserCmd&) const = default;
};

struct PlayerState {
  PmoveState pmove;
  Vec3 viewangles, viewoffset, kick_angles, gunangles, gunoffset;
  std::int32_t gunindex, gunframe;
  std::array<float, 4> blend;
  float fov;
  std::int32_t rdflags;
  std::array<std::int16_t, kMaxStats> stats;
};

// An entity's `solid` if it collides as its inline model. Any other value but 0 is a box.
inline constexpr std::int32_t kSolidInlineModel = 31;

inline constexpr int kMaxEntityClusters = 16;

// Where linking found an entity, for deciding who can see it.
struct Placement {
  std::int32_t num_clusters;  // -1 if there are too many; the entity is then somewhere under `headnode`.
  std::array<std::int32_t, kMaxEntityClusters> clusternums;
  std::int32_t headnode, areanum, areanum2;
};

static_assert(sizeof(EntityState) == 84 && sizeof(UserCmd) == 16 && sizeof(PlayerState) == 184);

}  // namespace bulkhead
