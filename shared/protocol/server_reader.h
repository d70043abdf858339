// A client's reading of the messages in server_messages.h and of those that mods write. Frames are read by
// frame.h, since they need earlier ones.
#pragma once

#include <variant>

#include "shared/base/result.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/extension_messages.h"
#include "shared/protocol/server_messages.h"
#include "shared/protocol/temp_entity.h"

namespace bulkhead {

// Text and data are views of the packet. Entity numbers and configstring indexes are in range.
namespace svc {

struct Nop {};
struct Disconnect {};
struct Reconnect {};

struct MuzzleFlash {
  static constexpr std::uint8_t kSilenced = 128;  // Added to a player's weapon.

  EntityId entity;
  std::uint8_t weapon;
  bool of_monster;  // `weapon` is then from the monsters' list.
};

struct Layout {
  std::string_view text;
};

struct Inventory {
  std::array<std::int16_t, kMaxAssets> counts;
};

struct Print {
  PrintLevel level;
  std::string_view text;
};

struct CenterPrint {
  std::string_view text;
};

struct StuffText {
  std::string_view text;
};

struct LevelStart {
  std::int32_t level_id;
  std::string_view game;
  int slot;  // -1 for none: `title` then names a cinematic or a picture, or this is a server's demo.
  std::string_view title;
  int revision = 0;
  MoveStyle style{};
};

struct FrameRate {
  int fps;  // A multiple of 10, up to kMostFps.
};

// Raw deflate data that claims to unpack to `size` bytes of messages, kMaxMessage at most.
struct Packed {
  ByteView data;
  std::size_t size;
};

// Many configstrings and baselines in one.
struct GameState {
  std::vector<std::pair<int, std::string_view>> configstrings;
  std::vector<WireEntity> baselines;
};

struct Configstring {
  int index;
  std::string_view text;
};

struct Baseline {
  WireEntity entity;
};

struct Download {
  bool refused;
  int percent;
  ByteView data;
  bool is_packed = false;  // The data is the next part of raw deflate streams.
};

}  // namespace svc

using ServerMessage =
    std::variant<svc::Nop, svc::Disconnect, svc::Reconnect, svc::MuzzleFlash, TempEntity, svc::Layout,
                 svc::Inventory, SoundStart, svc::Print, svc::CenterPrint, svc::StuffText, svc::LevelStart,
                 svc::Configstring, svc::Baseline, svc::Download, svc::FrameRate, svc::Packed, svc::GameState,
                 svc::Extension>;

// Nothing can be read after an error.
Result<ServerMessage> read_server_message(Reader& in, const Dialect& dialect = {});

}  // namespace bulkhead
