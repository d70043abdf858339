// What one client is shown of one game frame, as its difference from a frame that it has acknowledged:
//
//   kFrame           4 bytes number, 4 the base's number or -1, 1 frames withheld, 1 count, the area bits
//   kPlayerInfo      a player delta
//   kPacketEntities  entity deltas by rising number, 2 zero bytes
//
// A short frame has only the first opcode, with 3 extra bits on top. Then come 27 bits of number and 5 of the
// base's age or 31, 4 bits of frames withheld and 4 more extra bits, and the rest as before. In protocol 36
// the last extra bit says that the slot of the player who is viewed follows the player delta.
//
// An entity that the base has and the list does not mention is unchanged. One that the base lacks is a delta
// from its baseline.
#pragma once

#include <functional>
#include <vector>

#include "shared/protocol/entity_delta.h"
#include "shared/protocol/player_delta.h"
#include "shared/protocol/shedding.h"

namespace bulkhead {

inline constexpr int kFrameBackup = 16;  // How many frames a client keeps.

using Baselines = std::array<WireEntity, kMaxEdicts>;
inline constexpr Baselines kNoBaselines{};

struct FrameHead {
  std::int32_t number = -1;
  std::uint8_t withheld = 0;  // Frames before this one that the rate limit held back.
  std::uint8_t area_bytes = 0;
  std::array<std::uint8_t, 32> area_bits{};
  WirePlayer player;
  std::int16_t viewed_slot = 0;  // Where the dialect tells it.
};

struct Frame : FrameHead {
  std::vector<WireEntity> entities;  // By rising number.
};

struct FrameContext {
  const Baselines& baselines;
  int max_clients;
  Dialect dialect{};
};

// `base` is null for a full frame.
void write_frame(Writer& out, const Frame* base, const Frame& frame, const FrameContext& context);

// Its parts: all that comes before the entities; an entity, where either pointer is null if only the other
// frame has it; and the end.
void write_frame_head(Writer& out, const FrameHead* base, const FrameHead& frame, const Dialect& dialect);
void write_entity_change(Writer& out, const WireEntity* old, const WireEntity* entity,
                         const FrameContext& context);
inline void write_frame_end(Writer& out) { out.word(0); }
inline constexpr std::size_t kFrameEndBytes = 2;

// As write_frame(), within `room` bytes and the dialect's most entities. If the entities do not all fit,
// those with the highest `remoteness` are taken out of the frame. The room must be enough for a frame that
// only removes entities.
void write_frame_within(std::size_t room, const std::function<float(const WireEntity&)>& remoteness,
                        Writer& out, const Frame* base, Frame& frame, const FrameContext& context);

// Whether a message that starts with that byte is a frame.
bool starts_frame(int first_byte, const Dialect& dialect);

// `earlier` gives a frame by its number, or null if it is gone, which rejects this
// one.
Frame read_frame(Reader& in, const std::function<const Frame*(int)>& earlier, const Baselines& baselines,
                 const Dialect& dialect = {});

}  // namespace bulkhead
