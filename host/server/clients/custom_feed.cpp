#include "host/server/clients/custom_feed.h"

#include <algorithm>
#include <utility>

namespace bulkhead {

// More would take so many fragments that a lossy line rarely delivered them all.
std::size_t CustomFeed::room_in(std::size_t frame_room) {
  return std::clamp<std::size_t>(frame_room / 3, kMaxCustomBytes + 88, 4000);
}

void CustomFeed::owe(Key key, const svc::Extension& content) {
  Owed& owed = owed_[key];
  owed.message = extension_message(content);
  owed.serial = ++serials_;
}

void CustomFeed::take(const CustomChanges& changes) {
  for (const auto& [id, state, data] : changes.entities) {
    hidden_.erase(number(id));
    hidden_.insert_if(state == CustomChanges::State::kHidden, number(id));
    Entity& entity = entities_[number(id)];
    const bool was_shown = std::exchange(entity.is_shown, state == CustomChanges::State::kShown);
    if (entity.is_shown) {
      if (!was_shown) entity.life = entity.life % 255 + 1;
      owe(number(id), svc::CustomEntity{id, entity.life, ++entity.revision, data});
    } else if (was_shown) {
      owe(number(id), svc::CustomEntity{id, 0, 0, {}});
    }
  }
  for (const svc::CustomValue& value : changes.values) {
    if (std::exchange(values_[value.index], value.bits) != value.bits) owe(kMaxEdicts + value.index, value);
  }
}

void CustomFeed::withdraw_entities() {
  hidden_ = {};
  for (int entity = 0; entity < kMaxEdicts; entity++) {
    if (std::exchange(entities_[entity].is_shown, false))
      owe(entity, svc::CustomEntity{static_cast<EntityId>(entity), 0, 0, {}});
  }
}

void CustomFeed::write(Writer& out, std::size_t room, std::int32_t frame) {
  std::vector<std::pair<const Key, Owed>*> queue;
  queue.reserve(owed_.size());
  for (auto& entry : owed_) queue.push_back(&entry);
  std::ranges::stable_sort(queue, {}, [](const auto* entry) { return entry->second.sent_in; });

  Sent& sent = sent_[static_cast<std::uint32_t>(frame) % sent_.size()] = {frame, {}};
  for (auto* const entry : queue) {
    Owed& owed = entry->second;
    if (owed.message.size() > room) continue;
    room -= owed.message.size();
    out.bytes(owed.message);
    owed.sent_in = frame;
    sent.versions.emplace_back(entry->first, owed.serial);
  }
}

void CustomFeed::acknowledge(std::int32_t frame) {
  Sent& sent = sent_[static_cast<std::uint32_t>(frame) % sent_.size()];
  if (sent.frame != frame) return;
  for (const auto& [key, serial] : std::exchange(sent.versions, {})) {
    if (const auto owed = owed_.find(key); owed != owed_.end() && owed->second.serial == serial)
      owed_.erase(owed);
  }
}

}  // namespace bulkhead
