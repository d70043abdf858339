#pragma once

#include <map>
#include <optional>
#include <string>

#include "shared/protocol/configstrings.h"
#include "shared/protocol/extension_messages.h"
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

// What is meant for the client module.
struct CustomState {
  struct Entity {
    std::uint8_t life = 0, revision = 0;
    Bytes data;
    double time = 0;           // Of the frame that brought it.
    std::uint64_t serial = 0;  // Rises with each new version of any entity.
  };

  std::string program;  // Its checksum. Empty if the level has no QuakeC.
  std::map<EntityId, Entity> entities;
  std::array<std::uint32_t, kCustomValues> values{};
  std::uint64_t serials = 0;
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
  float time_scale = 1;
  CustomState custom;

  bool has_frame() const { return frame.number >= 0; }
};

// The player's moves that the newest frame does not show yet. A level's moves are numbered from 1.
struct PendingMoves {
  std::uint32_t settled = 0;  // The number of the one before them.
  std::vector<UserCmd> moves;
};

// The instant that is drawn, which lies between the last two frames.
struct Moment {
  double time = 0;  // In seconds of game time.
  float share = 1;  // From 0 at the frame before to 1 at the newest.
  // Where prediction and the mouse have put the player, if they count. Neither has the view's offset or kick.
  std::optional<Vec3> origin, angles;
};

}  // namespace bulkhead
