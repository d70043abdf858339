#pragma once

#include <vector>

#include "tests/harness/udp.h"

namespace bulkhead::testing {

// Junk, queries, requests for challenges, bad connects and bad rcon, in turn, for a server on loopback. They
// come from 127.0.0.100 and the addresses after it.
class Flood {
 public:
  Flood(int port, int sources);

  void send(int packets);
  // Reads and counts what has come back.
  void drain();

  std::size_t packets_sent = 0, bytes_sent = 0, packets_back = 0, bytes_back = 0;

 private:
  std::vector<Udp> sources_;
  std::vector<std::string> packets_;
};

}  // namespace bulkhead::testing
