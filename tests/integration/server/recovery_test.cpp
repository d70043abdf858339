// Rungs 1 to 3: the match goes on through a fault, without a level load.
#include <csignal>
#include <thread>

#include "recovery_fixture.h"

namespace bulkhead::testing {
namespace {

struct Kind {
  const char* verb;
  const char* report;

  friend std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.verb; }
};

class EachFault : public RecoveryTest, public ::testing::WithParamInterface<Kind> {};

TEST_P(EachFault, CostsNothingButItsOwnCommand) {
  play({"+set sv_game_memory 64"});
  const std::string verb = GetParam().verb;
  if (verb == "loop" || verb == "sleep") server.run("sv_game_timeout 1000");
  server.act("sv count; sv clocks; sv tell 1 2 earlier; sv command \"echo queued\"");
  for (const std::string& command : {std::string("count"), std::string("tell 1 2 same"), "fault " + verb})
    bob->command(command);

  EXPECT_THAT(server.wait_for("game fault: "),
              AllOf(HasSubstr(GetParam().report), HasSubstr("in ClientCommand \"fault\" for bob")));
  EXPECT_THAT(recovery(),
              AllOf(StartsWith("rung 1"), HasSubstr("left out ClientCommand"), Not(HasSubstr("differs"))));
  EXPECT_EQ(stat(kStatCount), 2);
  expect_unbroken(verb != "loop" && verb != "sleep");
  EXPECT_EQ(ann->printed, "earlier\nsame\n");
  EXPECT_EQ(server.count("last words before " + verb), 1);
  EXPECT_EQ(server.count("queued\n"), 1);
  EXPECT_EQ(server.count("call: ClientConnect"), 2);
}

INSTANTIATE_TEST_SUITE_P(Recovery, EachFault,
                         ::testing::Values(Kind{"segv", "SIGSEGV"}, Kind{"abort", "SIGABRT"},
                                           Kind{"stack", "SIGSEGV"}, Kind{"wild", "SIGSEGV"},
                                           Kind{"memory", ""}, Kind{"exit", "exited with status 3"},
                                           Kind{"error", "raised the error \"as asked\""},
                                           Kind{"loop", "did not return within 1000 ms"},
                                           Kind{"sleep", "did not return within 1000 ms"},
                                           Kind{"junk", "broke the protocol"}),
                         [](const auto& test) { return std::string(test.param.verb); });

class EachSandbox : public RecoveryTest, public ::testing::WithParamInterface<int> {};

TEST_P(EachSandbox, KillsAtRandomMomentsLoseNothingAndLeakNothing) {
  play({fmt::format("+set sv_game_layers {}", GetParam()), "+set sv_game_audit 1"});
  Chance chance(GetParam());
  std::vector<std::ptrdiff_t> descriptors;
  for (int round = 1; round <= 24; round++) {
    server.type("sv count; sv clocks");
    server.pass_frames(*ann, chance.below(2));
    kill(server.running_process(), chance.one_in(2) ? SIGKILL : SIGSEGV);
    if (chance.one_in(3)) kill(server.running_process(), SIGKILL);  // Perhaps in the middle of the recovery.
    server.wait_for("Recovery: ");
    ASSERT_EQ(stat(kStatCount), round);
    const std::filesystem::directory_iterator open(fmt::format("/proc/{}/fd", server.pid()));
    descriptors.push_back(std::distance(begin(open), end(open)));
  }
  expect_unbroken(true);
  EXPECT_EQ(server.count("Recovery: "), server.count("Recovery: rung 1"));
  EXPECT_EQ(server.count("differs") + server.count("left out"), 0);
  EXPECT_LE(*std::min_element(descriptors.begin() + 18, descriptors.end()),
            *std::max_element(descriptors.begin() + 6, descriptors.begin() + 12));
  server.until([&] { return server.game_processes().size() == 1 && server.standbys().size() <= 4; });
}

TEST_P(EachSandbox, StandbysStayStoppedAndGoWithTheServer) {
  play({fmt::format("+set sv_game_layers {}", GetParam())});
  EXPECT_THAT(server.run("sv copy"), HasSubstr("copy: -1"));
  for (int i = 0; i < 6; i++) server.act("sv bump digit rewrite");
  server.until([&] { return server.standbys().size() == 4; });
  const std::vector<int> standbys = server.standbys();
  for (const int standby : standbys) kill(standby, SIGCONT);
  server.until([&] { return server.standbys().size() == 4 && server.game_processes().size() == 1; });

  const std::vector<int> all = server.children();
  kill(server.pid(), SIGKILL);
  for (const int pid : all) server.until([&] { return TestServer::has_ended(pid); });
}

INSTANTIATE_TEST_SUITE_P(Recovery, EachSandbox, ::testing::Values(1, 0),
                         [](const auto& test) { return test.param != 0 ? "AllLayers" : "Floor"; });

TEST_F(RecoveryTest, AStandbyThatIsKilledIsReplaced) {
  play();
  const std::vector<int> first = server.standbys();
  for (const int standby : first) kill(standby, SIGKILL);
  server.until([&] { return !server.standbys().empty() && server.standbys().back() != first.back(); });
  server.act("sv count");
  server.run("sv fault segv");
  EXPECT_THAT(server.output(), HasSubstr("Recovery: rung 1"));
  EXPECT_EQ(stat(kStatCount), 1);
}

TEST_F(RecoveryTest, AStallOfEverythingIsNoFaultAndOneOfTheModAloneLosesNothing) {
  play();
  server.run("sv_game_timeout 1000");
  const int game = server.running_process();
  kill(game, SIGSTOP);
  server.until([&, sent = ann->moves_made] { return ann->moves_made > sent + 5; });
  kill(server.pid(), SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  for (const int pid : {game, server.pid()}) kill(pid, SIGCONT);
  server.act("sv count");
  EXPECT_EQ(server.count("game fault"), 0);

  kill(game, SIGSTOP);
  EXPECT_THAT(recovery(), StartsWith("rung 1"));
  EXPECT_EQ(stat(kStatCount), 1);
}

TEST_F(RecoveryTest, ALevelLoadEndsAllCheckpoints) {
  play();
  const std::vector<int> before = server.standbys();
  server.run("gamemap two");
  wait_for_level(*ann, 1);
  for (const int standby : before) server.until([&] { return TestServer::has_ended(standby); });
  EXPECT_THAT(server.run("sv fault segv"), HasSubstr("rung 1"));
}

TEST_F(RecoveryTest, EdictsThatHaveMovedAreRecoveredToo) {
  play();
  for (const char* place : {"static", "heap"}) {
    server.act(fmt::format("sv move {}; sv bump digit rewrite; sv put 40 -280 0 24 7", place));
    EXPECT_THAT(server.act("sv fault segv"), AllOf(HasSubstr("rung 1"), Not(HasSubstr("differs"))));
    EXPECT_EQ(ann->entity(40)->models[0], 7);
  }
}

TEST_F(RecoveryTest, AReplayThatDiffersIsSaidToAndClientsGetAFullFrame) {
  play();
  server.act("sv pid");
  EXPECT_THAT(server.act("sv fault segv"), HasSubstr("to a world that differs"));
  expect_unbroken(true);
}

TEST_F(RecoveryTest, AnAuditAlsoSeesTheModsVariables) {
  play({"+set sv_game_audit 1"});
  server.act("sv hidepid");
  EXPECT_THAT(server.act("sv fault segv"), HasSubstr("to a world that differs"));
}

TEST_F(RecoveryTest, EntitiesThatCrashTheFrameGoAndTheOthersStay) {
  play();
  for (int i = 300; i < 306; i++) server.type(fmt::format("sv put {} -280 0 24", i));
  server.act("sv count");
  for (const char* command : {"poison 301", "poison 304"}) bob->command(command);
  EXPECT_THAT(server.wait_for("game fault: "), HasSubstr("in RunFrame, probably for entity 301"));
  EXPECT_THAT(recovery(), AllOf(StartsWith("rung 2"), HasSubstr("removed entity 301, removed entity 304")));
  EXPECT_EQ(stat(kStatCount), 1);
  for (int i = 300; i < 306; i++) EXPECT_EQ(ann->entity(i) == nullptr, i == 301 || i == 304) << i;
  for (const int i : {300, 301, 305}) EXPECT_EQ(server.count(fmt::format("thought of {}", i)), 1) << i;
  expect_unbroken(true);
}

TEST_F(RecoveryTest, AnEntityThatHangsTheFrameGoes) {
  play();
  server.type("sv_game_timeout 1000; sv put 300 -280 0 24; sv poison 300 hang");
  EXPECT_THAT(recovery(), AllOf(StartsWith("rung 2"), HasSubstr("removed entity 300")));
  EXPECT_THAT(server.wait_for("  think at "), StartsWith("puppet_state.c:"));
}

TEST_F(RecoveryTest, ACommandThatBreaksItsOwnFrameIsLeftOut) {
  play();
  bob->command("fuse 1");
  EXPECT_THAT(recovery(), AllOf(StartsWith("rung 1"), HasSubstr("left out ClientCommand \"fuse\"")));
  expect_unbroken(true);
}

TEST_F(RecoveryTest, OldDamageIsRolledBackButConnectionsAndTheAdminsCvarsAreNot) {
  play();
  server.act("sv force mods 1; set admins 1; sv count; sv bump digit rewrite");
  server.act(
      "sv force mods 2; set admins 2; sv count; sv configstring 1600 5; sv portal 1 1; sv put 40 288 0 24");
  ASSERT_NE(ann->entity(40), nullptr);
  server.run("kick bob");
  const TestClient& cat = server.join("cat");
  const int frame = ann->frame().number;
  server.type("sv fuse 3");

  EXPECT_THAT(recovery(), StartsWith("rung 3"));
  EXPECT_LT(stat(kStatCount), 2);
  EXPECT_THAT(ann->printed, HasSubstr("went back"));
  EXPECT_EQ(ann->configstrings[1600], "");
  EXPECT_GT(ann->frame().number, frame);
  EXPECT_EQ(ann->levels_loaded + cat.levels_loaded, 2);
  EXPECT_THAT(server.run("mods"), Not(HasSubstr("\"2\"")));
  EXPECT_THAT(server.run("sv cvar admins"), HasSubstr("[2]"));
  server.act("sv put 40 288 0 24");
  EXPECT_EQ(ann->entity(40), nullptr);
  EXPECT_EQ(ann->entity(2), nullptr);
  EXPECT_NE(ann->entity(cat.slot + 1), nullptr);
}

TEST_F(RecoveryTest, WhenNobodyCanMoveNobodyIsBlamed) {
  play();
  server.type("sv lame -1");
  server.wait_for("Recovery: rung 3");
  server.pass_frames(*ann, 3);
  EXPECT_TRUE(ann->playing() && bob->playing());
}

TEST_F(RecoveryTest, RollbacksThatDoNotLastEndInAFreshProcess) {
  play();
  for (const char* rung : {"rung 3", "rung 3", "rung 3", "rung 4"}) {
    server.type("sv fuse 2");
    EXPECT_THAT(server.wait_for("Recovery: "), StartsWith(rung));
  }
  wait_for_level(*ann, 1);
}

TEST_F(RecoveryTest, AModWithThreadsGetsNoNewCheckpoints) {
  play();
  server.act("sv thread; sv bump digit rewrite");
  EXPECT_THAT(server.run("game_status"), HasSubstr("since the mod has threads"));
}

TEST_F(RecoveryTest, APlayerHasTheCommandBlockedAndIsThenKicked) {
  play();
  for (int i = 0; i < 2; i++) {
    bob->command("fault segv");
    recovery();
  }
  bob->command("fault segv");
  server.until([&] { return bob->printed.find("is blocked") != std::string::npos; });
  ann->command("fault segv");
  recovery();
  for (int i = 0; i < 2; i++) bob->command("fault segv");
  server.until([&] { return bob->state == TestClient::State::kDropped; });
  EXPECT_THAT(bob->printed, HasSubstr("kicked for making the game fail"));
  EXPECT_EQ(server.count("game fault"), 3);
  expect_unbroken(true);
}

TEST_F(RecoveryTest, APlayerWhoseMovesCrashIsStoppedAlone) {
  play();
  server.type("sv lame 2");
  server.until([&] { return bob->state == TestClient::State::kDropped; });
  EXPECT_EQ(server.count("Recovery: "), server.count("Recovery: rung 1"));
  expect_unbroken(true);
}

TEST_F(RecoveryTest, APlayerWhoKeepsCausingRollbacksCostsNobodyTheLevel) {
  play();
  while (bob->playing()) {
    bob->command("fuse 3");
    server.pass_frames(*ann, 5);
  }
  EXPECT_EQ(server.count("Recovery: rung 3"), 3);
  EXPECT_EQ(ann->levels_loaded, 1);
}

TEST_F(RecoveryTest, APlayerWhoOnlyChatsThroughRollbacksStays) {
  play({"+set puppet_doom 20"});
  while (server.count("Recovery: rung 4") == 0 && bob->playing()) {
    bob->command("say hello");
    const int chats = server.count("said: hello") + server.count("Recovery: ");
    const std::size_t printed = bob->printed.size();
    server.until([&] {
      return server.count("said: hello") + server.count("Recovery: ") > chats ||
             bob->printed.size() > printed;
    });
  }
  EXPECT_EQ(server.count("kicked"), 0);
}

TEST_F(RecoveryTest, APlayerWhoCrashesClientConnectIsTurnedAway) {
  play();
  const TestClient& crasher = server.knock("crasher");
  server.until([&] { return crasher.state == TestClient::State::kRefused; });
  EXPECT_THAT(crasher.refusal, HasSubstr("failed while admitting you"));
  EXPECT_TRUE(server.join("cat").playing());
  expect_unbroken(true);
}

TEST_F(RecoveryTest, AnAddressThatKeepsHangingClientConnectMustWait) {
  play();
  server.run("sv_game_timeout 1000");
  for (std::string refusal; refusal.find("Try again in a minute") == refusal.npos;) {
    const TestClient& hanger = server.knock("hanger");
    server.until([&] { return hanger.state == TestClient::State::kRefused; });
    refusal = hanger.refusal;
    ASSERT_LE(server.count("game fault"), 2);
  }
  expect_unbroken(false);
}

TEST_F(RecoveryTest, ASignalThatTheModSendsItselfIsItsOwnFault) {
  play();
  server.type("sv terminate");
  recovery();
  EXPECT_EQ(server.count("game fault"), 1);
  EXPECT_EQ(server.count("left out ServerCommand"), 1);
}

TEST_F(RecoveryTest, APlayerWhoseLeavingCrashesLeavesNoBody) {
  play({"+set puppet_fault ClientDisconnect"});
  ASSERT_NE(ann->entity(2), nullptr);
  server.type("kick bob");
  EXPECT_THAT(recovery(), HasSubstr("left out ClientDisconnect"));
  EXPECT_EQ(ann->entity(2), nullptr);
}

TEST_F(RecoveryTest, AnRconCommandThatCrashesIsAnswered) {
  play({"+set rcon_password pw"});
  EXPECT_THAT(server.query("rcon pw sv fault segv"), HasSubstr("was killed by SIGSEGV"));
}

}  // namespace
}  // namespace bulkhead::testing
