#include "host/monitor/http_port.h"

#include <random>

#include "fixture.h"

namespace bulkhead::testing {
namespace {

using HttpPortTest = MonitorTest;

TEST_F(HttpPortTest, ItIsClosedUntilTheAdminOpensItAndThenOnLoopback) {
  server.play();
  EXPECT_EQ(server.count("http://"), 0);
  server.type(with_port().substr(1));
  EXPECT_EQ(server.wait_for("/status at "), fmt::format("http://127.0.0.1:{}", port.number()));
  EXPECT_THAT(get("/healthz"), StartsWith("HTTP/1.1 200 OK\r\n"));
  EXPECT_THAT(server.run("sv_http_ip localhost"), HasSubstr("must be an IP address"));
  server.type("sv_http_port 0");
  server.wait_for("The HTTP port has closed");
  EXPECT_THAT(get("/healthz"), IsEmpty());
}

TEST_F(HttpPortTest, NoModConfigOrRconOpensIt) {
  const std::string opening = with_port().substr(1);
  server.folder().put("base/puppet/autoexec.cfg", opening);
  server.folder().put("base/puppet/server.cfg", opening);
  server.play({"+set rcon_password pw", "+exec server.cfg"});
  EXPECT_THAT(server.query("rcon pw " + opening), HasSubstr("can be set only on the command line"));
  server.run(fmt::format("sv force sv_http_port {}", port.number()));
  server.run(fmt::format("sv command \"{}\"", opening));
  server.join("ann");
  EXPECT_EQ(server.count("sv_http_port can be set only"), 2);
  EXPECT_THAT(get("/healthz"), IsEmpty());
}

TEST_F(HttpPortTest, APortThatIsTakenDoesNotStopTheMatch) {
  port.listen();
  server.play({with_port()});
  EXPECT_THAT(server.output(), HasSubstr("Address already in use; choose another sv_http_port"));
  server.join("ann");
}

TEST_F(HttpPortTest, ItCanOnlyBeRead) {
  server.play({with_port()});
  EXPECT_THAT(get("/healthz?verbose=1"), StartsWith("HTTP/1.1 200 "));
  EXPECT_THAT(get("/../base/puppet/game.so"), StartsWith("HTTP/1.1 404 "));
  EXPECT_THAT(exchange("HEAD /metrics HTTP/1.0\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 200 "), EndsWith("\r\n\r\n")));
  EXPECT_THAT(exchange("POST /status HTTP/1.1\r\nContent-Length: 4\r\n\r\nquit"),
              StartsWith("HTTP/1.1 405 "));
  EXPECT_THAT(exchange("quit\r\n\r\n"), StartsWith("HTTP/1.1 400 "));
}

TEST_F(HttpPortTest, ARequestMayComeInPiecesAndOnlyTheFirstIsAnswered) {
  server.play({with_port()});
  TcpPeer peer(port);
  for (const char* piece : {"GET /hea", "lthz HTTP/1.1\r", "\n\r", "\nGET /metrics HTTP/1.1\r\n\r\n"}) {
    peer.send(piece);
    server.run("echo");
  }
  server.until([&] { return peer.has_ended(); });
  EXPECT_THAT(peer.received, AllOf(StartsWith("HTTP/1.1 200 "), Not(HasSubstr("bulkhead_"))));
}

TEST_F(HttpPortTest, SilentAndEndlessPeersKeepNobodyOut) {
  server.play({with_port()});
  const TestClient& ann = server.join("ann");
  std::list<TcpPeer> silent;
  for (std::size_t i = 0; i < 2 * HttpPort::kMostVisits; i++) silent.emplace_back(port).send("GET /met");
  TcpPeer endless(port);
  endless.send("GET /metrics HTTP/1.1\r\nCookie: ");
  server.until([&] {
    endless.send(std::string(8192, 'a'));
    return endless.has_ended();
  });
  EXPECT_EQ(health(), "200 playing");
  EXPECT_LE(std::ranges::count_if(silent, [](TcpPeer& peer) { return !peer.has_ended(); }),
            HttpPort::kMostVisits);
  server.pass_frames(ann, 2);
  EXPECT_TRUE(ann.playing());
  server.type("quit");
  EXPECT_EQ(server.wait_for_exit(), 0);
}

TEST_F(HttpPortTest, MangledRequestsLeaveNoTrace) {
  const std::vector<std::string> pieces{"GET ",
                                        "HEAD ",
                                        "CONNECT ",
                                        "/status",
                                        " HTTP/1.1",
                                        "\r\n",
                                        "\n",
                                        "\r",
                                        " ",
                                        ":",
                                        "\r\n\r\n",
                                        "\r\nContent-Length: ",
                                        "-1",
                                        "99999999999999999999",
                                        "\r\nTransfer-Encoding: ",
                                        "chunked",
                                        "\xff",
                                        std::string(1, '\0')};
  server.play({with_port()});
  server.run("echo");
  const std::size_t printed = server.output().size();
  std::mt19937 random(7);
  for (int i = 0; i < 80; i++) {
    std::string request = i % 2 == 0 ? "GET /status HTTP/1.1" : "";
    for (int left = 1 + i % 7; left > 0; left--) request += pieces[random() % pieces.size()];
    EXPECT_THAT(exchange(request + "\r\n\r\n"), StartsWith("HTTP/1.1 ")) << request;
  }
  EXPECT_THAT(health(), StartsWith("200 "));
  EXPECT_THAT(server.output().substr(printed), Not(HasSubstr("kj/")));
}

}  // namespace
}  // namespace bulkhead::testing
