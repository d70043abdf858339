#include "gameproc/module/custom_sender.h"

#include <cstring>
#include <utility>

#include "gameproc/heap/allocations.h"
#include "gameproc/module/runtime.h"
#include "ipc/rpc/limits.h"
#include "shared/world/placement.h"

namespace bulkhead {
namespace {

using SendEntity = int (*)(Edict* self, Edict* viewer);

// Past this many bytes in one frame, the other viewers wait for the next, in which the order is another.
constexpr std::size_t kCustomAllowance = kMaxAnswerBytes / 4, kBytesPerChange = 32;
constexpr std::uint64_t kFramesPerPing = 10;

template <typename T>
T field_of(const void* holder, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(holder) + offset, sizeof value);
  return value;
}

int stats_taken_by(CustomSender::StatType type) {
  return type == CustomSender::StatType::kString ? kStatsInString : 1;
}

}  // namespace

Status CustomSender::set_entity_fields(int send_entity, int version) {
  if (std::cmp_less(std::min(send_entity, version), sizeof(Edict)))
    return fail("both must be the offsets of fields that the mod adds to edict_t");
  fields_.emplace(EntityFields{static_cast<std::size_t>(send_entity), static_cast<std::size_t>(version)});
  return kOk;
}

Status CustomSender::add_stat(int index, StatType type, Holder holder, int offset) {
  if (type != StatType::kString && type != StatType::kWhole && type != StatType::kBits)
    return fail("the type is {}, and must be 1, 2 or 8", static_cast<int>(type));
  if (index < kMaxStats || index > kFirstScore - stats_taken_by(type))
    return fail("the index is {}, and must be from {} to {}", index, kMaxStats,
                kFirstScore - stats_taken_by(type));
  if (offset < 0) return fail("the offset is negative");
  for (const auto& [first, stat] : stats_) {
    if (first != index && first < index + stats_taken_by(type) && index < first + stats_taken_by(stat.type))
      return fail("stat {} would overlap stat {}; a string takes {}", index, first, kStatsInString);
  }
  const Unnoted the_engines;
  stats_.insert_or_assign(index, Stat{type, holder, static_cast<std::size_t>(offset)});
  return kOk;
}

void CustomSender::forget_fields() {
  fields_.reset();
  stats_.clear();
  viewers_.clear();
}

void CustomSender::take_viewers(capnp::List<rpc::Input::Ping>::Reader pings) {
  const Unnoted the_engines;
  std::map<ClientSlot, Viewer> before = std::exchange(viewers_, {});
  for (const auto ping : pings) {
    if (ping.getViewing() == 0) continue;
    const auto slot = static_cast<ClientSlot>(ping.getClient());
    if (auto known = before.extract(slot); known && known.mapped().viewing == ping.getViewing()) {
      viewers_.insert(std::move(known));
    } else {
      viewers_[slot].viewing = ping.getViewing();
    }
  }
}

void CustomSender::publish() {
  if (viewers_.empty()) return;
  const Unnoted the_engines;
  check_fields();
  note_scores();
  std::size_t bytes = 0;
  auto next = std::next(viewers_.begin(), static_cast<std::ptrdiff_t>(frames_++ % viewers_.size()));
  for (std::size_t left = viewers_.size(); left > 0 && bytes < kCustomAllowance; left--) {
    auto& [slot, viewer] = *next;
    if (++next == viewers_.end()) next = viewers_.begin();
    const Edict& player = runtime_.edicts()[number(entity_of(slot))];
    if (player.client == nullptr || !runtime_.connected.contains(slot)) continue;
    CustomChanges changes{slot, viewer.viewing};
    read_stats(player);
    compare_values(viewer, changes);
    compare_entities(viewer, changes);
    for (const CustomChanges::Entity& entity : changes.entities)
      bytes += kBytesPerChange + entity.data.size();
    runtime_.effects.custom(changes);
  }
}

// The size of an edict is not known yet when they are named.
void CustomSender::check_fields() {
  const std::size_t stride = runtime_.edicts().stride;
  if (fields_ &&
      std::max(fields_->send_entity + sizeof(SendEntity), fields_->version + sizeof(int)) > stride) {
    runtime_.effects.warn("SetEntityFields was given an offset beyond edict_size, so no entity is sent");
    fields_.reset();
  }
  std::erase_if(stats_, [&](const auto& entry) {
    const bool is_beyond =
        entry.second.holder == Holder::kEdict && entry.second.offset + sizeof(int) > stride;
    if (is_beyond) runtime_.effects.warn(fmt::format("stat {} lies beyond edict_size", entry.first));
    return is_beyond;
  });
}

