#include "shared/protocol/move_batches.h"

#include <utility>

#include "shared/protocol/bits.h"

namespace bulkhead {
namespace {

constexpr int kCountBits = 5, kSpeedBits = 10;
constexpr int kLowButtons = 3, kAnyButton = 128;
// The bits of a delta. The three angles have the first, and the three speeds the next.
constexpr int kSpeedsShift = 3, kButtonsChanged = 64, kTimeChanged = 128;
constexpr std::int16_t UserCmd::*kSpeeds[] = {&UserCmd::forward, &UserCmd::side, &UserCmd::up};

// Pitch and yaw may go as a turn of one byte.
constexpr bool can_be_turn(int axis) { return axis < 2; }

void read_batched_move(BitUnpacker& in, UserCmd& move) {
  const int changed = in.get(1) != 0 ? in.get(8) : 0;
  for (int i = 0; i < 3; i++) {
    if ((changed >> i & 1) == 0) continue;
    const bool is_turn = can_be_turn(i) && in.get(1) != 0;
    move.angles[i] = static_cast<std::int16_t>(is_turn ? move.angles[i] + in.get_signed(8) : in.get(16));
  }
  for (int i = 0; i < 3; i++) {
    if ((changed >> (kSpeedsShift + i) & 1) != 0) move.*kSpeeds[i] = in.get_signed(kSpeedBits);
  }
  if ((changed & kButtonsChanged) != 0) {
    const int buttons = in.get(3);
    move.buttons = (buttons & kLowButtons) | (buttons > kLowButtons ? kAnyButton : 0);
  }
  if ((changed & kTimeChanged) != 0) move.msec = in.get(8);
}

void write_batched_move(BitWriter& out, const UserCmd& before, const UserCmd& move) {
  int changed =
      (move.buttons != before.buttons ? kButtonsChanged : 0) | (move.msec != before.msec ? kTimeChanged : 0);
  for (int i = 0; i < 3; i++) {
    changed |= move.angles[i] != before.angles[i] ? 1 << i : 0;
    changed |= move.*kSpeeds[i] != before.*kSpeeds[i] ? 1 << (kSpeedsShift + i) : 0;
  }
  out.put(changed != 0 ? 1 : 0, 1);
  if (changed != 0) out.put(changed, 8);
  for (int i = 0; i < 3; i++) {
    if ((changed >> i & 1) == 0) continue;
    const int turn = move.angles[i] - before.angles[i];
    const bool is_turn = can_be_turn(i) && std::in_range<std::int8_t>(turn);
    if (can_be_turn(i)) out.put(is_turn ? 1 : 0, 1);
    is_turn ? out.put(turn, 8) : out.put(move.angles[i], 16);
  }
  for (int i = 0; i < 3; i++) {
    if ((changed >> (kSpeedsShift + i) & 1) != 0) out.put(move.*kSpeeds[i], kSpeedBits);
  }
  if ((changed & kButtonsChanged) != 0)
    out.put((move.buttons & kLowButtons) | (move.buttons & kAnyButton) >> 5, 3);
  if ((changed & kTimeChanged) != 0) out.put(move.msec, 8);
}

}  // namespace

bool fits_in_batch(const UserCmd& move) {
  const auto fits = [&](auto speed) { return std::abs(move.*speed) < 1 << (kSpeedBits - 1); };
  return move.impulse == 0 && (move.buttons & ~(kLowButtons | kAnyButton)) == 0 &&
         std::ranges::all_of(kSpeeds, fits);
}

void read_batches(Reader& in, MoveBatches& batches) {
  UserCmd latest{};
  latest.lightlevel = in.byte();
  BitUnpacker bits(in);
  batches.moves.reserve(2 * static_cast<std::size_t>(batches.count));
  for (std::uint8_t& size : std::span(batches.sizes).first(batches.count)) {
    size = bits.get(kCountBits);
    for (int i = 0; i < size; i++) {
      read_batched_move(bits, latest);
      batches.moves.push_back(latest);
    }
  }
}

void write_batches(Writer& out, const MoveBatches& batches) {
  out.byte(batches.moves.empty() ? 0 : batches.moves.back().lightlevel);
  BitWriter bits(out);
  UserCmd before{};
  auto move = batches.moves.begin();
  for (const int size : std::span(batches.sizes).first(batches.count)) {
    bits.put(size, kCountBits);
    for (int i = 0; i < size; i++, before = *move++) write_batched_move(bits, before, *move);
  }
  bits.finish();
}

}  // namespace bulkhead
