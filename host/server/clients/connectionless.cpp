#include "host/server/clients/connectionless.h"

#include "shared/protocol/netchan.h"

namespace bulkhead {

void send_connectionless(Network& network, const Address& to, std::string_view text) {
  const std::string packet =
      std::string(kConnectionless).append(text.substr(0, kMaxPacket - kConnectionless.size()));
  network.send(to, as_bytes(packet));
}

void send_notice(Network& network, const Address& to, std::string_view line) {
  send_connectionless(network, to, fmt::format("print\n{}\n", line));
}

}  // namespace bulkhead
