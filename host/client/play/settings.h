#pragma once

#include "shared/console/preference_cvars.h"

namespace bulkhead {

// The cvars of the player and of the connection.
class PlaySettings : PreferenceCvars {
  const Cvar& info(const char* name, const char* initial, const char* help, int flags = kCvarArchive,
                   CvarCheck check = short_text) {
    return table_.declare({.name = name,
                           .initial = initial,
                           .help = help,
                           .flags = kCvarUserinfo | flags,
                           .check = std::move(check)});
  }
  static Status short_text(std::string_view text) {
    return text.size() < 64 ? Status(kOk) : fail("must be shorter than 64 bytes");
  }

 public:
  using PreferenceCvars::PreferenceCvars;

  const Cvar& name = info("name", "Player", "Your name.");
  const Cvar& skin = info("skin", "male/grunt", "How others see you, as MODEL/SKIN from players/.");
  const Cvar& gender = info("gender", "male", "How obituaries speak of you: male, female or none.");
  const Cvar& fov =
      info("fov", "90", "The field of view in degrees, on a 4:3 screen. A wider screen shows more.",
           kCvarArchive, number_between(1, 160));
  const Cvar& rate = info("rate", "100000", "The most bytes a second that a server is to send.", kCvarArchive,
                          number_between(1000, 1000000));
  const Cvar& messages = info("msg", "0", "Hides prints: 1 those of pickups, 2 also deaths, 3 all but chat.",
                              kCvarArchive, number_between(0, 3));
  const Cvar& password =
      info("password", "", "Sent to every server that you join, for those that ask for one.", 0);
  const Cvar& spectator =
      info("spectator", "0", "Anything but 0 asks to watch; some servers want a password here.", 0);

  const Cvar& predict =
      number("cl_predict", "1", 0, 1, "Whether you move at once, without waiting for the server.");
  const Cvar& show_misses = number("cl_showmiss", "0", 0, 1, "Whether each wrong prediction is printed.", 0);
  const Cvar& timeout =
      number("cl_timeout", "30", 1, 86400, "Seconds of silence after which a server is left.");
  const Cvar& protocol =
      number("cl_protocol", "36", 34, 36,
             "The protocol for the next connection. With a server that does not offer it, it is 34.");
  const Cvar& update_rate =
      number("cl_updaterate", "0", 0, 60,
             "The most frames a second that a server of protocol 36 is to send; 0 for all that it has.");
  const Cvar& max_packets =
      number("cl_maxpackets", "62", 10, 125, "The most packets of moves sent in a second.");
};

}  // namespace bulkhead
