#include "host/supervisor/snapshot.h"

#include "shared/abi/edict.h"

namespace bulkhead {
namespace {

constexpr std::size_t kEdictsFetchedAhead = 8;

bool has_something_to_show(const WireEntity& entity) {
  return entity.models[0] != 0 || entity.effects != 0 || entity.sound != 0 || entity.event != 0;
}

Placement checked_placement(Placement placement) {
  placement.num_clusters = std::clamp(placement.num_clusters, -1, kMaxEntityClusters);
  return placement;
}

Snapshot::Player checked_player(const Board::Player& player, ClientSlot slot, int max_clients) {
  const bool follows = player.viewed_slot >= 0 && player.viewed_slot < max_clients;
  return {player.present != 0, pack_player(player.state),
          entity_of(follows ? static_cast<ClientSlot>(player.viewed_slot) : slot)};
}

}  // namespace

void Snapshot::read(const SharedRegion& region, const EdictLayout& layout, Features features,
                    int max_clients) {
  entities.clear();
  slots_in_use.reset();
  for (int i = 1; i < layout.count; i++) {
    const std::size_t edict = layout.offset + layout.stride * i;
    // The other process has just written them, so they come from afar.
    for (const std::size_t field : {std::size_t{0}, layout.inuse_offset, layout.svflags_offset})
      region.prefetch(edict + kEdictsFetchedAhead * layout.stride + field);
    const auto has_bits = [&](std::size_t field, std::int32_t mask) {
      return region.copy<std::int32_t>(edict + field).check([&](std::int32_t value) {
        return (value & mask) != 0;
      });
    };
    const bool in_use = has_bits(layout.inuse_offset, -1);
    if (i <= max_clients) slots_in_use[i - 1] = in_use;
    if ((!in_use && features.has(Feature::kProperInuse)) || has_bits(layout.svflags_offset, kSvfNoClient))
      continue;

    const WireEntity state = region.copy<EntityState>(edict).check(
        [&](const EntityState& raw) { return pack_entity(static_cast<EntityId>(i), raw); });
    if (!has_something_to_show(state)) continue;
    const auto owner = region.copy<std::uint16_t>(offsetof(Board, owners) + i * sizeof(std::uint16_t));
    entities.push_back(
        {state, region.copy<Placement>(edict + layout.placement_offset).check(checked_placement),
         owner.check([](int raw) { return static_cast<EntityId>(raw < kMaxEdicts ? raw : 0); })});
  }

  players.resize(max_clients);
  for (int i = 0; i < max_clients; i++) {
    players[i] = region.copy<Board::Player>(offsetof(Board, players) + i * sizeof(Board::Player))
                     .check([&](const auto& raw) {
                       return checked_player(raw, static_cast<ClientSlot>(i), max_clients);
                     });
  }
}

}  // namespace bulkhead
