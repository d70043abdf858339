// What the engine does to a mod's world after a fault, without calling the mod.
#pragma once

#include "gameproc/module/runtime.h"
#include "ipc/rpc/game.capnp.h"

namespace bulkhead {

void remove_entity(Runtime& runtime, rpc::Input::RemoveEntity::Reader input);

// Makes an effect of every configstring and portal, and of the named cvars.
void restate(Runtime& runtime, capnp::List<capnp::Text>::Reader cvars);

}  // namespace bulkhead
