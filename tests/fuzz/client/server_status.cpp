// What the server browser makes of an answer to `status`.
#include "host/client/menu/browser/server_status.h"

#include "shared/base/text.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {

using menu::ServerStatus;

std::vector<Bytes> seeds() {
  const ByteView answer = as_bytes(
      "print\n\\hostname\\The Edge\\mapname\\dm1\\game\\ctf\\maxclients\\8\\needpass\\1\n"
      "3 40 \"ann\"\n-1 999 \"bob\"\n");
  return {Bytes(answer.begin(), answer.end())};
}

void run(ByteView input) {
  const std::optional<ServerStatus> status = menu::read_server_status(as_text(input));
  if (!status) return;
  const auto check = [](const std::string& text) {
    expect(text.size() <= ServerStatus::kMaxText, "a name is too long");
    expect(text == printable(text) && text.find('\n') == text.npos, "a name is not one printable line");
  };
  for (const std::string& text : {status->name, status->map, status->game}) check(text);
  for (const ServerStatus::Player& player : status->players) check(player.name);
  expect(status->players.size() <= ServerStatus::kMaxPlayers, "there are too many players");
}

}  // namespace bulkhead::fuzz
