#pragma once

#include "host/core/log.h"
#include "host/core/net/network.h"
#include "host/server/local_player.h"
#include "host/server/settings.h"

namespace bulkhead {

class Vitals;

// What every part of one server shares.
struct Services {
  Log& log;
  CvarTable& cvars;
  const Settings& settings;
  Network& network;
  Vitals& vitals;
  Tape& tape;
  LocalPlayer* local_player = nullptr;  // A dedicated server has none.
  Time now{};                           // Of the event being handled.

  void notify(std::string_view notice) const {
    if (local_player != nullptr) local_player->notify(notice);
  }
  void note_failed_map(std::string_view why) const {
    if (local_player != nullptr) local_player->note_failed_map(why);
  }
};

}  // namespace bulkhead
