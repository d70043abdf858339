#pragma once

#include <set>

#include "host/server/match/map_file.h"
#include "host/server/match/unit.h"
#include "host/supervisor/snapshot.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/frame.h"
#include "shared/world/area_portals.h"

namespace bulkhead {

// The host's side of the level being played: what clients are sent.
struct Level {
  // The mod's QuakeC for clients.
  struct Program {
    std::string checksum;  // Empty if it has none.
    std::shared_ptr<const Bytes> bytes;
  };

  // Fills in the configstrings that are the engine's.
  Level(std::shared_ptr<const MapFile> map_file, int max_clients, float air_accelerate);

  const Map& map() const { return *file->map; }

  std::vector<input::Configstring> list_configstrings() const;

  // What the engine must keep to return to this level, beside the file that `writer` made of it.
  Visit save(std::string writer) const;
  void restore(const Visit& saved);

  // Whether a bot has that slot, or a player of the save had it.
  bool is_spoken_for(int slot) const {
    return snapshot.slots_in_use[slot] || (slot < std::ssize(awaited) && !awaited[slot].empty());
  }

  // From the snapshot.
  void make_baselines();

  std::shared_ptr<const MapFile> file;
  Configstrings configstrings;
  AreaPortals portals;
  std::optional<Program> program;  // Once a client could use it.
  Baselines baselines{};
  Snapshot snapshot;
  std::int32_t frame =
      0;  // The last that was sent. It never goes back, and key frames are multiples of the divisor.
  int frame_divisor = 1;              // Frames in a tenth of a second.
  std::int64_t spawned_in_frame = 0;  // Of the game session.

  bool entered = false;  // By a player, with ClientBegin completed.
  std::set<ClientSlot> failed_entries;

  std::vector<std::string> awaited;  // By slot, the players of the save that it was loaded from.
  bool has_bodies = false;           // They stand where they were saved, and cannot defend themselves.
};

}  // namespace bulkhead
