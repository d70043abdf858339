// What the mod's resolver talks to about a name that no grant covers. It notes the name, and asks nobody.
#pragma once

#include <kj/io.h>

#include "host/supervisor/confine/denials.h"

namespace bulkhead {

class NameServer {
 public:
  explicit NameServer(Denials& denials);

  // What the resolver gets in place of its socket.
  int client_fd() const { return client_; }

  // Readable when service() has a question to turn down.
  int poll_fd() const { return server_; }
  void service();

 private:
  Denials& denials_;
  kj::AutoCloseFd server_;
  kj::AutoCloseFd client_;
};

}  // namespace bulkhead
