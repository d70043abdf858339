#include <unistd.h>

#include <csignal>

#include "fixture.h"
#include "host/monitor/systemd.h"

namespace bulkhead::testing {
namespace {

class SystemdTest : public MonitorTest {
 protected:
  SystemdTest() { server.set_variable("NOTIFY_SOCKET", path); }

  void wait_to_hear(NotifySocket& socket, const std::string& line, int times = 1) {
    server.until([&] { return socket.count(line) >= times; });
  }

  const std::string path = server.folder().path() / "notify";
};

TEST_F(SystemdTest, ItHearsOfTheServersWholeLife) {
  NotifySocket manager(path);
  server.play({"+set maxclients 4"});
  wait_to_hear(manager, "READY=1");
  server.join("ann");
  wait_to_hear(manager, "STATUS=playing: puppet on one, 1 of 4 players");
  server.run("map two");
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.wait_for_exit(), 0);
  EXPECT_EQ(manager.count("READY=1"), 1);
  EXPECT_EQ(manager.count("STOPPING=1"), 1);
  EXPECT_EQ(manager.count("WATCHDOG=1"), 0);
}

TEST_F(SystemdTest, AServerThatLoadsIsNotReadyButFeedsTheWatchdog) {
  NotifySocket manager(path);
  server.set_variable("WATCHDOG_USEC", "100000");
  server.start({"+set puppet_hang 1", "+map one"});
  wait_to_hear(manager, "WATCHDOG=1", manager.count("WATCHDOG=1") + 4);
  EXPECT_THAT(manager.lines(), AllOf(Contains(StartsWith("STATUS=loading")), Not(Contains("READY=1"))));
}

TEST_F(SystemdTest, AManagerThatComesLateHearsThatStartUpEndedWithoutAMap) {
  server.start({"+map missing"});
  server.until([&] { return server.count("systemd cannot be told") == 1; });
  NotifySocket manager(path);
  wait_to_hear(manager, "READY=1");
  EXPECT_THAT(manager.lines(), Contains("STATUS=idle"));
}

TEST_F(SystemdTest, AManagerThatDoesNotReadHoldsNothingUp) {
  const NotifySocket manager(path);
  server.set_variable("WATCHDOG_USEC", "2");
  server.play();
  server.pass_frames(server.join("ann"), 4);
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.wait_for_exit(), 0);
}

TEST_F(MonitorTest, TheManagersSocketMayBeAbstract) {
  const std::string address = "@" + server.folder().path().string();
  NotifySocket manager(address);
  server.set_variable("NOTIFY_SOCKET", address);
  server.play();
  server.until([&] { return manager.count("READY=1") == 1; });
}

TEST_F(SystemdTest, TheWatchdogIsFedOnlyIfItIsThisProcesses) {
  Log log([](std::string_view) {});
  const auto has_watchdog = [&](const std::string& usec, const std::string& pid) {
    return SystemdNotifier(log, {path, usec, pid}).deadline() != kNever;
  };
  EXPECT_TRUE(has_watchdog("1000000", std::to_string(getpid())));
  EXPECT_FALSE(has_watchdog("1000000", std::to_string(getpid() + 1)));
  EXPECT_FALSE(has_watchdog("0", ""));
  EXPECT_FALSE(has_watchdog("soon", ""));
}

TEST_F(MonitorTest, SigtermTellsClientsAndEndsWellWhileTheModHangsOrLoads) {
  for (const std::string trouble : {"sv fault loop", "set puppet_hang 1; map two"}) {
    TestServer each;
    each.play({"+set sv_game_timeout 1000"});
    const TestClient& ann = each.join("ann");
    each.type("echo troubled; " + trouble);
    each.wait_for(trouble.starts_with("sv") ? "troubled" : "Loading two");
    if (!trouble.starts_with("sv")) each.wait_for("Starting ");
    kill(each.pid(), SIGTERM);
    EXPECT_EQ(each.wait_for_exit(), 0) << trouble;
    EXPECT_EQ(ann.state, TestClient::State::kDropped) << trouble;
    EXPECT_THAT(ann.printed, HasSubstr("The server has shut down.")) << trouble;
  }
}

}  // namespace
}  // namespace bulkhead::testing
