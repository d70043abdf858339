#include "host/server/crash/aftermath.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include "host/server/match/orders.h"

namespace bulkhead {
namespace {

using Weight = Offences::Weight;

// If nobody has got into a level after this many frames, those who have yet to try are not waited for.
constexpr int kFramesToWaitForEntries = 600;
constexpr int kPlayersToClearEachOther = 3;

double seconds_in(std::int64_t frames, const Match& match) {
  return std::chrono::duration<double>(frames * match.clock.frame_time()).count();
}

}  // namespace

Client* Aftermath::connected(ClientSlot slot) const {
  Client* client = roster_.at(slot);
  return client != nullptr && client->connected() ? client : nullptr;
}

std::string Aftermath::player_of(const Input* input) const {
  const Client* client = input != nullptr && input->client ? roster_.at(*input->client) : nullptr;
  return client != nullptr ? client->name : "";
}

std::string Aftermath::describe(const Recovery& recovery) const {
  std::vector<std::string> parts;
  if (recovery.rung == 3) {
    parts.push_back(fmt::format("went back {:g} s", seconds_in(recovery.frames_undone, match_)));
  } else {
    parts.push_back(fmt::format("replayed {} step{}{}", recovery.steps_replayed,
                                recovery.steps_replayed == 1 ? "" : "s",
                                recovery.diverged ? ", to a world that differs" : ""));
  }
  if (const std::size_t count = recovery.culprits.size(); count > 0) {
    parts.push_back("left out " + recovery.culprits.front().describe() +
                    (count > 1 ? fmt::format(" and {} more", count - 1) : ""));
  }
  if (recovery.gave_way) parts.emplace_back("gave way to the last good build");
  for (const EntityId entity : recovery.removed)
    parts.push_back(fmt::format("removed entity {}", number(entity)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

bool Aftermath::settle(const Recovery& recovery) {
  bool level_is_fit = true;
  for (const Input& input : recovery.culprits) {
    if (input.client) level_is_fit = hold_to_account(input, Weight::kHitch) && level_is_fit;
  }
  std::set<ClientSlot> struck;
  for (const EntityId removed : recovery.removed) {
    for (const Snapshot::Entity& entity : match_.level->snapshot.entities) {
      if (entity.state.number != number(removed) || number(entity.owner) < 1 ||
          number(entity.owner) > roster_.size())
        continue;
      const auto slot = static_cast<ClientSlot>(number(entity.owner) - 1);
      if (Client* owner = connected(slot); owner != nullptr && struck.insert(slot).second)
        roster_.strike(*owner, Weight::kHitch);
    }
  }

  if (recovery.rung == 3) {
    roster_.broadcast(PrintLevel::kHigh, fmt::format("The game failed, and went back {:g} s.\n",
                                                     seconds_in(recovery.frames_undone, match_)));
    if (Client* suspect = recovery.suspect ? connected(*recovery.suspect) : nullptr) {
      suspect->offences.note_suspicion(recovery.frames_undone * match_.clock.frame_time(), services_.now);
      roster_.strike(*suspect, Weight::kSetback);
    }
  }
  if (recovery.rewind) tell_of_rewind(recovery);
  if (recovery.breaks_continuity()) roster_.for_each([](Client& client) { client.frames.forget_frames(); });
  return level_is_fit;
}

void Aftermath::tell_of_rewind(const Recovery& recovery) const {
  if (const std::optional<Fault>& failure = recovery.rewind->failure) {
    const std::string why =
        failure->kind == Fault::Kind::kMisfit
            ? fmt::format("at that time {}; game_revert goes back to the build before", failure->how)
            : "on the way there, the mod " + failure->describe();
    services_.notify("Not rewound: " + why);
    return report(services_.log, recovery.rewind->asker, on_one_line("Not rewound: " + why));
  }
  const std::int64_t undone = std::max<std::int64_t>(recovery.frames_undone, 0),
                     asked = recovery.rewind->frames;
  services_.notify(fmt::format("Rewound {:g} s", seconds_in(undone, match_)));
  roster_.announce(fmt::format("The game was taken back {:g} s.\n", seconds_in(undone, match_)));
  report(services_.log, recovery.rewind->asker,
         fmt::format("Rewound {:g} s{}{}", seconds_in(undone, match_),
                     undone < asked   ? ", which is as far as the checkpoints reach"
                     : undone > asked ? ", since the steps after that cannot be run again"
                                      : "",
                     recovery.diverged ? "; the replay came to a world that differs" : ""));
}

void Aftermath::note(const Fault& fault) {
  const Input* input = fault.input();
  Client* client = input != nullptr && input->client ? roster_.at(*input->client) : nullptr;
  if (client == nullptr || fault.kind == Fault::Kind::kOutside) return;
  const bool hung = fault.kind == Fault::Kind::kHang;
  // A connection that never comes about can get no strikes.
  if (hung && input->is<input::ClientConnect>()) roster_.note_hang_on_connect(client->address);
  if (input->is<input::ClientThink>())
    client->move_crashed_at = hung ? std::nullopt : std::optional(services_.now);
}

// A mod that has damaged itself crashes for whoever fires a gun or touches an item.
bool Aftermath::is_one_of_many(const Client& client) const {
  const auto crashed_lately = [&](const Client* each) {
    return each->move_crashed_at && services_.now - *each->move_crashed_at < std::chrono::minutes(1);
  };
  return crashed_lately(&client) &&
         std::ranges::count_if(roster_.players(), crashed_lately) >= kPlayersToClearEachOther;
}

void Aftermath::blame(const Input& input) {
  if (input.client) hold_to_account(input, Weight::kSetback);
}

bool Aftermath::hold_to_account(const Input& input, Weight weight) {
  if (input.is<input::ClientConnect>() && roster_.at(*input.client) != nullptr)
    roster_.turn_away(*input.client, "The game failed while admitting you.");
  Client* client = connected(*input.client);
  if (client == nullptr || input.is<input::ClientDisconnect>()) return true;
  if (input.is<input::ClientBegin>() && weight == Weight::kHitch) return retry_entry(*client);

  if (input.is<input::ClientThink>() && weight == Weight::kHitch) {
    if (is_one_of_many(*client) || !client->offences.counts_failed_move(services_.now)) return true;
    client->print(PrintLevel::kHigh, "Your move made the game fail, and was undone.\n");
  }
  if (const auto* command = std::get_if<input::ClientCommand>(&input.call)) {
    client->offences.note_failure_of(command->words, weight);
    client->print(PrintLevel::kHigh, "That command made the game fail, and was undone.\n");
  }
  roster_.strike(*client, weight);
  return true;
}

// A map without spawn points fails only when the first player enters it.
bool Aftermath::retry_entry(Client& client) {
  if (client.spawned()) roster_.send_back(client);
  Level& level = *match_.level;
  level.failed_entries.insert(client.slot);
  const auto has_failed = [&](const Client* other) { return level.failed_entries.contains(other->slot); };
  const bool unfit = !level.entered && (std::ranges::all_of(roster_.players(), has_failed) ||
                                        level.frame >= kFramesToWaitForEntries * level.frame_divisor);
  if (level.entered || unfit) roster_.strike(client, Weight::kSetback);
  return !unfit;
}

}  // namespace bulkhead
