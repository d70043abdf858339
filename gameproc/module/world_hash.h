#pragma once

#include "gameproc/image/loaded_build.h"
#include "gameproc/module/runtime.h"
#include "ipc/rpc/game.capnp.h"

namespace bulkhead {

// Sums up the mod's state, so that the host can tell whether two runs of a step came to the same. Addresses
// differ from run to run, so a pointer counts by what it points to, or where that is unknown, as any other.
//
// With `audited`, the mod's build, `rest` covers all of its variables and blocks, and not just the clients.
void hash_world(const Runtime& runtime, int edict_count, const LoadedBuild* audited,
                rpc::WorldHash::Builder out);

}  // namespace bulkhead
