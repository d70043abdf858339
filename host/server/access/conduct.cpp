#include "host/server/access/conduct.h"

#include <algorithm>
#include <utility>

#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

// Mods have clients send other commands by themselves.
constexpr std::string_view kSignsOfLife[] = {"say", "say_team", "begin", "download", "nextdl"};

bool presses_same_keys(const UserCmd& a, const UserCmd& b) {
  return a.buttons == b.buttons && a.forward == b.forward && a.side == b.side && a.up == b.up;
}

}  // namespace

bool Conduct::allows_move(Client& client, const UserCmd& move, Move kind) const {
  if (!presses_same_keys(move, client.last_move)) client.active_at = services_.now;
  if (!enforce_time_.is_on() || client.is_local()) return true;
  // Some clients follow `timescale`, and others keep to real time.
  const double scale = std::max(services_.settings.timescale.number(), 1.0F);
  const auto length = std::chrono::duration_cast<Duration>(std::chrono::milliseconds(move.msec) / scale);
  return kind == Move::kReceived ? client.move_budget.spend(length, services_.now)
                                 : client.move_budget.spend_spare(length, services_.now);
}

void Conduct::note_command(Client& client, std::string_view name) const {
  if (std::ranges::count(kSignsOfLife, name) > 0) client.active_at = services_.now;
}

std::string Conduct::with_allowed_name(Client& client, std::string userinfo) const {
  const std::string_view old_name = info_value(client.sent_userinfo, "name");
  if (client.is_local() || info_value(userinfo, "name") == old_name ||
      client.name_changes.take(rate_of(name_change_limit_), services_.now))
    return userinfo;
  client.print(PrintLevel::kHigh, "You can't change your name too often.\n");
  client.send_unless_behind(stuff_text_message(fmt::format("set name \"{}\"\n", old_name)));
  return fmt::format("\\name\\{}{}", old_name, without_info_key(userinfo, "name"));
}

void Conduct::sweep() {
  const std::chrono::duration<double> patience(idle_kick_.number());
  // Nobody can be expected to move in a game that stands still.
  const bool excused = !idle_kick_.is_on() || !match_.playing() || match_.paused();
  roster_.for_each([&](Client& client) {
    if (excused || client.is_local() || !client.connected()) client.active_at = services_.now;
    if (!client.connected()) return;
    tell_of_new_name(client);
    if (services_.now - client.active_at > patience) roster_.drop(client, "was dropped for idling");
  });
}

void Conduct::tell_of_new_name(Client& client) const {
  if (client.known_as == client.name) return;
  const std::string before = std::exchange(client.known_as, client.name);
  if (!before.empty() && show_name_changes_.integer() >= (client.spawned() ? 1 : 2))
    roster_.broadcast(PrintLevel::kHigh, fmt::format("{} changed name to {}\n", before, client.name));
}

}  // namespace bulkhead
