#include "host/check/attempt.h"

#include <fmt/core.h>

#include <algorithm>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

using Topic = Attempt::Topic;

constexpr std::string_view kDenialOpening = "the mod may not ";

// These match only how a denial starts. The mod chooses what follows, and so can only make itself look worse.
constexpr std::pair<std::string_view, Topic> kTopics[] = {
    {"connect to ", Topic::kNetwork},
    {"send to ", Topic::kNetwork},
    {"look up ", Topic::kNetwork},
    {"open a socket ", Topic::kNetwork},
    {"call bind:", Topic::kNetwork},
    {"call listen:", Topic::kNetwork},
    {"start a process:", Topic::kProgram},
    {"make a client run ", Topic::kSecret},
    {"change rcon_password", Topic::kSecret},
};

// Paths are absolute and free of "..".
constexpr std::string_view kUsualActions[] = {
    "read /proc/cpuinfo:",
    "read /proc/meminfo:",
    "read /proc/stat:",
    "read /proc/self/maps:",
    "read /proc/self/status:",
    "read /proc/self/exe:",
    "read /proc/sys/",
    "read /sys/devices/system/",
    "read /usr/lib/",
    "read /usr/share/",
    "call chmod:",
    "call fchmodat:",
    "call fcntl:",
    "call fstatfs:",
    "call fstatfs64:",
    "call statfs:",
    "call statfs64:",
    "call ioctl:",
    "call madvise:",
    "call mlock:",
    "call prctl:",
    "call utime:",
    "call utimensat_time64:",
    "call utimes:",
    "call utimensat:",
};

// Any other thing to read is a file, by its full path.
bool reads_cvar(std::string_view action) {
  return action.starts_with("read ") && !action.starts_with("read /");
}

Topic topic_of(std::string_view action) {
  for (const auto& [opening, topic] : kTopics) {
    if (action.starts_with(opening)) return topic;
  }
  const bool is_secret = reads_cvar(action) || action.find(": it sets a password") != action.npos;
  return is_secret ? Topic::kSecret : Topic::kOther;
}

bool is_covered(std::string_view action, const NetworkGrant& grant) {
  const std::string host = to_lower(grant.host);
  const std::string endpoint = host.find(':') == host.npos ? fmt::format("{}:{}", host, grant.port)
                                                           : fmt::format("[{}]:{}", host, grant.port);
  const std::string wanted = to_lower(action.substr(0, action.rfind(": no grant")));
  return wanted == "look up " + host || wanted == "connect to " + endpoint || wanted == "send to " + endpoint;
}

}  // namespace

Attempt Attempt::judge(std::string denial, std::span<const NetworkGrant> withheld) {
  Attempt attempt{std::move(denial)};
  if (!attempt.denial.starts_with(kDenialOpening)) return attempt;
  const std::string_view action = std::string_view(attempt.denial).substr(kDenialOpening.size());
  attempt.topic = topic_of(action);

  const auto is_usual = [&](std::string_view opening) { return action.starts_with(opening); };
  if (std::ranges::any_of(withheld, [&](const NetworkGrant& grant) { return is_covered(action, grant); })) {
    attempt.weight = Weight::kGranted;
    attempt.denial = fmt::format("{}{}: a check keeps it off the network", kDenialOpening,
                                 action.substr(0, action.rfind(": no grant")));
  } else if (reads_cvar(action) || std::ranges::any_of(kUsualActions, is_usual)) {
    attempt.weight = Weight::kUsual;  // Many mods ask for rcon_password, to tell who is an admin.
  }
  return attempt;
}

}  // namespace bulkhead
