#include "gameproc/module/serve.h"

#include <capnp/rpc-twoparty.h>

#include "gameproc/module/game_service.h"
#include "ipc/rpc/channel.h"

namespace bulkhead {

void serve_game(int channel_fd, int region) {
  Channel channel{kj::AutoCloseFd(channel_fd), {}};
  kj::EventLoop loop;
  kj::WaitScope scope(loop);

  capnp::ReaderOptions trusting;
  trusting.traversalLimitInWords = kj::maxValue;
  capnp::TwoPartyVatNetwork network(channel, capnp::rpc::twoparty::Side::SERVER, trusting);
  auto rpc = capnp::makeRpcServer(network, rpc::Game::Client(kj::heap<GameService>(region)));
  for (scope.poll(); channel.open(); scope.poll()) channel.receive();
}

}  // namespace bulkhead
