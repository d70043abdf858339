#include "host/server/admin/commands.h"

#include "host/core/net/token_bucket.h"

namespace bulkhead {
namespace {

// Each `sv` is a step of its own, so a mod that queues them gets no more than a few dozen to a frame.
constexpr int kRoundTripCost = 100;

// A map is read before it can be refused. This is on real time, since a mod can make frames come faster.
constexpr double kFailedMapsPerSecond = 0.5;
constexpr double kFailedMapsBurstSeconds = 8;

Status order_for_mod(const Invocation& call, Order::Kind kind, Orders& orders, TokenBucket& failures,
                     Time now) {
  if (!failures.allows(now)) {
    return fail("{} was not tried: too many of the mod's maps have just failed to load", call.words[1]);
  }
  Status ordered = orders.add_map(kind, call.words[1], call.buffer.hold());
  if (!ordered) failures.spend(1);
  return ordered;
}

}  // namespace

void declare_match_commands(Console& console, const Services& services, Match& match, Orders& orders,
                            const Director& director) {
  const auto failures = std::make_shared<TokenBucket>(kFailedMapsPerSecond, kFailedMapsBurstSeconds);
  const auto order = [&](Order::Kind kind) {
    return [&services, &orders, failures, kind](const Invocation& call) {
      if (call.rights != Rights::kMod) return orders.add_map(kind, call.words[1], call.buffer.hold());
      Status ordered = order_for_mod(call, kind, orders, *failures, services.now);
      if (!ordered) orders.expect_intermission();
      return ordered;
    };
  };
  console.declare(
      {.name = "map",
       .arguments = "MAP",
       .help = "Starts the mod afresh on a map, with latched cvars applied. Clients stay connected.",
       .slow = true,
       .run = order(Order::Kind::kFreshGame)});
  console.declare({.name = "gamemap",
                   .arguments = "MAP",
                   .help = "Takes the running mod to another map.",
                   .slow = true,
                   .run = order(Order::Kind::kNewLevel)});

  console.declare({.name = "killserver",
                   .help = "Disconnects everyone and shuts the mod down. The console and rcon go on.",
                   .for_mods = false,
                   .run = [&](const Invocation& call) -> Status {
                     orders.add_stop("The server was stopped.", call.buffer.hold());
                     return kOk;
                   }});

  console.declare({.name = "sv",
                   .arguments = "[COMMAND...]",
                   .help = "Runs one of the mod's own server commands.",
                   .run = [&](const Invocation& call) -> Status {
                     if (!match.playing() && !director.about_to_play()) return fail("sv: no game is running");
                     if (call.rights == Rights::kMod) call.buffer.charge(kRoundTripCost);
                     Input command{input::ServerCommand{call.words, call.buffer.hold()}};
                     match.playing() ? match.ask(std::move(command))
                                     : match.postponed.push_back(std::move(command));
                     return kOk;
                   }});
}

}  // namespace bulkhead
