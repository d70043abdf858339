#include "gameproc/csqc/serve.h"

#include <capnp/rpc-twoparty.h>

#include "gameproc/csqc/turns.h"
#include "ipc/rpc/channel.h"

namespace bulkhead::csqc {
namespace {

class ModuleService final : public rpc::ClientModule::Server {
  kj::Promise<void> turn(TurnContext context) override {
    const Outcome& outcome = turns_.take(context.getParams().getTurn());
    context.releaseParams();
    to_rpc(outcome, context.getResults(capnp::MessageSize{words_for(outcome), 0}).initOutcome());
    return kj::READY_NOW;
  }

  Turns turns_;
};

}  // namespace

void serve_client(int socket) {
  kj::EventLoop loop;
  kj::WaitScope scope(loop);
  Channel channel{kj::AutoCloseFd(socket), {}};
  capnp::TwoPartyVatNetwork network(channel, capnp::rpc::twoparty::Side::SERVER, trusting_reader());
  auto rpc = capnp::makeRpcServer(network, rpc::ClientModule::Client(kj::heap<ModuleService>()));
  for (scope.poll(); channel.open(); scope.poll()) channel.receive();
}

}  // namespace bulkhead::csqc
