#include "shared/protocol/entity_delta.h"

#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

constexpr std::uint32_t bit(int place) { return 1U << place; }

constexpr std::uint32_t kOrigin[3] = {bit(0), bit(1), bit(9)};
constexpr std::uint32_t kAngle[3] = {bit(10), bit(2), bit(3)};
constexpr std::uint32_t kModel[4] = {bit(11), bit(20), bit(21), bit(22)};
constexpr std::uint32_t kEvent = bit(5), kRemove = bit(6), kWideNumber = bit(8);
constexpr std::uint32_t kOldOrigin = bit(24), kSound = bit(26), kSolid = bit(27);

// A field that goes in one byte, in two, or, with both bits set, in four.
struct Widths {
  std::uint32_t one, two;

  // Clients read two bytes as a signed number, so those serve only up to 0x7fff.
  std::uint32_t bits_for(std::uint32_t value) const {
    return value < 0x100 ? one : value < 0x8000 ? two : one | two;
  }
};

constexpr Widths kFrame = {bit(4), bit(17)};  // Never four.
constexpr Widths kSkin = {bit(16), bit(25)};
constexpr Widths kEffects = {bit(14), bit(19)};
constexpr Widths kRenderfx = {bit(12), bit(18)};

template <typename Io, typename T>
void wide_field(Io io, std::uint32_t bits, Widths widths, T& value) {
  const std::uint32_t set = bits & (widths.one | widths.two);
  if (set == widths.one) {
    io.template field<std::uint8_t>(value);
  } else if (set == widths.two) {
    io.template field<std::uint16_t>(value);
  } else if (set != 0) {
    io.field(value);
  }
}

template <typename Io, typename Entity>
void fields(Io io, std::uint32_t bits, Entity& entity) {
  const auto field = [&](std::uint32_t flag, auto& value) {
    if ((bits & flag) != 0) io.field(value);
  };
  for (int i = 0; i < 4; i++) field(kModel[i], entity.models[i]);
  wide_field(io, bits, kFrame, entity.frame);
  wide_field(io, bits, kSkin, entity.skin);
  wide_field(io, bits, kEffects, entity.effects);
  wide_field(io, bits, kRenderfx, entity.renderfx);
  for (int i = 0; i < 3; i++) field(kOrigin[i], entity.origin[i]);
  for (int i = 0; i < 3; i++) field(kAngle[i], entity.angles[i]);
  field(kOldOrigin, entity.old_origin);
  field(kSound, entity.sound);
  field(kEvent, entity.event);
  field(kSolid, entity.solid);
}

std::uint32_t changes(const WireEntity& from, const WireEntity& to) {
  std::uint32_t bits = 0;
  for (int i = 0; i < 3; i++) {
    bits |= to.origin[i] != from.origin[i] ? kOrigin[i] : 0;
    bits |= to.angles[i] != from.angles[i] ? kAngle[i] : 0;
  }
  for (int i = 0; i < 4; i++) bits |= to.models[i] != from.models[i] ? kModel[i] : 0;
  if (to.frame != from.frame) bits |= to.frame < 0x100 ? kFrame.one : kFrame.two;
  if (to.skin != from.skin) bits |= kSkin.bits_for(to.skin);
  if (to.effects != from.effects) bits |= kEffects.bits_for(to.effects);
  if (to.renderfx != from.renderfx) bits |= kRenderfx.bits_for(to.renderfx);
  if (to.sound != from.sound) bits |= kSound;
  if (to.solid != from.solid) bits |= kSolid;
  if (to.event != 0) bits |= kEvent;  // An event lasts for one frame.
  return bits;
}

void write_header(Writer& out, std::uint32_t bits, std::uint16_t number) {
  const bool wide = number >= 0x100;
  if (wide) bits |= kWideNumber;
  for (; bits >= 0x100; bits >>= 8) out.byte(static_cast<int>((bits & 0xff) | 0x80));
  out.byte(static_cast<int>(bits));
  wide ? out.word(number) : out.byte(number);
}

}  // namespace

WireEntity pack_entity(EntityId id, const EntityState& state) {
  WireEntity entity;
  entity.number = number(id);
  entity.origin = pack_position(state.origin);
  entity.old_origin = pack_position(state.old_origin);
  for (int i = 0; i < 3; i++) entity.angles[i] = pack_angle(state.angles[i]);
  for (int i = 0; i < 4; i++) entity.models[i] = pack_asset(state.modelindex[i]);
  entity.frame = state.frame;
  entity.skin = state.skinnum;
  entity.effects = state.effects;
  entity.renderfx = state.renderfx;
  entity.solid = state.solid;
  entity.sound = pack_asset(state.sound);
  entity.event = state.event;
  return entity;
}

void write_entity_delta(Writer& out, const WireEntity& from, const WireEntity& to, DeltaKind kind) {
  std::uint32_t bits = changes(from, to);
  const bool beam = (to.renderfx & kRenderBeam) != 0;  // Its old origin is its other end.
  if (beam || kind == DeltaKind::kNew || (kind == DeltaKind::kPlayer && to.old_origin != from.origin)) {
    bits |= kOldOrigin;
  }
  if (bits == 0) return;
  write_header(out, bits, to.number);
  fields(Encoding{out}, bits, to);
}

void write_entity_removal(Writer& out, std::uint16_t number) { write_header(out, kRemove, number); }

bool EntityHeader::removes() const { return (bits & kRemove) != 0; }

EntityHeader read_entity_header(Reader& in) {
  std::uint32_t bits = in.byte();
  for (int shift = 8; shift < 32 && (bits & bit(shift - 1)) != 0; shift += 8) {
    bits |= static_cast<std::uint32_t>(in.byte()) << shift;
  }
  const int number = (bits & kWideNumber) != 0 ? in.word() : in.byte();
  if (number >= kMaxEdicts) in.reject();
  return {bits, static_cast<std::uint16_t>(in.ok() ? number : 0)};
}

WireEntity read_entity_delta(Reader& in, EntityHeader header, const WireEntity& from) {
  WireEntity entity = from;
  entity.number = header.number;
  entity.old_origin = from.origin;
  entity.event = 0;
  fields(Decoding{in}, header.bits, entity);
  return entity;
}

}  // namespace bulkhead
