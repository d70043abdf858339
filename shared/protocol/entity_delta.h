// An entity as its difference from an earlier state:
//
//   1 to 4 bytes  bits that say which fields follow; the top bit of each byte says that another comes
//   1 or 2 bytes  the entity's number
//   the fields, in a fixed order
#pragma once

#include "shared/protocol/dialect.h"

namespace bulkhead {

// An entity as precisely as protocol 34 can tell it.
struct WireEntity {
  std::uint32_t skin = 0, effects = 0, renderfx = 0;
  std::uint16_t number = 0, frame = 0, solid = 0;
  Shorts3 origin{}, old_origin{};
  std::array<std::uint8_t, 4> models{};
  std::array<std::uint8_t, 3> angles{};
  std::uint8_t sound = 0, event = 0;

  bool operator==(const WireEntity&) const = default;
};

// Takes any bit pattern. A model or sound that the protocol cannot name becomes none.
WireEntity pack_entity(EntityId id, const EntityState& state);

// Unless it is told otherwise, a client takes an entity's last origin for its old origin. A beam's is its
// other end, and stays.
enum class DeltaKind {
  kOrdinary,  // Nothing is written if nothing has changed.
  kPlayer,    // The same, but the old origin is the mod's.
  kNew,       // As a player, but always written.
};

void write_entity_delta(Writer& out, const WireEntity& from, const WireEntity& to, DeltaKind kind,
                        EntityCoding coding = EntityCoding::kOriginal);
void write_entity_removal(Writer& out, std::uint16_t number);
constexpr int removal_bytes(unsigned number) { return number < 0x100 ? 2 : 4; }

struct EntityHeader {
  std::uint32_t bits;
  std::uint16_t number;  // 0 ends a frame's list.

  bool removes() const;
};

EntityHeader read_entity_header(Reader& in);
// With no bits in the header, this gives what an entity becomes in a frame that does not mention it.
WireEntity read_entity_delta(Reader& in, EntityHeader header, const WireEntity& from,
                             EntityCoding coding = EntityCoding::kOriginal);

}  // namespace bulkhead
