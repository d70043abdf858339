#pragma once

#include <deque>

#include "host/client/session/level_state.h"
#include "shared/prediction/known_world.h"

namespace bulkhead {

// Where the player is by now: the newest frame, and then every move that the server had not yet run.
//
// Where a frame shows that it was wrong, the view slides to the right place over the next frame. Stairs are
// smoothed in the same way.
class Predictor {
 public:
  // Both must outlive it.
  Predictor(const Map& map, const LevelState& level) : level_(level), world_(map) {}

  void move_sent(std::uint32_t packet, const UserCmd& move);
  // The level's frame shows the moves up to that of `packet`. Returns by how far they had been mispredicted,
  // in eighths of a unit; 0 also for a teleport, and where nothing was predicted.
  int frame_arrived(std::uint32_t packet);
  // The server has thrown those moves away.
  void forget_moves(std::uint32_t packet);

  // `unsent` is the move so far, and `seconds` the game time since the last call. None where the mod has
  // turned prediction off.
  std::optional<Vec3> origin(const UserCmd& unsent, float seconds);

  // Those that the frame does not show, and then `unsent`.
  PendingMoves pending(const UserCmd& unsent) const;

 private:
  struct Sent {
    std::uint32_t packet;
    UserCmd move;
    Shorts3 leads_to;
  };

  // An offset of the view, which shrinks evenly to nothing.
  struct Slide {
    Vec3 offset;
    float seconds_left = 0;

    void add(const Vec3& more);
    void advance(float seconds);
  };

  bool is_allowed() const;
  void predict_afresh();
  PmoveState after(const PmoveState& state, const UserCmd& move) {
    return world_.after(state, move, level_.move_style).s;
  }
  void notice_stair(const PmoveState& shown);

  const LevelState& level_;
  KnownWorld world_;
  std::deque<Sent> sent_;
  std::uint32_t settled_ = 0;        // How many came before those.
  std::optional<PmoveState> state_;  // After all of those.
  std::optional<PmoveState> shown_;
  Slide error_, stair_;
};

}  // namespace bulkhead
