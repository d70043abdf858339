#include <fcntl.h>
#include <sys/wait.h>

#include <cstdlib>

#include "fixture.h"
#include "host/client/listen/mailbox.h"

namespace bulkhead::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

TEST_F(LocalServerTest, ItStartsIdleAndQuietDespiteTheClientsPartOfAutoexec) {
  files.folder().put("base/puppet/autoexec.cfg", "bind w +forward\nsensitivity 3\nset hostname Mine\n");
  start({"+map one", "+set rcon_password hush"});
  EXPECT_EQ(server->value_of("basedir"), files.folder().path() / "base");
  EXPECT_EQ(server->value_of("HostName"), "Mine");
  EXPECT_EQ(server->value_of("rcon_password"), "");
  EXPECT_EQ(server->value_of("dedicated"), "0");
  EXPECT_TRUE(server->knows("MAP"));
  EXPECT_FALSE(server->knows("quit"));
  EXPECT_THAT(server->names(), Contains("sv_listen"));
  run("set x 1");
  EXPECT_EQ(heard.log, "");
  EXPECT_FALSE(server->state().running);
}

TEST_F(LocalServerTest, ABadSettingIsReturned) {
  const auto started = try_to_start({"+set basedir nowhere"});
  ASSERT_FALSE(started);
  EXPECT_THAT(started.error().message, HasSubstr("nowhere is not a folder"));
}

TEST_F(LocalServerTest, ThePlayerComesByLoopbackWithNoSocketRateOrTimeout) {
  TestClient& player = play({"+set timeout 1", "+set timescale 2"});
  EXPECT_THAT(heard.log, AllOf(HasSubstr("\\ip\\loopback"), Not(HasSubstr("Listening"))));
  EXPECT_EQ(server->state().time_scale, 2);
  run("sv crowd 100");
  player.silent = true;
  pass_frames(player, 25);
  EXPECT_EQ(player.frames.back().number - player.frames.front().number + 1, std::ssize(player.frames));
  EXPECT_THAT(run("status"), HasSubstr("loopback"));
}

TEST_F(LocalServerTest, StatementsKeepTheirOrderAndTheirRights) {
  start();
  server->run("map one", Rights::kLocal);
  EXPECT_TRUE(server->state().busy);
  EXPECT_THAT(run("sv say after"), HasSubstr("said: after"));
  EXPECT_TRUE(server->state().running);
  for (const Rights rights : {Rights::kMod, Rights::kConfig}) {
    run("set sv_game_allow net:127.0.0.1:80", rights);
    run("set sv_listen 1", rights);
  }
  EXPECT_EQ(server->value_of("sv_game_allow"), "");
  EXPECT_EQ(server->value_of("sv_listen"), "0");
  run("echo a;killserver");
  EXPECT_TRUE(server->state().running);
}

TEST_F(LocalServerTest, AFailedMapSaysWhyAndLeavesItIdle) {
  files.folder().put("base/future/game.so", TestServer::mod("puppet_api4"));
  start();
  const auto failure_of = [&](const std::string& statement) {
    run(statement);
    EXPECT_FALSE(server->state().running) << statement;
    return std::exchange(heard.map_error, "");
  };
  EXPECT_THAT(failure_of("map missing"), HasSubstr("missing.bsp"));
  EXPECT_THAT(failure_of("map cursed"), HasSubstr("no spawn point on cursed"));
  EXPECT_THAT(failure_of("map demo1.dm2"), HasSubstr("demomap"));
  run("game future");
  EXPECT_THAT(failure_of("map one"), HasSubstr("future/game.so"));
}

TEST_F(LocalServerTest, GuestsComeOnlyWhileItListensAndNeverTakeThePlayersSlot) {
  start({"+set maxclients 2", "+set sv_listen 1"});
  run("map one");
  const TestClient& guest = join_as_guest();
  EXPECT_EQ(guest.slot, 1);
  EXPECT_THAT(join_as_guest().refusal, HasSubstr("full"));
  TestClient& player = join();
  EXPECT_EQ(player.slot, 0);

  run("sv_listen 0");
  run("map two");
  until([&] { return guest.state == TestClient::State::kDropped && player.levels_loaded == 2; });
  EXPECT_TRUE(Network(loop).listen({"127.0.0.1", static_cast<std::uint16_t>(listening_port())}));
}

