// A mod that fails is replaced by a fresh process, and nobody is dropped.
#include <csignal>

#include "fixture.h"

namespace bulkhead::testing {
namespace {

using FaultTest = ServerTest;

struct Kind {
  const char* verb;
  const char* report;

  friend std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.verb; }
};

class EachFault : public ServerTest, public ::testing::WithParamInterface<Kind> {};

TEST_P(EachFault, IsReportedAndTheMapRestartsWithEveryone) {
  server.play();
  const TestClient& ann = server.join("ann");
  TestClient& bob = server.join("bob");
  const std::vector<int> before = server.game_processes();
  const std::string verb = GetParam().verb;
  if (verb == "loop" || verb == "sleep") server.run("sv_game_timeout 1000");
  bob.command("fault " + verb);

  server.wait_for("last words before " + verb);
  EXPECT_THAT(server.wait_for("game fault: "),
              AllOf(HasSubstr(GetParam().report), HasSubstr("in ClientCommand \"fault\" for bob")));
  wait_for_level(ann, 1);
  wait_for_level(bob, 1);
  EXPECT_EQ(map_of(ann), "maps/one.bsp");
  EXPECT_EQ(bob.slot, 1);
  EXPECT_EQ(server.count("last words"), 1);
  EXPECT_EQ(server.count("call: ClientConnect"), 4);
  EXPECT_THAT(server.game_processes(), ElementsAre(Not(before.at(0))));
}

INSTANTIATE_TEST_SUITE_P(Fault, EachFault,
                         ::testing::Values(Kind{"segv", "SIGSEGV"}, Kind{"abort", "SIGABRT"},
                                           Kind{"exit", "exited with status 3"},
                                           Kind{"error", "raised the error \"as asked\""},
                                           Kind{"loop", "did not return within 1000 ms"},
                                           Kind{"sleep", "did not return within 1000 ms"},
                                           Kind{"junk", "broke the protocol"}),
                         [](const auto& test) { return std::string(test.param.verb); });

TEST_F(FaultTest, AKillFromOutsideIsSurvivedAgainAndAgain) {
  server.play();
  const TestClient& ann = server.join("ann");
  const auto descriptors = [&] {
    const std::filesystem::directory_iterator open("/proc/" + std::to_string(server.pid()) + "/fd");
    return std::distance(begin(open), end(open));
  };
  const auto before = descriptors();
  for (int levels = 1; levels <= 6; levels++) {
    kill(server.game_processes().at(0), SIGKILL);
    wait_for_level(ann, levels);
  }
  EXPECT_EQ(server.count("was killed by SIGKILL"), 6);
  EXPECT_EQ(descriptors(), before);
}

TEST_F(FaultTest, TheHostServesWhileTheModHangs) {
  put("base/puppet/sound/a.wav", std::string(5000, 'x'));
  server.play({"+set rcon_password pw"});
  const TestClient& ann = server.join("ann");
  TestClient& loading = server.knock("loading");
  loading.begins = false;
  server.until([&] { return loading.levels_loaded == 1; });
  server.run("timeout 1");
  server.type("echo hanging; sv fault sleep");
  server.wait_for("hanging");

  EXPECT_THAT(server.query("status"), HasSubstr("\"ann\""));
  EXPECT_THAT(server.query("rcon pw status"), HasSubstr("ann"));
  loading.command("download sound/a.wav");
  server.until([&] { return loading.download == std::string(5000, 'x'); });
  EXPECT_TRUE(ann.playing());
  EXPECT_EQ(server.count("game fault"), 0);
}

TEST_F(FaultTest, ASecondSignalDoesNotWaitForAHungMod) {
  server.play();
  server.type("echo hanging; sv fault sleep");
  server.wait_for("hanging");
  kill(server.pid(), SIGINT);
  server.wait_for("Stopping for SIGINT");
  kill(server.pid(), SIGINT);
  EXPECT_EQ(server.wait_for_exit(), 1);
}

TEST_F(FaultTest, ASignalDoesNotWaitForAModThatIsLoading) {
  server.start({"+set puppet_hang 1", "+set sv_game_timeout 100", "+map one"});
  server.wait_for("Starting ");
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.wait_for_exit(), 0);
}

