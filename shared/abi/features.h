// Q2PRO's extensions of the game API. The engine offers them in the cvar sv_features, and a mod declares the
// ones that it wants in g_features.
#pragma once

namespace bulkhead {

enum class Feature : int {
  kClientNum = 1,          // GameClient::client_num names the player whose view this is.
  kProperInuse = 2,        // Edicts that are not in use are never sent.
  kAllDisconnects = 8,     // ClientDisconnect is also called for clients that never began.
  kPortableSaves = 1024,   // Its saves hold no addresses, so another build may be able to read them.
  kVariableFps = 2048,     // It takes frames at the rate in sv_fps.
  kExtraUserinfo = 4096,   // At connect, a second info string follows the userinfo's NUL.
  kIpv6Aware = 8192,       // The userinfo's `ip` may be an IPv6 address.
  kIndexOverflow = 16384,  // A full table of models, sounds or images gives index 0.
};

struct Features {
  int bits = 0;

  constexpr bool has(Feature feature) const { return (bits & static_cast<int>(feature)) != 0; }
  constexpr Features with(Feature feature) const { return {bits | static_cast<int>(feature)}; }
};

inline constexpr Features kOfferedFeatures = Features{}
                                                 .with(Feature::kClientNum)
                                                 .with(Feature::kProperInuse)
                                                 .with(Feature::kAllDisconnects)
                                                 .with(Feature::kVariableFps)
                                                 .with(Feature::kExtraUserinfo)
                                                 .with(Feature::kIndexOverflow);

}  // namespace bulkhead
