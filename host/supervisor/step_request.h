#pragma once

#include "host/supervisor/inputs.h"
#include "ipc/rpc/game.capnp.h"

namespace bulkhead {

// `library` is the name by which the game process can open the mod.
void write_step(rpc::Step::Builder out, const Request& request, const std::string& library);

// Throws a kj::Exception if it is malformed.
Request read_step(rpc::Step::Reader in);

}  // namespace bulkhead
