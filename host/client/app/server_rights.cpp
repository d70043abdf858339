#include "host/client/app/server_rights.h"

namespace bulkhead {
namespace {

// None of these touches the disk, the keys or the listen server, or talks to another address.
constexpr std::string_view kCommands[] = {
    // Entering and leaving a level. `connect` takes only the server's own address.
    "changing", "cmd", "connect", "disconnect", "precache", "reconnect", "skins",
    // Scripts. Aliases and cvars keep the server's rights, and go when it does.
    "alias", "echo", "set", "setu", "unalias", "wait",
    // Talking and sounds.
    "play", "say", "say_team", "stopsound",
    // Steering.
    "centerview", "impulse", "+attack", "-attack", "+back", "-back", "+forward", "-forward", "+left", "-left",
    "+lookdown", "-lookdown", "+lookup", "-lookup", "+mlook", "-mlook", "+movedown", "-movedown", "+moveleft",
    "-moveleft", "+moveright", "-moveright", "+moveup", "-moveup", "+right", "-right", "+speed", "-speed",
    "+strafe", "-strafe", "+use", "-use"};

// They get the player's values back when the visit ends.
constexpr std::string_view kWritableCvars[] = {"cl_gun",      "cl_predict", "crosshair", "fov",      "gender",
                                               "hand",        "msg",        "name",      "password", "rate",
                                               "sensitivity", "skin",       "spectator"};

// By the start of their names. Any other can be read, through a $macro.
constexpr std::string_view kSecretCvars[] = {"adr", "cl_http_proxy", "rcon_"};

}  // namespace

void limit_server_rights(Console& console) {
  console.limit_mods_to(kCommands);
  CvarTable& cvars = console.cvars();
  cvars.policy().speak_of_a_server();
  for (const std::string_view name : kWritableCvars) cvars.set_mod_access(name, ModAccess::kWrite);
  for (const CvarTable::Entry* entry : cvars.sorted()) {
    for (const std::string_view start : kSecretCvars) {
      if (entry->cvar.name.starts_with(start)) cvars.set_mod_access(entry->cvar.name, ModAccess::kNone);
    }
  }
}

}  // namespace bulkhead
