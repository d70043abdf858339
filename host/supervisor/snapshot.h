// The host's copy of the world after a frame: checked, and already in the form that clients are sent.
#pragma once

#include <bitset>
#include <vector>

#include "host/supervisor/answer.h"
#include "ipc/memory/shared_region.h"
#include "shared/abi/features.h"
#include "shared/protocol/player_delta.h"

namespace bulkhead {

struct Snapshot {
  struct Entity {
    WireEntity state;
    // `num_clusters` is from -1 to kMaxEntityClusters. The other numbers are for the map to judge.
    Placement placement;
    EntityId owner;
  };

  struct Player {
    bool present = false;
    WirePlayer state;
    EntityId viewed{};  // Whose eyes it looks through.
  };

  std::vector<Entity> entities;           // Those with something to show, by rising number.
  std::vector<Player> players;            // By slot.
  std::bitset<kMaxClients> slots_in_use;  // A mod's bots fill slots that the server thinks are free.

  // Reuses the storage. Whatever the region holds, and however it changes meanwhile, the result is safe to
  // use.
  void read(const SharedRegion& region, const EdictLayout& layout, Features features, int max_clients);
};

}  // namespace bulkhead