void CustomSender::note_scores() {
  for (int slot = 0; slot < runtime_.max_clients; slot++) {
    const Edict& player = runtime_.edicts()[slot + 1];
    std::uint32_t& bits = values_[kFirstScore + slot];
    if (player.inuse == 0 || player.client == nullptr) {
      bits = 0;
      continue;
    }
    Score score = Score::of(bits);
    score.frags = player.client->ps.stats[kStatFrags];
    if (bits == 0 || frames_ % kFramesPerPing == 0)
      score.ping = static_cast<std::int16_t>(std::clamp(player.client->ping, 0, 9999));
    bits = score.packed();
  }
}

void CustomSender::read_stats(const Edict& player) {
  std::fill_n(values_.begin(), kFirstScore, 0);
  for (const auto& [index, stat] : stats_) {
    const void* const holder =
        stat.holder == Holder::kEdict ? static_cast<const void*>(&player) : player.client;
    if (stat.type == StatType::kString) {
      const char* const text = static_cast<const char*>(holder) + stat.offset;
      std::memcpy(&values_[index], text, strnlen(text, kStatsInString * sizeof values_[index]));
    } else {
      values_[index] = stat.type == StatType::kWhole ? truncate_to_int(field_of<float>(holder, stat.offset))
                                                     : field_of<std::int32_t>(holder, stat.offset);
    }
  }
}

void CustomSender::compare_values(Viewer& viewer, CustomChanges& changes) const {
  for (int index = kMaxStats; index < kCustomValues; index++) {
    if (!viewer.values || (*viewer.values)[index] != values_[index])
      changes.values.push_back({index, values_[index]});
  }
  viewer.values = values_;
}

void CustomSender::compare_entities(Viewer& viewer, CustomChanges& changes) {
  const int own = number(entity_of(changes.client));
  const PlayerState& state = runtime_.edicts()[own].client->ps;
  const Vec3 eye = from_eighths(state.pmove.origin) + state.viewoffset;
  const Map& map = runtime_.map();
  map.pvs_around(eye, visible_);
  std::array<std::uint8_t, 32> areas{};
  runtime_.world().portals().write_area_bits(map.locate(eye).area, areas);

  const auto is_offered = [&](int number) {
    if (!fields_ || number >= std::min(runtime_.exports->num_edicts, runtime_.edicts().capacity))
      return false;
    const Edict& edict = runtime_.edicts()[number];
    if (edict.inuse == 0 || (edict.svflags & kSvfNoClient) != 0) return false;
    return field_of<SendEntity>(&edict, fields_->send_entity) != nullptr;
  };
  for (int number = 1; number < kMaxEdicts; number++) {
    Viewer::Entity& known = viewer.entities[number];
    const Edict* const edict = is_offered(number) ? &runtime_.edicts()[number] : nullptr;
    const std::int32_t version = edict != nullptr ? field_of<std::int32_t>(edict, fields_->version) : 0;
    const bool is_seen = edict != nullptr && (number == own || edict->linkcount == 0 ||
                                              is_in_sight(edict->placement, map, areas, visible_));
    // An edict that has been freed and spawned again within a frame is another entity.
    const auto writer = is_seen ? field_of<std::uintptr_t>(edict, fields_->send_entity) : 0;
    const bool is_another =
        is_seen && known.state && (writer != known.writer || edict->linkcount < known.links);
    if ((!is_seen || is_another) && std::exchange(known.state, State::kGone) != State::kGone)
      changes.entities.push_back({static_cast<EntityId>(number), State::kGone});
    if (!is_seen) continue;
    if (known.state.value_or(State::kGone) == State::kGone || known.version != version)
      known = {changes.entities.emplace_back(write_entity(number, runtime_.edicts()[own])).state, version,
               writer};
    known.links = edict->linkcount;
  }
}

CustomChanges::Entity CustomSender::write_entity(int number, Edict& viewer) {
  Edict& edict = runtime_.edicts()[number];
  Writer unsent = std::exchange(runtime_.message, {});
  const bool is_shown = [&] {
    const Noted the_mods;
    return field_of<SendEntity>(&edict, fields_->send_entity)(&edict, &viewer) != 0;
  }();
  const Writer written = std::exchange(runtime_.message, std::move(unsent));
  const auto id = static_cast<EntityId>(number);
  if (!is_shown) return {id, State::kHidden};
  if (written.size() <= kMaxCustomBytes) return {id, State::kShown, written.copy()};
  runtime_.effects.warn(
      fmt::format("SendEntity wrote more than {} bytes, so the ordinary entity is sent", kMaxCustomBytes));
  return {id, State::kGone};
}

}  // namespace bulkhead
