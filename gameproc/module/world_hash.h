#pragma once

#include <span>

#include "gameproc/module/image.h"
#include "gameproc/module/runtime.h"
#include "ipc/rpc/game.capnp.h"

namespace bulkhead {

// Sums up the mod's state, so that the host can tell whether two runs of a step came to the same. Addresses
// differ from run to run, so a pointer counts by what it points to, or where that is unknown, as any other.
//
// With `image`, the mod's segments, `rest` covers all of its variables and blocks, and not just the clients.
void hash_world(const Runtime& runtime, int edict_count, std::span<const Segment> image,
                rpc::WorldHash::Builder out);

}  // namespace bulkhead
