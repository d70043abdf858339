#include "host/supervisor/recovery/remedies.h"

#include <algorithm>
#include <set>

namespace bulkhead {
namespace {

// A wrong guess about a hang costs a whole deadline.
constexpr std::size_t kGuessesAtCrash = 4, kGuessesAtHang = 2;
constexpr std::size_t kMostRemoved = 32;

bool is_command(const Input& input) {
  return input.is<input::ClientCommand>() || input.is<input::ServerCommand>();
}

bool is_dispensable(const Input& input) {
  return input.is<input::ClientCommand>() || input.is<input::ClientThink>() ||
         input.is<input::ClientUserinfoChanged>();
}

bool is_essential(const Input& input) {
  return input.is<input::Load>() || input.is<input::Init>() || input.is<input::Shutdown>() ||
         input.is<input::SpawnEntities>() || input.is<input::ReadGame>() || input.is<input::ReadLevel>() ||
         input.is<input::PutFile>();
}

bool calls_for_one_thing(const Input& input) {
  return !input.is<input::RunFrame>() && !input.is<input::RemoveEntity>() && !input.is<input::Restate>();
}

}  // namespace

void drop_inputs_of(ClientSlot slot, std::vector<Input>& inputs, std::size_t from) {
  const auto first = inputs.begin() + static_cast<std::ptrdiff_t>(from);
  const auto last = std::find_if(first, inputs.end(), [&](const Input& input) {
    return input.client == slot && input.is<input::ClientConnect>();
  });
  inputs.erase(std::remove_if(first, last, [&](const Input& input) { return input.client == slot; }), last);
}

Remedies::Verdict Remedies::answer(const Fault& fault) {
  confirming_hang_ = cause_was_new_ = false;
  if (fault.is_of_new_build()) {
    cause_was_new_ = true;
    return drop(std::ranges::find_if(inputs_, &Input::is<input::Reload>) - inputs_.begin());
  }
  const Input* input = fault.input();
  if (input != nullptr && is_essential(*input)) return Verdict::kHopeless;
  if (input == nullptr || !calls_for_one_thing(*input)) return guess(fault);

  // Removals come just before the frame, which is last, so only what is left out shifts an input's place.
  std::size_t index = 0;
  for (std::size_t sent = 0; is_left_out(inputs_[index]) || sent++ < *fault.input_index;) index++;
  cause_was_new_ = true;
  return drop(index);
}

Remedies::Verdict Remedies::drop(std::size_t index) {
  const Input input = inputs_[index];
  const auto place = inputs_.begin() + static_cast<std::ptrdiff_t>(index);
  if (input.is<input::ClientDisconnect>()) {  // Or the body would stay for ever.
    place->call = input::RemoveEntity{entity_of(*input.client), false};
  } else {
    inputs_.erase(place);
  }
  dropped_.push_back(input);
  if (!input.client) return Verdict::kTryAgain;

  const ClientSlot slot = *input.client;
  if (input.is<input::ClientBegin>()) drop_inputs_of(slot, inputs_, index);
  if (++faults_[slot] > 1) {
    const auto goes = [&](const Input& other) { return other.client == slot && is_dispensable(other); };
    inputs_.erase(std::remove_if(inputs_.begin() + static_cast<std::ptrdiff_t>(index), inputs_.end(), goes),
                  inputs_.end());
  }

  // When most players cannot move, the fault is not theirs.
  if (input.is<input::ClientThink>()) faulty_moves_[slot]++;
  const auto stuck = std::ranges::count_if(faulty_moves_, [](const auto& entry) { return entry.second > 1; });
  if (stuck == 0 || 2 * stuck <= world_.players) return Verdict::kTryAgain;
  std::erase_if(dropped_, [](const Input& dropped) { return dropped.is<input::ClientThink>(); });
  faulty_moves_.clear();
  return Verdict::kExhausted;
}

Remedies::Verdict Remedies::guess(const Fault& fault) {
  if (!may_guess_) return Verdict::kExhausted;
  if (++unexplained_ == 1) {
    cause_was_new_ = true;
    // A process that was merely stopped names no suspect, and deserves its whole time again.
    confirming_hang_ = fault.kind == Fault::Kind::kHang && !fault.suspects.empty();
    studied_ = fault;
    return Verdict::kTryAgain;
  }
  if (unexplained_ == 2) {
    make_guesses(*studied_);
    return guesses_.empty() ? Verdict::kExhausted : Verdict::kTryAgain;
  }

  if (guesses_.empty()) return Verdict::kExhausted;
  const Guess tried = guesses_.front();
  guesses_.pop_front();
  if (const auto* removal = std::get_if<input::RemoveEntity>(&tried)) {
    const bool same_place = fault.signature() == studied_->signature();
    const bool another_entity =
        !fault.suspects.empty() && std::ranges::count(studied_->suspects, fault.suspects.front()) == 0;
    if (same_place && another_entity && confirmed_.size() + 1 < kMostRemoved) {
      // The guess was right, and more of its kind have the same fault.
      confirmed_.push_back(*removal);
      studied_ = fault;
      make_guesses(fault);
    } else if (!same_place && removal->wipe && fault.kind != Fault::Kind::kHang) {
      // Someone may have needed what was wiped.
      guesses_.push_front(input::RemoveEntity{removal->entity, false});
    }
  }
  return guesses_.empty() ? Verdict::kExhausted : Verdict::kTryAgain;
}

void Remedies::make_guesses(const Fault& fault) {
  const std::size_t most = fault.kind == Fault::Kind::kHang ? kGuessesAtHang : kGuessesAtCrash;
  guesses_.clear();
  const bool in_frame = fault.input() != nullptr && fault.input()->is<input::RunFrame>();
  for (const EntityId suspect : fault.suspects) {
    if (in_frame && world_.may_remove && number(suspect) > world_.max_clients && guesses_.size() < most)
      guesses_.emplace_back(input::RemoveEntity{suspect, true});
  }

  std::set<std::optional<ClientSlot>> senders;
  for (const Input& input : inputs_) {
    if (!is_command(input) || senders.contains(input.client)) continue;
    const bool pointed_at =
        input.client && !fault.suspects.empty() && fault.suspects.front() == entity_of(*input.client);
    if (!pointed_at && senders.size() >= most) continue;
    senders.insert(input.client);
    guesses_.insert(pointed_at ? guesses_.begin() : guesses_.end(), WithoutCommandsOf{input.client});
  }
}

void Remedies::start_from_older_world() {
  may_guess_ = confirming_hang_ = false;
  guesses_.clear();
  confirmed_.clear();
}

bool Remedies::is_left_out(const Input& input) const {
  const auto* without = guesses_.empty() ? nullptr : std::get_if<WithoutCommandsOf>(&guesses_.front());
  return without != nullptr && is_command(input) && input.client == without->sender;
}

std::vector<input::RemoveEntity> Remedies::removals() const {
  std::vector<input::RemoveEntity> list = confirmed_;
  if (const auto* removal = guesses_.empty() ? nullptr : std::get_if<input::RemoveEntity>(&guesses_.front()))
    list.push_back(*removal);
  return list;
}

std::vector<Input> Remedies::inputs() const {
  std::vector<Input> list;
  for (const Input& input : inputs_) {
    if (input.is<input::RunFrame>()) {
      for (const input::RemoveEntity& removal : removals()) list.push_back({removal});
    }
    if (!is_left_out(input)) list.push_back(input);
  }
  return list;
}

std::vector<Input> Remedies::culprits() const {
  std::vector<Input> list = dropped_;
  const auto last =
      std::find_if(inputs_.rbegin(), inputs_.rend(), [&](const Input& in) { return is_left_out(in); });
  if (last != inputs_.rend()) list.push_back(*last);
  return list;
}

std::vector<EntityId> Remedies::removed() const {
  std::vector<EntityId> list;
  for (const input::RemoveEntity& removal : removals()) list.push_back(removal.entity);
  return list;
}

}  // namespace bulkhead
