#pragma once

#include "shared/console/cvar_table.h"

namespace bulkhead {

// Only the command line sets them.
class JournalSettings {
  CvarTable& table_;

  const Cvar& declare(const char* name, const char* initial, const char* help, CvarCheck check = {}) {
    return table_.declare({.name = name,
                           .initial = initial,
                           .help = help,
                           .flags = kCvarNoSet,
                           .check = std::move(check),
                           .at_start = true});
  }
  static Status check_mode(std::string_view text) {
    return text == "0" || text == "1" || text == "2" ? Status(kOk)
                                                     : fail("must be 0, 1 to record, or 2 to play");
  }

 public:
  explicit JournalSettings(CvarTable& table) : table_(table) {}

  const Cvar& mode = declare("journal", "0",
                             "1 records all that happens to the program, and 2 plays that back. The file "
                             "holds passwords and addresses.",
                             check_mode);
  const Cvar& file = declare("journal_file", "",
                             "The event journal's path, to which .journal is added if it lacks that. Unless "
                             "it is set, it is server.journal or client.journal in homedir.");
  const Cvar& limit =
      declare("journal_limit", "1024", "The MiB at which the event journal's recording stops.",
              number_between(1, 2000));
  const Cvar& speed =
      declare("journal_speed", "0",
              "How fast the event journal is played: 1 is real time, and 0 is as fast as it goes.",
              number_between(0, 1000));
};

}  // namespace bulkhead
