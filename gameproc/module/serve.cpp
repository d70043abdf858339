#include "gameproc/module/serve.h"

#include <capnp/rpc-twoparty.h>

#include "gameproc/checkpoint/standby.h"
#include "gameproc/heap/allocations.h"
#include "gameproc/module/game_service.h"
#include "ipc/rpc/channel.h"

namespace bulkhead {
namespace {

// Returns true in a standby that has taken over, and has another socket under the same number.
bool serve_connection(GameService& service, int socket, kj::WaitScope& scope) {
  Channel channel{kj::AutoCloseFd(socket), {}};
  capnp::TwoPartyVatNetwork network(channel, capnp::rpc::twoparty::Side::SERVER, trusting_reader());
  auto rpc = capnp::makeRpcServer(
      network, rpc::Game::Client(kj::Own<GameService>(&service, kj::NullDisposer::instance)));
  for (scope.poll(); channel.open(); scope.poll()) {
    // No promise is running here, and the answer is on its way.
    if (service.take_standby_request() && leave_standby(service.shared_pages())) {
      channel.abandon();
      return true;
    }
    channel.receive();
  }
  return false;
}

}  // namespace

void serve_game(int channel, int region) {
  const Unnoted rpc_layer;
  kj::EventLoop loop;
  kj::WaitScope scope(loop);
  GameService service(region, __builtin_frame_address(0));
  while (serve_connection(service, channel, scope)) scope.poll();
}

}  // namespace bulkhead
