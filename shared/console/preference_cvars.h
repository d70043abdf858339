#pragma once

#include "shared/console/cvar_table.h"

namespace bulkhead {

// The base of a class whose members declare a player's cvars, most of which are numbers that are saved.
class PreferenceCvars {
 public:
  explicit PreferenceCvars(CvarTable& table) : table_(table) {}

 protected:
  const Cvar& number(std::string name, std::string initial, double lowest, double highest, std::string help,
                     int flags = kCvarArchive) {
    return table_.declare({.name = std::move(name),
                           .initial = std::move(initial),
                           .help = std::move(help),
                           .flags = flags,
                           .check = number_between(lowest, highest)});
  }

  CvarTable& table_;
};

}  // namespace bulkhead
