// The commands and cvars of Q2PRO, R1Q2, Yamagi Quake II and id's engine that this one lacks. Those that mods
// commonly use, such as skill and flood_msgs, are not among them.
#pragma once

#include <optional>
#include <string_view>

namespace bulkhead {

// Nothing if no other engine is known to have it. Otherwise, what to do here instead, which may be empty.
std::optional<std::string_view> foreign_cvar_hint(std::string_view name);
std::optional<std::string_view> foreign_command_hint(std::string_view name);

}  // namespace bulkhead
