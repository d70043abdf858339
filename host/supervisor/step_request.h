#pragma once

#include <span>

#include "host/supervisor/inputs.h"
#include "ipc/rpc/game.capnp.h"
#include "shared/console/cvar.h"

namespace bulkhead {

// `library` is the name by which the game process can open the mod.
void write_step(rpc::Game::StepParams::Builder out, std::span<const Cvar> cvars,
                std::span<const Input> inputs, const std::string& library);

}  // namespace bulkhead