TEST_F(FaultTest, AClientThatKeepsCrashingTheModByJoiningIsTurnedAway) {
  server.play({"+set puppet_fault SecondBegin"});
  const TestClient& ann = server.join("ann");
  const TestClient& jinx = server.knock("jinx");
  server.until([&] { return jinx.state == TestClient::State::kDropped && ann.playing(); });
  EXPECT_THAT(jinx.printed, HasSubstr("keeps failing on your account"));
  EXPECT_EQ(server.count("game fault"), 3);
  EXPECT_EQ(server.count("in a fresh process"), 3);
}

TEST_F(FaultTest, CommandsBehindAFaultRunInTheFreshProcess) {
  server.play();
  EXPECT_THAT(server.run("sv fault segv; sv say next"),
              AllOf(HasSubstr("in ServerCommand \"sv fault\""), HasSubstr("said: next")));
}

TEST_F(FaultTest, AnImpossibleSoundIsAnError) {
  server.play();
  EXPECT_THAT(server.run("sv sound 1 1 0 1 2"), HasSubstr("a sound's volume is 2"));
}

TEST_F(FaultTest, AMapThatFailsGivesWayToTheLastGoodOne) {
  server.play();
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(server.run("gamemap cursed"), AllOf(HasSubstr("\"no spawn point on cursed\" in SpawnEntities"),
                                                  HasSubstr("Going back to one")));
  wait_for_level(ann, 1);
  EXPECT_EQ(map_of(ann), "maps/one.bsp");
}

TEST_F(FaultTest, AModThatFailsInInitGivesWayToTheLastGoodOne) {
  put("base/other/game.so", TestServer::mod("puppet"));
  put("base/other/autoexec.cfg", "set puppet_fault Init");
  server.play({"+set rcon_password pw"});
  const TestClient& ann = server.join("ann");
  server.type("game other; map two");
  server.wait_for("Going back to one");
  server.query("rcon pw puppet_fault none");
  wait_for_level(ann, 1);
  EXPECT_EQ(ann.game, "puppet");
  EXPECT_THAT(server.run("game"), HasSubstr("\"puppet\""));
}

TEST_F(FaultTest, AFaultOnTheWayOutDoesNotStopTheNextMap) {
  server.play({"+set puppet_fault WriteLevel"});
  EXPECT_THAT(server.run("gamemap two"), AllOf(HasSubstr("in WriteLevel"), HasSubstr("Playing two")));
  EXPECT_THAT(server.run("puppet_fault Shutdown; map one"),
              AllOf(HasSubstr("in Shutdown"), HasSubstr("Playing one")));
}

TEST_F(FaultTest, AModThatKeepsFailingIsRetriedMoreAndMoreSlowly) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.run("puppet_fault RunFrame");
  server.wait_for("Restarting one in 0.5 s");
  server.wait_for("Restarting one in 1 s");
  server.run("puppet_fault none");
  wait_for_level(ann, ann.levels_loaded);
  server.pass_frames(ann, 3);
  EXPECT_TRUE(ann.playing());
}

TEST_F(FaultTest, APlayerWhoCrashesClientConnectIsTurnedAway) {
  server.play();
  const TestClient& ann = server.join("ann");
  const TestClient& crasher = server.knock("crasher");
  server.until([&] { return crasher.state == TestClient::State::kRefused; });
  EXPECT_THAT(crasher.refusal, HasSubstr("failed while admitting you"));
  wait_for_level(ann, 1);
  EXPECT_TRUE(server.join("bob").playing());
}

}  // namespace
}  // namespace bulkhead::testing
