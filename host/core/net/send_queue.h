#pragma once

#include <vector>

#include "host/core/net/socket_address.h"
#include "shared/base/bytes.h"

namespace bulkhead {

// Packets that leave a socket together, in few system calls.
class SendQueue {
 public:
  void add(const Address& to, ByteView packet);
  // One that cannot be sent is lost, like any other.
  void flush(int socket);

 private:
  Bytes packets_;  // End to end.
  std::vector<SocketAddress> peers_;
  std::vector<iovec> spaces_;
  std::vector<mmsghdr> headers_;
};

}  // namespace bulkhead
