#pragma once

#include "host/core/files/file_watch.h"
#include "host/server/clients/roster.h"

namespace bulkhead {

// Keeps the clients that have Bulkhead's extensions told of the level's QuakeC and of the speed of time. Such
// a client says `csqc 1` while it runs a module, and then gets custom entities and stats.
class Extensions {
 public:
  Extensions(Services& services, Match& match, Roster& roster)
      : services_(services), match_(match), roster_(roster) {}

  // Just after the start of a level has been sent.
  void introduce_level(Client& client);
  // Returns whether it is the command.
  bool take(Client& client, const Words& words);

  // Several times a second, in a pause too.
  void keep_clients_told();
  // For when the mod may no longer have what it told the host.
  void ask_for_all_again();

 private:
  void follow_program();
  std::optional<Result<Bytes>> read_program_if_new();
  void tell_news(Client& client);

  Services& services_;
  Match& match_;
  Roster& roster_;
  FileWatch watch_;
  FileWatch::Paths watched_;
  std::uint32_t viewings_ = 0;
};

}  // namespace bulkhead