TEST_F(LocalServerTest, APortInUseIsOnlyAWarning) {
  EXPECT_TRUE(
      play({"+set sv_listen 1", fmt::format("+set port {}", relay.addresses().front().port)}).playing());
  EXPECT_THAT(heard.log, HasSubstr("warning: cannot listen"));
  EXPECT_EQ(heard.map_error, "");
}

TEST_F(LocalServerTest, TheBundledGameIsFoundBesideThePlayersOwn) {
  files.folder().put("bundled/arena/game.so", TestServer::mod("puppet"));
  files.folder().put("bundled/arena/maps/pit.bsp", TestServer::map_bytes());
  TestClient& player = play();
  run("game arena");
  EXPECT_EQ(server->value_of("basedir"), files.folder().path() / "bundled");
  EXPECT_THAT(run("map pit"), HasSubstr("Playing pit"));
  EXPECT_THAT(run("sv cvar basedir"), HasSubstr("/bundled]"));
  until([&] { return player.game == "arena"; });
  run("game puppet");
  EXPECT_THAT(run("map two"), HasSubstr("Playing two"));
  EXPECT_THAT(run("sv cvar basedir"), HasSubstr("/base]"));
}

TEST_F(LocalServerTest, AGameForOneWaitsForItsPlayer) {
  start({"+set deathmatch 0"});
  server->set_player_away(true);
  run("map one");
  EXPECT_TRUE(join().playing());
  EXPECT_EQ(server->value_of("maxclients"), "1");
  EXPECT_EQ(frames_in_a_while(), 0U);
  EXPECT_EQ(server->state().time_scale, 0);
  server->set_player_away(false);
  EXPECT_GT(frames_in_a_while(), 0U);
  run("pause");
  EXPECT_EQ(frames_in_a_while(), 0U);

  server->set_player_away(true);
  run("deathmatch 1");
  EXPECT_THAT(run("map one"), HasSubstr("Init for 8"));
  EXPECT_THAT(run("pause"), HasSubstr("no single-player game"));
  EXPECT_GT(frames_in_a_while(), 0U);
}

TEST_F(LocalServerTest, DeathStartsTheLevelAgain) {
  TestClient& player = play({"+set deathmatch 0"});
  run("gamemap \"two$gate\"");
  heard.log.clear();
  run("sv command menu_loadgame");
  until([&] { return heard.log.find("Playing two") != std::string::npos && player.playing(); });
  EXPECT_THAT(heard.log, AllOf(HasSubstr("call: Init"), HasSubstr("SpawnEntities two at [gate]")));
}

TEST_F(LocalServerTest, TheDeadCannotSaveAndAreOfferedTheirSaves) {
  files.folder().put("base/puppet/game.so", TestServer::mod("keeper"));
  TestClient& player = play({"+set deathmatch 0"});
  run("sv set 5 11");
  EXPECT_THAT(run("save quick"), HasSubstr("Saved quick"));
  run("sv kill");
  pass_frames(player, 2);
  EXPECT_THAT(run("save quick"), HasSubstr("you are dead"));
  run("sv command menu_loadgame");
  until([&] { return heard.offers_saves; });

  run("game arena");
  run("killserver");
  run("load puppet/quick");
  EXPECT_THAT(run("sv show"), HasSubstr("gold 5, mark 11"));
  EXPECT_EQ(server->value_of("game"), "puppet");
}

TEST_F(LocalServerTest, InterludesComeBetweenTheLevelsOfOneGame) {
  start({"+set deathmatch 0"});
  run("map \"*ntro.cin+one\"");
  TestClient& player = knock();
  until([&] { return !interludes.empty(); });
  player.command(fmt::format("nextserver {}", interludes.back().id + 1));
  player.command(fmt::format("begin {}", interludes.back().id));
  EXPECT_EQ(frames_in_a_while(), 0U);
  EXPECT_EQ(server->state().time_scale, 1);
  watch(player, "ntro.cin");
  settle(player);

  heard.log.clear();
  run("sv command \"gamemap a.cin+b.dm2+c.pcx+two\"");
  watch(player, "a.cin");
  watch(player, "c.pcx");
  settle(player);
  EXPECT_EQ(player.configstrings[33], "maps/two.bsp");
  EXPECT_THAT(heard.log, Not(HasSubstr("call: Init")));

  run("sv command \"gamemap end.cin+victory.pcx\"");
  watch(player, "end.cin");
  EXPECT_TRUE(server->state().running);
  watch(player, "victory.pcx");
  until([&] { return player.state == TestClient::State::kDropped && !server->state().running; });
  EXPECT_EQ(interludes.size(), 5U);
}

