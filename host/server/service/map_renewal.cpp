#include "host/server/service/map_renewal.h"

namespace bulkhead {

bool MapRenewal::advance() {
  if (!is_old()) has_tried_ = false;
  if (has_tried_ || !is_old() || !is_free_to_renew()) return false;
  has_tried_ = true;
  const std::string& name = match_.plan.map->name;
  services_.log.line("{} has run for longer than {} allows, and nobody is on it, so it starts again", name,
                     max_age_.name);
  // As `gamemap`, so that the mod keeps its state, such as its place in the rotation.
  const Status ordered = orders_.add_map(Order::Kind::kNewLevel, name, nullptr);
  if (!ordered) services_.log.line("{}", ordered.error().message);
  return static_cast<bool>(ordered);
}

bool MapRenewal::is_old() const {
  const std::chrono::duration<double, std::chrono::hours::period> limit(max_age_.number());
  return match_.playing() && max_age_.is_on() && match_.level->frame * match_.clock.frame_time() >= limit;
}

// In any other kind of game, the level holds the players' progress.
bool MapRenewal::is_free_to_renew() const {
  const Settings& settings = services_.settings;
  bool has_clients = false;
  roster_.for_each([&](const Client&) { has_clients = true; });
  return !has_clients && settings.deathmatch.is_on() && !settings.coop.is_on() && orders_.empty() &&
         !match_.pause.is_on() && match_.debugger() == 0;
}

}  // namespace bulkhead
