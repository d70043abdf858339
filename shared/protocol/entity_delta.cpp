#include "shared/protocol/entity_delta.h"

#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

constexpr std::uint32_t bit(int place) { return 1U << place; }

constexpr std::uint32_t kOrigin[3] = {bit(0), bit(1), bit(9)};
constexpr std::uint32_t kAngle[3] = {bit(10), bit(2), bit(3)};
constexpr std::uint32_t kModel[4] = {bit(11), bit(20), bit(21), bit(22)};
constexpr std::uint32_t kEvent = bit(5), kRemove = bit(6), kWideNumber = bit(8), kWideAngles = bit(13);
constexpr std::uint32_t kOldOrigin = bit(24), kSound = bit(26), kSolid = bit(27);

// A field that goes in one byte, in two, or, with both bits set, in four.
struct Widths {
  std::uint32_t one, two;

  // Older clients read two bytes as a signed number.
  std::uint32_t bits_for(std::uint32_t value, EntityCoding coding) const {
    return value < 0x100 ? one : value < (coding == EntityCoding::kLean ? 0x10000 : 0x8000) ? two : one | two;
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

// A box's reach, depth and height: in 5, 5 and 6 bits of 8 units, or in 8, 8 and 16 bits of one.
constexpr int kHeightShift = 32, kWideHeightShift = 32768;

void wide_solid(Encoding io, std::uint32_t solid) {
  const bool is_box = solid != 0 && solid != kSolidInlineModel;
  const std::uint32_t height = 8 * (solid >> 10) - kHeightShift + kWideHeightShift;
  io.field(is_box ? height << 16 | 8 * (solid >> 5 & 31) << 8 | 8 * (solid & 31) : solid);
}

void wide_solid(Decoding io, std::uint16_t& solid) {
  const auto wide = io.in.get<std::uint32_t>();
  const auto coarse = [](int units, int most) { return units <= 0 ? 0 : std::clamp(units / 8, 1, most); };
  const int height = static_cast<int>(wide >> 16) - kWideHeightShift + kHeightShift;
  solid = wide == 0 || wide == kSolidInlineModel
              ? wide
              : coarse(height, 63) << 10 | coarse(static_cast<std::uint8_t>(wide >> 8), 31) << 5 |
                    coarse(static_cast<std::uint8_t>(wide), 31);
}

template <typename Io, typename Entity>
void fields(Io io, std::uint32_t bits, Entity& entity, EntityCoding coding) {
  const bool is_wide = coding != EntityCoding::kOriginal;
  const auto field = [&](std::uint32_t flag, auto& value) {
    if ((bits & flag) != 0) io.field(value);
  };
  for (int i = 0; i < 4; i++) field(kModel[i], entity.models[i]);
  wide_field(io, bits, kFrame, entity.frame);
  wide_field(io, bits, kSkin, entity.skin);
  wide_field(io, bits, kEffects, entity.effects);
  wide_field(io, bits, kRenderfx, entity.renderfx);
  for (int i = 0; i < 3; i++) field(kOrigin[i], entity.origin[i]);
  for (int i = 0; i < 3; i++) {
    if (std::uint8_t fraction = 0; is_wide && (bits & kWideAngles) != 0) field(kAngle[i], fraction);
    field(kAngle[i], entity.angles[i]);
  }
  field(kOldOrigin, entity.old_origin);
  field(kSound, entity.sound);
  field(kEvent, entity.event);
  if ((bits & kSolid) != 0) is_wide ? wide_solid(io, entity.solid) : io.field(entity.solid);
}

std::uint32_t changes(const WireEntity& from, const WireEntity& to, EntityCoding coding) {
  std::uint32_t bits = 0;
  for (int i = 0; i < 3; i++) {
    bits |= to.origin[i] != from.origin[i] ? kOrigin[i] : 0;
    bits |= to.angles[i] != from.angles[i] ? kAngle[i] : 0;
  }
  for (int i = 0; i < 4; i++) bits |= to.models[i] != from.models[i] ? kModel[i] : 0;
  if (to.frame != from.frame) bits |= to.frame < 0x100 ? kFrame.one : kFrame.two;
  if (to.skin != from.skin) bits |= kSkin.bits_for(to.skin, coding);
  if (to.effects != from.effects) bits |= kEffects.bits_for(to.effects, coding);
  if (to.renderfx != from.renderfx) bits |= kRenderfx.bits_for(to.renderfx, coding);
  if (to.sound != from.sound) bits |= kSound;
  if (to.solid != from.solid) bits |= kSolid;
  if (to.event != 0) bits |= kEvent;  // An event lasts for one frame.
  return bits;
}

bool is_beam(const WireEntity& entity) { return (entity.renderfx & kRenderBeam) != 0; }

bool needs_old_origin(const WireEntity& from, const WireEntity& to, DeltaKind kind, EntityCoding coding) {
  const bool is_lean = coding == EntityCoding::kLean;
  if (is_beam(to)) return !is_lean || !is_beam(from) || to.old_origin != from.old_origin;
  return (kind == DeltaKind::kNew && !is_lean) ||
         (kind != DeltaKind::kOrdinary && to.old_origin != from.origin);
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

void write_entity_delta(Writer& out, const WireEntity& from, const WireEntity& to, DeltaKind kind,
                        EntityCoding coding) {
  const std::uint32_t bits =
      changes(from, to, coding) | (needs_old_origin(from, to, kind, coding) ? kOldOrigin : 0);
  if (bits == 0 && kind != DeltaKind::kNew) return;
  write_header(out, bits, to.number);
  fields(Encoding{out}, bits, to, coding);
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

WireEntity read_entity_delta(Reader& in, EntityHeader header, const WireEntity& from, EntityCoding coding) {
  WireEntity entity = from;
  entity.number = header.number;
  entity.event = 0;
  fields(Decoding{in}, header.bits, entity, coding);
  if ((header.bits & kOldOrigin) == 0 && !is_beam(entity)) entity.old_origin = from.origin;
  return entity;
}

}  // namespace bulkhead
