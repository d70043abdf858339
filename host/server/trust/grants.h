// The value of sv_game_allow: words of the form [MOD=]KIND:WHAT. One without MOD is for every mod.
//
//   net:HOST:PORT   read:/FOLDER   write:/FOLDER   cvar:NAME   command:NAME
#pragma once

#include <string>
#include <vector>

#include "host/supervisor/confine/terms.h"
#include "shared/console/mod_policy.h"

namespace bulkhead {

struct Grants {
  std::vector<std::string> words;  // Those that are for this mod, without its name.
  std::vector<NetworkGrant> network;
  std::vector<FolderGrant> folders;
  ModPolicy::Grants console;

  // Words for other mods than `game` are checked and left out. The error ends a sentence about the cvar.
  static Result<Grants> parse(std::string_view text, std::string_view game);
};

}  // namespace bulkhead
