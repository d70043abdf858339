#include "shared/movement/snap.h"

#include <array>
#include <cstdint>

#include "shared/math/truncate.h"

namespace bulkhead::movement {
namespace {

using Nudge = std::array<int, 3>;

// Past 4096 units, it wraps around.
Shorts3 to_eighths(const Vec3& v) {
  const auto part = [](float units) { return static_cast<std::int16_t>(truncate_to_int(units * 8)); };
  return {part(v[0]), part(v[1]), part(v[2])};
}

Shorts3 nudged(Shorts3 eighths, const Nudge& by) {
  for (int axis = 0; axis < 3; ++axis) eighths[axis] = static_cast<std::int16_t>(eighths[axis] + by[axis]);
  return eighths;
}

// Takes the position for the state if the player fits there.
bool try_position(Body& body, const Shorts3& eighths) {
  if (body.move.s.type != PmoveType::kSpectator && !body.fits_at(from_eighths(eighths))) return false;
  body.move.s.origin = eighths;
  return true;
}

}  // namespace

void settle(Body& body) {
  constexpr std::array kOffsets = {0, -1, 1};
  const Shorts3 given = body.move.s.origin;
  for (const int z : kOffsets) {
    for (const int y : kOffsets) {
      for (const int x : kOffsets) {
        if (!try_position(body, nudged(given, {x, y, z}))) continue;
        body.origin = from_eighths(body.move.s.origin);
        return;
      }
    }
  }
}

// Truncating can put the player inside a wall, so rounding the other way is tried too, on these axes in turn.
void snap(Body& body) {
  static constexpr std::array<Nudge, 8> kAxes = {
      {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}};
  body.move.s.velocity = to_eighths(body.velocity);

  const Shorts3 truncated = to_eighths(body.origin);
  const Vec3 reached = from_eighths(truncated);
  Nudge outward{};
  for (int axis = 0; axis < 3; ++axis) {
    if (reached[axis] != body.origin[axis]) outward[axis] = body.origin[axis] >= 0 ? 1 : -1;
  }
  for (const Nudge& axes : kAxes) {
    const Nudge by = {axes[0] * outward[0], axes[1] * outward[1], axes[2] * outward[2]};
    if (try_position(body, nudged(truncated, by))) return;
  }
}

}  // namespace bulkhead::movement
