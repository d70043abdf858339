// The other ends of a monitor's connections. All are on 127.0.0.1 or in the test's own folder, and none
// waits.
#pragma once

#include <kj/io.h>

#include <list>
#include <string>
#include <vector>

namespace bulkhead::testing {

// A port that nobody else is given. It refuses connections until this or the server listens on it.
class ReservedPort {
 public:
  ReservedPort();

  int number() const { return number_; }
  void listen() const;
  // Not open if nobody is waiting.
  kj::AutoCloseFd accept() const;

 private:
  kj::AutoCloseFd socket_;
  int number_ = 0;
};

class TcpPeer {
 public:
  explicit TcpPeer(kj::AutoCloseFd socket) : socket_(std::move(socket)) {}
  // If that is refused, it has ended.
  explicit TcpPeer(const ReservedPort& port);

  // As much as there is room for.
  void send(std::string_view text) const;
  void stop_sending() const;
  // Reads what has come, and returns whether the other end has closed.
  bool has_ended();

  std::string received;

 private:
  kj::AutoCloseFd socket_;
};

// The SDK server of Agones. It throws at a request that sdk.swagger.json does not allow.
class MockSidecar {
 public:
  const ReservedPort& port() const { return port_; }

  // Answers those who are waiting, and returns the paths of all calls so far but those for health.
  const std::vector<std::string>& serve();

  int pings = 0;
  std::string answer = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";

 private:
  void note(const std::string& request);

  ReservedPort port_;
  std::list<TcpPeer> callers_;
  std::vector<std::string> calls_;
};

// The socket of a service manager. The address is a path, or starts with @.
class NotifySocket {
 public:
  explicit NotifySocket(const std::string& address);

  // All that have come.
  const std::vector<std::string>& lines();
  int count(const std::string& line);

 private:
  kj::AutoCloseFd socket_;
  std::vector<std::string> lines_;
};

}  // namespace bulkhead::testing
