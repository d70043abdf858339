#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "host/supervisor/supervisor.h"

namespace bulkhead {

// What the mod has been told that never rolls back: who is connected, and the host's cvars.
class Ledger {
 public:
  struct Seat {
    std::uint64_t serial;  // Of the connection.
    input::ClientConnect connect;
    std::optional<std::string> userinfo{};  // If it has changed since.
    bool begun = false;
    StepId last_command{};
  };
  using Roll = std::map<ClientSlot, Seat>;

  void note(StepId id, const Step& step);
  // For a step whose effects the host does not apply.
  void note_muted(const Step& step);

  const Roll& roll() const { return roll_; }
  int players() const;

  // What brings a mod up to date that has gone back to after step `then`, when it knew `roll`.
  Request catch_up(StepId then, const Roll& roll) const;
  // What brings the host into line with a mod whose state is no longer the one that it reported.
  input::Restate restate() const { return {{mods_cvars_.begin(), mods_cvars_.end()}}; }

  // Of the players who have sent a command since that step: `pointed_at` if it is one, or else the only one,
  // if the console sent none.
  std::optional<ClientSlot> likely_cause(StepId since, std::optional<EntityId> pointed_at) const;
  // They have been rolled back.
  void forget_commands();

 private:
  void note_input(StepId id, const Input& input, bool accepted);

  Roll roll_;
  std::uint64_t connections_ = 0;
  StepId last_server_command_{};
  std::map<std::string, std::pair<StepId, Cvar>> hosts_cvars_;
  std::set<std::string> mods_cvars_;
};

}  // namespace bulkhead
