#pragma once

#include "host/server/settings.h"
#include "shared/base/text.h"
#include "shared/console/console.h"

namespace bulkhead {

// For a command that mods may not run, and that reaches the network or the disk. An autoexec.cfg may have
// come with a mod and runs unasked, so it needs the same grant.
inline Status check_consent(const Invocation& call, const Settings& settings) {
  const std::string command = to_lower(call.words[0]);
  if (call.rights != Rights::kAutoexec || settings.next_grants().console.commands.contains(command))
    return kOk;
  return fail(
      "an autoexec.cfg may not run {0}; move it to a config that you `exec`, or add command:{0} to {1}",
      command, settings.game_allow.name);
}

}  // namespace bulkhead
