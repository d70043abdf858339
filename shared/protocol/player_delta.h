// A player's view as its difference from an earlier one:
//
//   2 bytes  bits that say which groups of fields follow
//   the groups, in a fixed order
//   4 bytes  bits that say which stats follow
//   the stats, 2 bytes each
//
// Short frames split some groups, and leave the stats out if none has changed. The bits for that go in the
// frame's head.
#pragma once

#include "shared/protocol/dialect.h"

namespace bulkhead {

// A player state as precisely as the protocol can tell it.
struct WirePlayer {
  using Quarters = std::array<std::int8_t, 3>;  // Of a unit or a degree.

  struct Gun {
    std::uint8_t frame = 0;
    Quarters offset{}, angles{};

    bool operator==(const Gun&) const = default;
  };

  Shorts3 origin{}, velocity{}, delta_angles{}, view_angles{};
  std::int16_t gravity = 0;
  std::uint8_t move_type = 0, move_time = 0, move_flags = 0;
  Quarters view_offset{}, kick_angles{};
  std::uint8_t gun_model = 0;
  Gun gun;
  std::array<std::uint8_t, 4> blend{};
  std::uint8_t fov = 0, rdflags = 0;
  std::array<std::int16_t, kMaxStats> stats{};

  bool operator==(const WirePlayer&) const = default;
};

// Takes any bit pattern.
WirePlayer pack_player(const PlayerState& state);

struct PlayerChanges {
  static constexpr int kExtraBits = 6;

  static PlayerChanges between(const WirePlayer& from, const WirePlayer& to, const Dialect& dialect);
  int extra() const { return static_cast<int>(groups >> 16); }

  std::uint32_t groups = 0, stats = 0;
};

void write_player_delta(Writer& out, const PlayerChanges& changes, const WirePlayer& to,
                        const Dialect& dialect);
WirePlayer read_player_delta(Reader& in, const WirePlayer& from, int extra, const Dialect& dialect);

}  // namespace bulkhead
