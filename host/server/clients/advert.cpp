#include "host/server/clients/advert.h"

#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxServerinfo = 1000;  // The rest of the packet is for the players.
constexpr std::size_t kRoomForHeading = 16;

}  // namespace

std::string uptime_text(Duration uptime, bool in_words) {
  const std::int64_t all = uptime / std::chrono::seconds(1);
  const std::int64_t days = all / 86400, hours = all / 3600 % 24, minutes = all / 60 % 60, seconds = all % 60;
  if (!in_words) {
    const std::string start = days > 0    ? fmt::format("{}+{}:", days, hours)
                              : hours > 0 ? fmt::format("{}:", hours)
                                          : "";
    return fmt::format("{}{:02}.{:02}", start, minutes, seconds);
  }
  const std::pair<std::int64_t, const char*> parts[] = {
      {days, "day"}, {hours, "hour"}, {minutes, "min"}, {seconds, "sec"}};
  std::string text;
  for (const auto& [count, unit] : parts) {
    if (count > 0)
      text += fmt::format("{}{} {}{}", text.empty() ? "" : ", ", count, unit, count == 1 ? "" : "s");
  }
  return text.empty() ? "0 secs" : text;
}

std::string Advert::serverinfo() const {
  const std::string uptime =
      uptime_.is_on() ? "\\uptime\\" + uptime_text(access_.uptime(), uptime_.integer() > 1) : "";
  std::string info = services_.cvars.info_string(kCvarServerinfo, kMaxServerinfo - uptime.size());
  if (const int slots = access_.admission.public_slots(); slots < roster_.size())
    info = fmt::format("{}\\maxclients\\{}", without_info_key(info, "maxclients"), slots);
  return info + uptime;
}

std::string Advert::status() const {
  std::string text = serverinfo() + "\n";
  if (status_show_.integer() < 2 || hide_players_.is_on()) return text;
  for (const Client* client : roster_.players()) {
    const std::string line =
        fmt::format("{} {} \"{}\"\n", roster_.frags_of(*client), client->frames.ping(), client->name);
    if (kRoomForHeading + text.size() + line.size() > kMaxPacket) break;
    text += line;
  }
  return text;
}

std::string Advert::info() const {
  return fmt::format("{:>16.63} {:>8} {:2}/{:2}\n", services_.settings.hostname.value,
                     services_.settings.mapname.value, roster_.players().size(),
                     access_.admission.public_slots());
}

}  // namespace bulkhead
