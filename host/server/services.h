#pragma once

#include "host/core/log.h"
#include "host/core/net/network.h"
#include "host/server/settings.h"

namespace bulkhead {

// What every part of one server shares.
struct Services {
  Log& log;
  CvarTable& cvars;
  const Settings& settings;
  Network& network;
  Time now{};  // Of the event being handled.
};

}  // namespace bulkhead
