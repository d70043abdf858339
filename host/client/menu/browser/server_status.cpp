#include "host/client/menu/browser/server_status.h"

#include <algorithm>

#include "shared/base/text.h"
#include "shared/protocol/info_string.h"

namespace bulkhead::menu {
namespace {

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::string tidied(std::string_view text) {
  std::string line = printable(trim(text).substr(0, ServerStatus::kMaxText));
  std::ranges::replace(line, '\t', ' ');
  return line;
}

std::optional<ServerStatus::Player> read_player(std::string_view line) {
  const std::optional<int> score = parse_number<int>(take_until(line, ' '));
  const std::optional<int> ping = parse_number<int>(take_until(line, ' '));
  if (!score || !ping || !line.starts_with('"')) return std::nullopt;
  line.remove_prefix(1);
  return ServerStatus::Player{tidied(take_until(line, '"')), *score, std::clamp(*ping, 0, 999)};
}

}  // namespace

std::optional<ServerStatus> read_server_status(std::string_view text) {
  if (text.size() > ServerStatus::kMaxBytes || take_until(text, '\n') != "print") return std::nullopt;
  const std::string_view info = take_until(text, '\n');
  if (!info.starts_with('\\')) return std::nullopt;

  ServerStatus status;
  status.name = tidied(info_value(info, "hostname"));
  status.map = tidied(info_value(info, "mapname"));
  for (const std::string_view key : {"game", "gamedir", "gamename"}) {
    if (status.game.empty()) status.game = tidied(info_value(info, key));
  }
  const auto number = [&](std::string_view key) {
    return parse_number<int>(info_value(info, key)).value_or(0);
  };
  status.max_players = std::clamp<int>(number("maxclients"), 0, ServerStatus::kMaxPlayers);
  status.needs_password = (number("needpass") & 1) != 0;  // The next bit is for spectators.

  while (!text.empty() && status.players.size() < ServerStatus::kMaxPlayers) {
    if (auto player = read_player(take_until(text, '\n'))) status.players.push_back(std::move(*player));
  }
  std::ranges::stable_sort(status.players, std::greater(), &ServerStatus::Player::score);
  return status;
}

}  // namespace bulkhead::menu
