#include "shared/console/mod_policy.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr std::size_t kMaxDenials = 64;

}  // namespace

void ModPolicy::set_grants(Grants grants) {
  if (grants.cvars != grants_.cvars || grants.commands != grants_.commands) denials_.clear();
  grants_ = std::move(grants);
}

Error ModPolicy::deny(std::string_view what, std::string_view grant) {
  std::string line = fmt::format("{} may not {}", of_server_ ? "a server or a mod" : "the mod", what);
  if (!grant.empty() && !of_server_) line += fmt::format("; to allow it, add {} to sv_game_allow", grant);
  if (denials_.size() >= kMaxDenials || std::ranges::find(denials_, line) != denials_.end()) return {};
  denial_count_++;
  return {denials_.emplace_back(std::move(line))};
}

}  // namespace bulkhead
