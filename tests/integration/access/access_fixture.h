#pragma once

#include "../server/fixture.h"
#include "shared/console/tokens.h"
#include "shared/protocol/netchan.h"

namespace bulkhead::testing {

class AccessTest : public ServerTest {
 protected:
  Udp machine(int host) const { return Udp::from(host, server.port()); }

  std::string ask(const Udp& socket, const std::string& text) {
    socket.send_connectionless(text);
    std::optional<Bytes> answer;
    server.until([&] { return (answer = socket.receive()).has_value(); });
    return std::string(as_text(*answer).substr(kConnectionless.size()));
  }

  // The answers to all that has been sent. The server reads in order, so they are in once a later one is.
  std::vector<std::string> answers(const Udp& socket) {
    ask(machine(99), "ping");
    std::vector<std::string> list;
    while (const auto packet = socket.receive())
      list.emplace_back(as_text(*packet).substr(kConnectionless.size()));
    return list;
  }

  std::string connect(const Udp& socket, const std::string& userinfo = "") {
    const Words challenge = split_words(ask(socket, "getchallenge"));
    return ask(socket, fmt::format(R"(connect 34 {} {} "\name\guest{}")", ++qport_, challenge[1], userinfo));
  }

  // A fresh socket may get the port of one that has gone, and would then pass for it.
  std::string connect(int host, const std::string& userinfo = "") {
    return connect(sockets_.emplace_back(machine(host)), userinfo);
  }

  std::string as_mod(const std::string& commands) {
    const std::size_t start = server.output().size();
    server.type("sv command \"" + commands + "; echo the mod is done\"");
    server.wait_for("the mod is done");
    return server.output().substr(start);
  }

 private:
  std::list<Udp> sockets_;
  int qport_ = 30000;
};

inline constexpr const char* kAdmitted = "client_connect";

}  // namespace bulkhead::testing
