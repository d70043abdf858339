// A server's answer to `status`:
//
//   print
//   \hostname\The Edge\mapname\q2dm1\maxclients\8
//   SCORE PING "NAME"        for each player
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bulkhead::menu {

// Its text is printable, on one line and short, whatever was sent.
struct ServerStatus {
  static constexpr std::size_t kMaxBytes = 8192, kMaxText = 63, kMaxPlayers = 256;

  struct Player {
    std::string name;
    int score = 0, ping = 0;
  };

  std::string name, map, game;
  int max_players = 0;
  bool needs_password = false;
  std::vector<Player> players;  // The best first.
};

// None for any other packet, such as a refusal to connect, which also starts with `print`.
std::optional<ServerStatus> read_server_status(std::string_view text);

}  // namespace bulkhead::menu
