#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "host/supervisor/supervisor.h"

namespace bulkhead {

// What the mod has been told that never rolls back: who is connected, the host's cvars, and which build it
// is.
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

  // What it had been told at some time.
  struct Page {
    std::shared_ptr<const Roll> roll = std::make_shared<Roll>();
    std::weak_ptr<Build> build{};
  };

  void note(StepId id, const Step& step);
  // For a step whose effects the host does not apply.
  void note_muted(const Step& step);

  // For a build that is to take over in a recovery.
  void set_build(std::shared_ptr<Build> build) {
    reload_.placement = build->placement;
    reload_.build = std::move(build);
  }

  Page page();
  int players() const;

  // What brings a mod up to date that has gone back to after step `then`, when it knew `page`.
  Request catch_up(StepId then, const Page& page) const;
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
  std::shared_ptr<const Roll> copy_of_roll_;  // Null once it is out of date.
  input::Reload reload_;
  std::uint64_t connections_ = 0;
  StepId last_server_command_{};
  std::map<std::string, std::pair<StepId, Cvar>> hosts_cvars_;
  std::set<std::string> mods_cvars_;
};

}  // namespace bulkhead
