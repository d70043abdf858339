#pragma once

#include <cstdint>

namespace bulkhead {

// How a player's movement departs from id's. A client of a later protocol predicts by these, so the server
// must move it by the same. The numbers are in journals.
struct MoveStyle {
  enum Trait : std::uint8_t {
    kQuickFlight = 1,     // A spectator's time runs twice as fast.
    kGliding = 2,         // A spectator has less friction, and does not stop dead.
    kNoLandingPause = 4,  // A jump may follow a hard landing at once.
    kNoPaddling = 8,      // Under water, the jump key is only a wish to go up.
    kQuakeWorld = 16,     // That game's speeds and frictions.
  };

  std::uint8_t bits = 0;

  constexpr bool has(Trait trait) const { return (bits & trait) != 0; }
  constexpr MoveStyle with(Trait trait, bool wanted = true) const {
    return {static_cast<std::uint8_t>(bits | (wanted ? trait : 0))};
  }
  bool operator==(const MoveStyle&) const = default;
};

}  // namespace bulkhead
