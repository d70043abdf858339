#include "host/supervisor/recovery/ledger.h"

#include <algorithm>

namespace bulkhead {

void Ledger::note(StepId id, const Step& step) {
  for (const Cvar& cvar : step.request.cvars) hosts_cvars_[cvar.name] = {id, cvar};
  note_muted(step);
  std::set<std::size_t> accepted;
  for (const Effect& effect : step.effects) {
    const auto* reply = std::get_if<effect::Reply>(&effect.what);
    if (reply != nullptr && reply->accepted) accepted.insert(effect.input);
  }
  for (std::size_t i = 0; i < step.request.inputs.size(); i++) {
    const Input& input = step.request.inputs[i];
    if (input.is<input::ServerCommand>()) last_server_command_ = id;
    if (const auto* load = std::get_if<input::Load>(&input.call))
      reload_ = {load->build, {}, load->placement};
    if (const auto* reload = std::get_if<input::Reload>(&input.call)) reload_ = *reload;
    if (input.client && !input.is<input::ClientThink>()) note_input(id, input, accepted.contains(i));
  }
}

void Ledger::note_muted(const Step& step) {
  for (const Effect& effect : step.effects) {
    const auto* cvar = std::get_if<Cvar>(&effect.what);
    if (cvar != nullptr && mods_cvars_.size() < kMaxCvars) mods_cvars_.insert(cvar->name);
  }
}

void Ledger::note_input(StepId id, const Input& input, bool accepted) {
  if (!input.is<input::ClientCommand>()) copy_of_roll_.reset();
  const auto* connect = std::get_if<input::ClientConnect>(&input.call);
  if (connect != nullptr || input.is<input::ClientDisconnect>() || input.is<input::RemoveEntity>())
    roll_.erase(*input.client);
  if (connect != nullptr && accepted) roll_.emplace(*input.client, Seat{++connections_, *connect});

  const auto found = roll_.find(*input.client);
  if (found == roll_.end()) return;
  Seat& seat = found->second;
  if (const auto* change = std::get_if<input::ClientUserinfoChanged>(&input.call))
    seat.userinfo = change->userinfo;
  if (input.is<input::ClientBegin>()) seat.begun = true;
  if (input.is<input::ClientCommand>()) seat.last_command = id;
}

Ledger::Page Ledger::page() {
  if (!copy_of_roll_) copy_of_roll_ = std::make_shared<Roll>(roll_);
  return {copy_of_roll_, reload_.build};
}

int Ledger::players() const {
  return static_cast<int>(std::ranges::count_if(roll_, [](const auto& entry) { return entry.second.begun; }));
}

Request Ledger::catch_up(StepId then, const Page& page) const {
  const Roll& roll = *page.roll;
  Request request;
  if (page.build.lock() != reload_.build) request.inputs.push_back({reload_});
  for (const auto& [name, sent] : hosts_cvars_) {
    if (sent.first > then) request.cvars.push_back(sent.second);
  }
  const auto same_connection = [](const Roll& other, ClientSlot slot, const Seat& seat) -> const Seat* {
    const auto found = other.find(slot);
    return found != other.end() && found->second.serial == seat.serial ? &found->second : nullptr;
  };
  for (const auto& [slot, seat] : roll) {
    if (seat.begun && same_connection(roll_, slot, seat) == nullptr)
      request.inputs.push_back({input::ClientDisconnect{}, slot});
  }
  for (const auto& [slot, seat] : roll_) {
    const Seat* known = same_connection(roll, slot, seat);
    if (known == nullptr) request.inputs.push_back({seat.connect, slot});
    if (seat.userinfo && (known == nullptr || known->userinfo != seat.userinfo))
      request.inputs.push_back({input::ClientUserinfoChanged{*seat.userinfo}, slot});
    if (seat.begun && (known == nullptr || !known->begun))
      request.inputs.push_back({input::ClientBegin{}, slot});
  }
  return request;
}

std::optional<ClientSlot> Ledger::likely_cause(StepId since, std::optional<EntityId> pointed_at) const {
  std::vector<ClientSlot> senders;
  for (const auto& [slot, seat] : roll_) {
    if (seat.last_command <= since) continue;
    if (entity_of(slot) == pointed_at) return slot;
    senders.push_back(slot);
  }
  return senders.size() == 1 && last_server_command_ <= since ? std::optional(senders.front()) : std::nullopt;
}

void Ledger::forget_commands() {
  for (auto& [slot, seat] : roll_) seat.last_command = {};
  last_server_command_ = {};
}

}  // namespace bulkhead
