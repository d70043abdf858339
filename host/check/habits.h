#pragma once

#include <random>
#include <string>
#include <vector>

#include "host/client/session/level_state.h"

namespace bulkhead {

// What a synthetic player does in a level. It follows from the seed and from what the player is shown.
class Habits {
 public:
  struct Turn {
    UserCmd move;         // Without its duration.
    std::string command;  // For the player's console, or empty.
  };

  Habits(int seed, int player);

  // Once for each frame.
  Turn take_turn(const LevelState& level);

  // Whether the mod has it in the game, alive or dead, and not watching or at a menu.
  static bool takes_part(const LevelState& level);

 private:
  // From 0 to below `sides`.
  int roll(std::size_t sides) { return static_cast<int>(dice_() % sides); }
  UserCmd next_move(const LevelState& level);
  std::string try_to_join(const LevelState& level);
  std::string next_pastime();

  std::mt19937 dice_;
  int player_;
  int turns_ = 0;
  UserCmd course_{};  // Kept for a second at a time.
  bool hunts_ = false;
  std::vector<std::string_view> pastimes_left_;
};

}  // namespace bulkhead
