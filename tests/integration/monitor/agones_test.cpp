#include <csignal>

#include "fixture.h"

namespace bulkhead::testing {
namespace {

class AgonesTest : public MonitorTest {
 protected:
  AgonesTest() { server.set_variable("AGONES_SDK_HTTP_PORT", std::to_string(sidecar.port().number())); }
  ~AgonesTest() noexcept override = default;

  const std::vector<std::string>& wait_for_calls(std::size_t count) {
    server.until([&] { return sidecar.serve().size() >= count; });
    return sidecar.serve();
  }

  MockSidecar sidecar;
};

TEST_F(AgonesTest, AServerIsAllocatedWhileItHasPlayers) {
  sidecar.port().listen();
  server.play({"+set sv_agones_linger 0"});
  EXPECT_THAT(wait_for_calls(1), ElementsAre("/ready"));
  TestClient& ann = server.join("ann");
  EXPECT_THAT(wait_for_calls(2), ElementsAre("/ready", "/allocate"));
  ann.command("disconnect");
  wait_for_calls(3);
  kill(server.pid(), SIGTERM);
  EXPECT_THAT(wait_for_calls(4), ElementsAre("/ready", "/allocate", "/ready", "/shutdown"));
  EXPECT_EQ(server.wait_for_exit(), 0);
  EXPECT_EQ(server.count("without an answer"), 0);
}

TEST_F(AgonesTest, AServerLingersAfterItsLastPlayer) {
  sidecar.port().listen();
  server.play();
  TestClient& ann = server.join("ann");
  wait_for_calls(2);
  ann.command("disconnect");
  server.wait_for("call: ClientDisconnect");
  server.pass_frames(server.join("bob"), 1);
  server.type("quit");
  EXPECT_THAT(wait_for_calls(3), ElementsAre("/ready", "/allocate", "/shutdown"));
}

TEST_F(AgonesTest, AllocationCanBeLeftToAMatchmaker) {
  sidecar.port().listen();
  server.play({"+set sv_agones_allocate 0"});
  wait_for_calls(1);
  server.pass_frames(server.join("ann"), 2);
  server.type("quit");
  EXPECT_THAT(wait_for_calls(2), ElementsAre("/ready", "/shutdown"));
}

TEST_F(AgonesTest, ReadyIsRepeatedUntilALateOrFailingSidecarTakesIt) {
  server.play();
  server.until([&] { return server.count("Connection refused; trying again") == 1; });
  const std::string good = std::exchange(sidecar.answer, "HTTP/1.1 503 Later\r\nContent-Length: 0\r\n\r\n");
  sidecar.port().listen();
  wait_for_calls(1);
  sidecar.answer = "\xff not HTTP\r\n\r\n";
  wait_for_calls(2);
  sidecar.answer = good;
  EXPECT_THAT(wait_for_calls(3), ElementsAre("/ready", "/ready", "/ready"));
  server.wait_for("Agones: reported /ready");
  EXPECT_EQ(server.count("trying again"), 1);
}

TEST_F(AgonesTest, AServerThatLoadsIsHealthyButNotReady) {
  sidecar.port().listen();
  server.start({"+set puppet_hang 1", "+map one"});
  server.until([&] { return !sidecar.serve().empty() || sidecar.pings >= 2; });
  EXPECT_THAT(sidecar.serve(), IsEmpty());
}

TEST_F(AgonesTest, AServerWithoutAGameIsNeitherHealthyNorReady) {
  sidecar.port().listen();
  server.start({});
  server.type("quit");
  EXPECT_THAT(wait_for_calls(1), ElementsAre("/shutdown"));
  EXPECT_EQ(sidecar.pings, 0);
}

TEST_F(AgonesTest, ASidecarThatNeverAnswersHoldsUpNeitherTheMatchNorTheExit) {
  sidecar.port().listen();
  server.play();
  const TestClient& ann = server.join("ann");
  server.pass_frames(ann, 2);
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.wait_for_exit(), 0);
  EXPECT_EQ(ann.state, TestClient::State::kDropped);
  EXPECT_EQ(server.count("leaving without an answer to /shutdown"), 1);
}

TEST_F(MonitorTest, ASidecarsPortThatIsNoNumberIsNamed) {
  server.set_variable("AGONES_SDK_HTTP_PORT", "soon");
  server.play();
  EXPECT_THAT(server.output(), HasSubstr("AGONES_SDK_HTTP_PORT is \"soon\", which is no port"));
}

}  // namespace
}  // namespace bulkhead::testing
