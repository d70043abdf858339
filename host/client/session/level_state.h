#pragma once

#include <optional>
#include <string>

#include "shared/protocol/configstrings.h"
#include "shared/protocol/frame.h"

namespace bulkhead {

// When frames are. A key frame begins each tenth of a second; animations advance only in those.
struct FrameTiming {
  int divisor = 1;   // Frames in a tenth of a second.
  double epoch = 0;  // Keeps time running on when that changes.

  double seconds() const { return kFrameSeconds / divisor; }
  double time_of(double frame) const { return epoch + frame * seconds(); }
  bool is_key(std::int32_t frame) const { return frame % divisor == 0; }
};

// What a server or a demo has told of the level so far. Only its shape is checked: a stat, a frame of
// animation or a name may be anything.
struct LevelState {
  std::int32_t id = 0;
  std::string game, title;
  int slot = -1;  // The player's, below kMaxClients; -1 for none.
  MoveStyle move_style;
  FrameTiming timing;
  Configstrings configstrings;
  Baselines baselines{};

  Frame frame;                 // The newest. Its number is -1 until one has come.
  WirePlayer previous_player;  // Of the frame before; the same as the newest's if that was lost.
  WirePlayer key_player, previous_key_player;  // Likewise for key frames, where not all frames are.
  std::string layout;
  std::array<std::int16_t, kMaxAssets> inventory{};

  bool has_frame() const { return frame.number >= 0; }
};

// The instant that is drawn, which lies between the last two frames.
struct Moment {
  double time = 0;  // In seconds of game time.
  float share = 1;  // From 0 at the frame before to 1 at the newest.
  // Where prediction and the mouse have put the player, if they count. Neither has the view's offset or kick.
  std::optional<Vec3> origin, angles;
};

}  // namespace bulkhead