TEST_F(LocalServerTest, AnInterludeNeedsNoGame) {
  start();
  run("map logo.cin");
  TestClient& player = knock();
  watch(player, "logo.cin");
  EXPECT_EQ(interludes.back().game, "puppet");
  until([&] { return !server->state().running; });
  run("map one");
  EXPECT_TRUE(join().playing());
}

TEST_F(LocalServerTest, EachRecoveryReloadAndRewindHasOneNotice) {
  TestClient& player = play({"+set timescale 10"});
  const auto notices_of = [&](const std::string& statement) {
    run(statement);
    settle(player);
    pass_frames(player, 2);
    return std::exchange(heard.notices, {});
  };
  EXPECT_THAT(notices_of("sv fault segv"), ElementsAre(StartsWith("The game failed and recovered")));
  EXPECT_THAT(notices_of("game_rewind 0.1"), ElementsAre(StartsWith("Rewound")));
  EXPECT_THAT(notices_of("game_reload"), ElementsAre(StartsWith("Reloaded game.so")));
  files.folder().put("base/puppet/game.so", TestServer::mod("puppet_api4"));
  EXPECT_THAT(notices_of("game_reload"), ElementsAre(StartsWith("Not reloaded")));
  run("sv_game_checkpoints 0");
  files.folder().put("base/puppet/game.so", TestServer::mod("puppet"));
  run("map two");
  run("sv fault segv");
  until([&] { return !heard.notices.empty(); });
  EXPECT_THAT(heard.notices, ElementsAre("The game failed. Restarting two."));
}

TEST_F(LocalServerTest, AModGetsAGraphAndNothingOfTheClients) {
  files.folder().put("base/snoop/game.so", TestServer::mod("snoop"));
  setenv("WAYLAND_DISPLAY", "the-clients", 1);
  const kj::AutoCloseFd inheritable(fcntl(STDERR_FILENO, F_DUPFD, 200));
  start({"+set game snoop"});
  EXPECT_THAT(run("map one"), AllOf(HasSubstr("descriptor: 2\n"), Not(HasSubstr("the-clients")),
                                    Not(HasSubstr(fmt::format("descriptor: {}\n", inheritable.get())))));
  unsetenv("WAYLAND_DISPLAY");
  until([&] { return !heard.graph.empty(); });
  EXPECT_EQ(heard.graph.front().value, 2.5F);
  EXPECT_EQ(heard.graph.front().colour, 0xd0);
  EXPECT_EQ(heard.graph.size() % 1024, 0U);
  EXPECT_THAT(heard.notices, IsEmpty());
}

TEST_F(LocalServerTest, ItsEndShutsTheModDownAndLeavesNoProcess) {
  play();
  run("sv write left.txt flushed");
  server.reset();
  EXPECT_EQ(read_file(files.folder().path() / "home/puppet/moddata/left.txt"), "flushed");
  EXPECT_LT(waitpid(-1, nullptr, WNOHANG), 0);
}

TEST(MailboxTest, ASideThatStandsStillCostsBoundedMemoryAndKeepsTheNewest) {
  Mailbox mailbox;
  for (std::size_t i = 0; i <= 2 * Mailbox::kMaxStatements; i++) {
    const std::string text = fmt::format("{:200}", i);
    mailbox.post_packet(as_bytes(text));
    mailbox.post_statement({text});
    mailbox.receive(as_bytes(text));
    mailbox.write_log(text);
    mailbox.notify(text);
  }
  const Mailbox::Mail mail = mailbox.take_mail();
  const LocalServer::News news = mailbox.take_news();
  EXPECT_LE(mail.packets.size(), Mailbox::kMaxPackets);
  EXPECT_EQ(mail.statements.size(), Mailbox::kMaxStatements);
  EXPECT_LE(news.packets.size(), Mailbox::kMaxPackets);
  EXPECT_EQ(as_text(news.packets.back()), fmt::format("{:200}", 2 * Mailbox::kMaxStatements));
  EXPECT_LE(news.log.size(), Mailbox::kMaxLogBytes);
  EXPECT_LE(news.notices.size(), Mailbox::kMaxNotices);
  EXPECT_EQ(news.notices.back().size(), Mailbox::kMaxNoticeBytes);
}

}  // namespace
}  // namespace bulkhead::testing
