// Rungs 4 to 6: a fault that no checkpoint gets past costs the level, and nobody is dropped.
#include <csignal>

#include <fstream>
#include "fixture.h"

namespace bulkhead::testing {
namespace {

using FaultTest = ServerTest;

TEST_F(FaultTest, WithoutCheckpointsTheMapRestartsWithEveryone) {
  server.play({"+set sv_game_checkpoints 0"});
  const TestClient& ann = server.join("ann");
  TestClient& bob = server.join("bob");
  const std::vector<int> before = server.game_processes();
  bob.command("fault segv");

  server.wait_for("last words before segv");
  EXPECT_THAT(server.wait_for("game fault: "), HasSubstr("SIGSEGV in ClientCommand \"fault\" for bob"));
  EXPECT_THAT(server.wait_for("Recovery: "), StartsWith("rung 4"));
  server.wait_for("Crash report: ");
  wait_for_level(ann, 1);
  wait_for_level(bob, 1);
  EXPECT_EQ(map_of(ann), "maps/one.bsp");
  EXPECT_EQ(bob.slot, 1);
  EXPECT_EQ(server.count("last words"), 1);
  EXPECT_EQ(server.count("call: ClientConnect"), 4);
  EXPECT_THAT(server.game_processes(), ElementsAre(Not(before.at(0))));

  bob.command("fault abort");
  server.until([&] { return bob.printed.find("is blocked") != std::string::npos; });
}

TEST_F(FaultTest, ABuildKeepsItsAddressInAFreshProcessAndMapDrawsAnother) {
  const auto address_of_code = [&] {
    std::ifstream maps(fmt::format("/proc/{}/maps", server.running_process()));
    std::string line;
    while (std::getline(maps, line) && (line.find("game.so") == line.npos || line.find("r-x") == line.npos)) {
    }
    return line.substr(0, line.find('-'));
  };
  server.play({"+set sv_game_checkpoints 0"});
  const std::string first = address_of_code();
  ASSERT_THAT(first, Not(IsEmpty()));

  kill(server.running_process(), SIGKILL);
  server.wait_for("Playing one");
  EXPECT_EQ(address_of_code(), first);
  server.run("map one");
  EXPECT_NE(address_of_code(), first);
}

TEST_F(FaultTest, AKillFromOutsideIsSurvivedAgainAndAgain) {
  server.play({"+set sv_game_checkpoints 0"});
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
  server.wait_for("Crash report: ");
  server.until([&] { return descriptors() == before; });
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
  server.pass_frames(ann, 1);
  const TestClient& jinx = server.knock("jinx");
  server.until([&] { return jinx.state == TestClient::State::kDropped; });
  EXPECT_THAT(jinx.printed, HasSubstr("making the game fail again and again"));
  EXPECT_EQ(server.count("game fault"), 3);
  EXPECT_TRUE(ann.playing() && ann.levels_loaded == 1);
}

TEST_F(FaultTest, AMapThatNobodyCanEnterGivesWayToTheLastGoodOne) {
  server.play({"+set puppet_closed two"});
  const TestClient &ann = server.join("ann"), &bob = server.join("bob");
  server.type("gamemap two");
  EXPECT_THAT(server.wait_for("Recovery: rung 5"), HasSubstr("went back to one"));
  server.until([&] { return ann.playing() && bob.playing() && map_of(ann) == "maps/one.bsp"; });
}

TEST_F(FaultTest, OnePlayerWhoCannotEnterCostsThoseStillLoadingNothing) {
  server.play();
  TestClient& ann = server.join("ann");
  const TestClient& jinx = server.join("jinx");
  server.pass_frames(jinx, 1);
  ann.begins = false;
  server.type("puppet_fault SecondBegin; gamemap two");
  server.until([&] { return server.count("Recovery: rung 1") >= 10; });
  EXPECT_EQ(server.count("Going back"), 0);
}

TEST_F(FaultTest, ANewBuildGetsTheLastMapBeforeTheLastBuildDoes) {
  server.play();
  put("base/puppet/game.so", TestServer::mod("puppet_fixed"));
  server.run("map cursed");
  EXPECT_THAT(server.run("mapname; sv fault segv"),
              AllOf(HasSubstr("\"one\""), Not(HasSubstr("game fault"))));
}

TEST_F(FaultTest, CommandsBehindAFaultRunInTheFreshProcess) {
  server.play({"+set sv_game_checkpoints 0"});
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
  server.wait_for("Recovery: rung 6");
  server.wait_for("Restarting one in 0.5 s");
  server.wait_for("Restarting one in 1 s");
  server.run("puppet_fault none");
  wait_for_level(ann, ann.levels_loaded);
  server.pass_frames(ann, 3);
  EXPECT_TRUE(ann.playing());
}

}  // namespace
}  // namespace bulkhead::testing
