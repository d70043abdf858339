#pragma once

#include <capnp/message.h>
#include <capnp/rpc.capnp.h>

#include <string_view>

#include "ipc/rpc/game.capnp.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {

// The RPC message that answers a step. It starts as a proper one, with no effects.
struct Response {
  explicit Response(std::uint32_t question);

  capnp::rpc::Return::Builder as_return() { return message.getRoot<capnp::rpc::Message>().getReturn(); }
  rpc::Answer::Completed::Builder completed();

  capnp::MallocMessageBuilder message;
};

void send(capnp::MessageBuilder& message);

// Does what is named, and sends the response if that leaves one to send.
void play_trick(std::string_view name, Response& response, Chance& chance);

}  // namespace bulkhead::testing
