#include "host/core/net/net_sim.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostHeld = 16384;  // More are lost.
// Packets this close together take the same way, as on a real line.
constexpr Duration kBurst = std::chrono::milliseconds(1);

const Cvar& declare_trouble(CvarTable& cvars, const char* name, double most, const char* help) {
  return cvars.declare({.name = name, .initial = "0", .help = help, .check = number_between(0, most)});
}

}  // namespace

NetSim::NetSim(EventLoop& loop, CvarTable& cvars)
    : loss_(
          declare_trouble(cvars, "net_sim_loss", 100,
                          "For trying a bad connection: the percentage of packets that are lost, each way.")),
      delay_(declare_trouble(
          cvars, "net_sim_delay", 5000,
          "For trying a bad connection: the milliseconds that are added to a round trip, half each way.")),
      jitter_(declare_trouble(
          cvars, "net_sim_jitter", 5000,
          "For trying a bad connection: up to so many more milliseconds for each burst of packets, "
          "at random, so that some overtake others.")),
      dice_(std::chrono::steady_clock::now().time_since_epoch().count()),
      round_(loop, [this](Time, bool) { release(); }) {}

void NetSim::pass(std::function<void()> deliver) {
  std::uniform_real_distribution<double> share;
  if (100 * share(dice_) < loss_.number() || held_.size() >= kMostHeld) return;
  const Time now = std::chrono::steady_clock::now();
  if (now - burst_began_ > kBurst) {
    burst_began_ = now;
    burst_share_ = share(dice_);
  }
  const std::chrono::duration<double, std::milli> wait(delay_.number() / 2 + jitter_.number() * burst_share_);
  held_.emplace(now + std::chrono::round<Duration>(wait), std::move(deliver));
  round_.due = held_.begin()->first;
}

void NetSim::release() {
  const Time now = std::chrono::steady_clock::now();
  while (!held_.empty() && held_.begin()->first <= now) held_.extract(held_.begin()).mapped()();
  round_.due = held_.empty() ? kNever : held_.begin()->first;
}

}  // namespace bulkhead
