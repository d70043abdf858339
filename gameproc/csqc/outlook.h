#pragma once

#include <map>

#include "ipc/rpc/client.capnp.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/extension_messages.h"
#include "shared/protocol/frame.h"

namespace bulkhead::csqc {

// What the client has told of itself and of the level, as Turn in client.capnp describes it.
struct Outlook {
  struct Key {
    int code;
    std::string name, binding;
  };

  struct Move {
    std::uint32_t number = 0;  // None has 0.
    UserCmd command{};
  };

  explicit Outlook(rpc::Turn::Start::Reader start);

  // Returns whether the frame is new.
  bool update(rpc::Turn::Reader turn);

  // Empty if there is none.
  std::string cvar(std::string_view name) const;
  const UserCmd* move(std::uint32_t number) const;

  int slot;
  MoveStyle move_style;
  bool is_demo, is_local;

  std::map<std::string, std::string, std::less<>> cvars;
  Configstrings configstrings;
  std::vector<Key> keys;
  std::array<std::uint32_t, kCustomValues> values{};
  Frame frame;
  std::uint32_t settled_move = 0, newest_move = 0;
  std::array<Move, 256> moves{};  // By number, round and round.

  double time = 0, server_time = 0;
  float real_seconds = 0, time_scale = 1;
  Vec3 eye, angles;
  float fov_y = 0, width = 0, height = 0;
};

}  // namespace bulkhead::csqc
