// Protocol 36's moves: all that were made since the last packet, after those of up to three packets before.
//
//   1 byte   the light level of them all
//   for each packet, 5 bits of a count, and that many moves as deltas from the one before
#pragma once

#include <vector>

#include "shared/protocol/wire.h"

namespace bulkhead {

struct MoveBatches {
  static constexpr int kMost = 4;

  std::int32_t last_frame = -1;
  std::vector<UserCmd> moves{};             // The newest is last.
  std::array<std::uint8_t, kMost> sizes{};  // How many of them each packet had, up to 31.
  int count = 1;

  // The oldest first; only `count` of them mean anything.
  std::array<std::span<const UserCmd>, kMost> by_packet() const {
    std::array<std::span<const UserCmd>, kMost> batches;
    for (int i = 0, first = 0; i < count; first += sizes[i++])
      batches[i] = std::span(moves).subspan(first, sizes[i]);
    return batches;
  }
};

// A batch has no room for an impulse, for speeds past 511, or for other buttons than attack, use and any.
bool fits_in_batch(const UserCmd& move);

// The count and the last frame are not their part of the message.
void read_batches(Reader& in, MoveBatches& batches);
void write_batches(Writer& out, const MoveBatches& batches);

}  // namespace bulkhead
