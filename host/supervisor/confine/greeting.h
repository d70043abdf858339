// The host's end of the launch socket.
#pragma once

#include <kj/io.h>
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace bulkhead {

struct Greeting {
  pid_t sender = 0;  // As the kernel vouches.
  kj::AutoCloseFd listener;
  std::vector<std::string> layers;
};

// Before the child starts. On failure, errno says why.
bool send_greeting(int socket, bool extra_layers);

// Never waits. Empty if the child ended without one.
std::optional<Greeting> receive_greeting(int socket);

}  // namespace bulkhead
