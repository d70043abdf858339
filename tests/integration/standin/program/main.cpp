// Stands in for bulkhead-gameproc, as a mod that has taken that process over could. It writes the RPC
// messages by hand, and answers each step properly until `sv TRICK SEED` tells it otherwise.
#include <capnp/serialize.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>

#include "gameproc/sandbox/sandbox.h"
#include "ipc/launch/descriptors.h"
#include "ipc/memory/shared_region.h"
#include "tricks.h"

namespace bulkhead::testing {
namespace {

void offer_game(std::uint32_t question) {
  Response response(question);
  auto results = response.as_return().initResults();
  results.initCapTable(1)[0].setSenderHosted(0);
  // A builder with no table of capabilities cannot point at one, so the pointer is written by hand.
  const std::uint64_t first_capability = 3;
  const auto pointers = capnp::AnyStruct::Reader(results.asReader()).getDataSection().end();
  std::memcpy(const_cast<kj::byte*>(pointers), &first_capability, sizeof first_capability);
  send(response.message);
}

void answer_step(capnp::rpc::Call::Reader call) {
  Response response(call.getQuestionId());
  const auto inputs = call.getParams().getContent().getAs<rpc::Game::StepParams>().getStep().getInputs();
  for (std::uint32_t i = 0; i < inputs.size(); i++) {
    if (inputs[i].isClientConnect()) {  // The tests have one client.
      auto effect = response.completed().initEffects(1)[0];
      effect.setInput(i);
      effect.initReply().setAccepted(true);
      effect.getReply().setUserinfo(inputs[i].getClientConnect().getUserinfo());
    } else if (inputs[i].isServerCommand()) {
      const std::uint32_t begun = i + 1;
      if (pwrite(kRegionDescriptor, &begun, sizeof begun, offsetof(Board, progress.inputs_begun)) < 0)
        std::abort();
      const auto words = inputs[i].getServerCommand().getArgv();
      Chance chance(words[2].parseAs<unsigned>());
      return play_trick(words[1].cStr(), response, chance);
    }
  }
  send(response.message);
}

[[noreturn]] void serve() {
  for (;;) {
    capnp::StreamFdMessageReader reader(kChannelDescriptor);
    const auto message = reader.getRoot<capnp::rpc::Message>();
    if (message.isBootstrap()) offer_game(message.getBootstrap().getQuestionId());
    if (message.isCall()) answer_step(message.getCall());
  }
}

}  // namespace
}  // namespace bulkhead::testing

int main() {
  using namespace bulkhead;
  Board::Player player{};
  player.present = 1;
  if (!enter_sandbox() || pwrite(kRegionDescriptor, &player, sizeof player, offsetof(Board, players)) < 0)
    return EXIT_FAILURE;
  testing::serve();
}
