#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sockets.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

class MonitorTest : public ::testing::Test {
 protected:
  ~MonitorTest() noexcept override = default;

  std::string with_port() const { return fmt::format("+set sv_http_port {}", port.number()); }

  // Without waiting for a level.
  void start_serving(std::vector<std::string> arguments) {
    arguments.push_back(with_port());
    server.start(arguments);
    server.until([&] { return server.count("Serving /metrics") == 1; });
  }

  // All that comes back for these bytes.
  std::string exchange(std::string_view request) {
    TcpPeer peer(port);
    peer.send(request);
    peer.stop_sending();
    server.until([&] { return peer.has_ended(); });
    return peer.received;
  }

  std::string get(const std::string& path) {
    return exchange("GET " + path + " HTTP/1.1\r\nHost: test\r\n\r\n");
  }

  static std::string body_of(const std::string& answer) { return answer.substr(answer.find("\r\n\r\n") + 4); }

  // As "200 playing".
  std::string health() {
    const std::string answer = get("/healthz"), word = body_of(answer);
    return answer.substr(answer.find(' ') + 1, 4) + word.substr(0, word.size() - 1);
  }

  // Throws if there is no such series.
  double metric(const std::string& series) {
    const std::string page = get("/metrics");
    const std::size_t at = page.find("\n" + series + " ");
    if (at == std::string::npos) throw std::runtime_error("no " + series + " in:\n" + page);
    return std::stod(page.substr(at + series.size() + 2));
  }

  ReservedPort port;
  TestServer server;
};

}  // namespace bulkhead::testing
