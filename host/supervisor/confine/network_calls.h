// The system calls that lead to the network, and the files that the resolver reads.
//
// The mod's socket() gives a blank that leads nowhere. When it names a granted address, the host connects a
// socket of its own and puts that in the blank's place. No call with an address ever proceeds in the kernel.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/destinations.h"
#include "host/supervisor/confine/name_server.h"

namespace bulkhead {

class NetworkCalls {
 public:
  NetworkCalls(std::vector<NetworkGrant> grants, Denials& denials);

  // Answers the call, or takes it to answer after a look-up, or returns false if it is not about the network.
  bool answer(Call& call);

  // One is readable when service() has work.
  std::array<int, 2> poll_fds() const { return {destinations_.poll_fd(), name_server_.poll_fd()}; }
  void service();

 private:
  bool answer_open(Call& call);
  bool put_off(Call& call, std::chrono::steady_clock::duration tolerable_age);
  void make_blank(Call& call);
  void connect(Call& call);
  void send_to(Call& call);
  int refuse(std::string_view verb, const std::optional<Endpoint>& wanted);

  Denials& denials_;
  Destinations destinations_;
  NameServer name_server_;
  std::vector<Call> put_off_;
  std::map<std::string, kj::AutoCloseFd> senders_;  // For sendto(), by endpoint.
};

}  // namespace bulkhead
