// The host's end of the RPC connection to a confined process.
#pragma once

#include <capnp/rpc-twoparty.h>
#include <sys/socket.h>

#include <cstring>
#include <optional>

#include "ipc/rpc/channel.h"
#include "shared/base/result.h"

namespace bulkhead {

struct Sockets {
  kj::AutoCloseFd ours, theirs;
};

inline Result<Sockets> make_sockets() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return fail("cannot make a channel to the game process: {}", std::strerror(errno));
  constexpr int kRoomForAMap = 1 << 20;
  setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &kRoomForAMap, sizeof kRoomForAMap);
  return Sockets{kj::AutoCloseFd(ends[0]), kj::AutoCloseFd(ends[1])};
}

// Events and journals are plain data, so an answer is taken out of its RPC message.
template <typename Reader>
std::vector<std::uint64_t> flatten(Reader answer) {
  capnp::MallocMessageBuilder copy;
  copy.setRoot(answer);
  std::vector<std::uint64_t> words;
  append_message(words, copy.getSegmentsForOutput());
  return words;
}

// Why a call failed: the channel's own complaint, or else `symptom`. A channel that merely closed says
// nothing, since the process's end will say more.
inline std::optional<std::string> cause_of_break(const Channel& channel, std::string symptom) {
  if (!channel.offence().empty()) return channel.offence();
  return channel.open() ? std::optional(std::move(symptom)) : std::nullopt;
}

// It offers the process nothing to call.
template <typename Interface>
class RpcLink {
  using VatId = capnp::rpc::twoparty::VatId;
  using Side = capnp::rpc::twoparty::Side;

  // The RPC layer holds what it sends to the limit of size too, and a request may hold a map and a save.
  // Answers are held to the Channel's.
  static capnp::ReaderOptions distrustful() {
    capnp::ReaderOptions options = trusting_reader();
    options.nestingLimit = 16;
    return options;
  }

  typename Interface::Client bootstrap() {
    capnp::MallocMessageBuilder vat(8);
    vat.initRoot<VatId>().setSide(Side::SERVER);
    return system.bootstrap(vat.getRoot<VatId>()).template castAs<Interface>();
  }

 public:
  explicit RpcLink(Channel& channel) : network(channel, Side::CLIENT, distrustful()) {}

  capnp::TwoPartyVatNetwork network;
  capnp::RpcSystem<VatId> system = capnp::makeRpcClient(network);
  typename Interface::Client remote = bootstrap();
  kj::Promise<void> call = nullptr;
  kj::Promise<void> parting = nullptr;
};

}  // namespace bulkhead
