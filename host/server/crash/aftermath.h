#pragma once

#include "host/server/clients/roster.h"

namespace bulkhead {

// What a fault means for the players: who is told, whose command is blocked, and who is kicked.
class Aftermath {
 public:
  Aftermath(Services& services, Match& match, Roster& roster)
      : services_(services), match_(match), roster_(roster) {}

  // The name of the player whose call that was, or empty.
  std::string player_of(const Input* input) const;
  // What was done, for the console and the report.
  std::string describe(const Recovery& recovery) const;

  // As it happens.
  void note(const Fault& fault);
  // Before the effects of the step that came with it. Returns false if the fault is the level's after all,
  // since nobody can enter it.
  [[nodiscard]] bool settle(const Recovery& recovery);
  // For the input of a fault that has cost the level.
  void blame(const Input& input);

 private:
  void tell_of_rewind(const Recovery& recovery) const;
  bool hold_to_account(const Input& input, Offences::Weight weight);
  bool retry_entry(Client& client);
  bool is_one_of_many(const Client& client) const;
  Client* connected(ClientSlot slot) const;

  Services& services_;
  Match& match_;
  Roster& roster_;
};

}  // namespace bulkhead
