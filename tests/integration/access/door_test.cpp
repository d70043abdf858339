#include "access_fixture.h"
#include "tests/harness/flood.h"

namespace bulkhead::testing {
namespace {

using ::testing::SizeIs;

TEST_F(AccessTest, APasswordIsAskedForAndKeptFromTheMod) {
  put("base/puppet/private.cfg", "set sv_password sesame");
  server.play({"+exec private.cfg"});
  EXPECT_THAT(connect(2), HasSubstr("set your password"));
  EXPECT_THAT(connect(2, "\\password\\sesam"), HasSubstr("Invalid password"));
  server.join("ann", "\\password\\sesame").set_userinfo(R"(\name\anna\password\sesame)");
  server.wait_for("\\name\\anna");
  server.run("sv cvar sv_password; sv read puppet/private.cfg");
  as_mod("echo $sv_password; sv_password mine; dumpuser 0");
  EXPECT_THAT(server.output(), Not(HasSubstr("sesame")));
  EXPECT_EQ(connect(2, "\\password\\sesame"), kAdmitted);
}

TEST_F(AccessTest, GuessingIsStoppedForTheGuesserAlone) {
  server.play({"+set sv_password sesame", "+set rcon_password pw", "+set sv_auth_limit 1/h*2",
               "+set sv_rcon_limit 1/h*2"});
  for (int i = 0; i < 2; i++) EXPECT_THAT(connect(2, "\\password\\guess"), HasSubstr("Invalid password"));
  EXPECT_THAT(connect(2, "\\password\\sesame"), HasSubstr("Too many wrong passwords"));
  for (int i = 0; i < 4; i++) EXPECT_EQ(connect(3, "\\password\\sesame"), kAdmitted);

  const Udp guesser = machine(2), admin = machine(3);
  for (const char* guess : {"a", "b", "c", "pw"})
    guesser.send_connectionless(fmt::format("rcon {} echo in", guess));
  EXPECT_THAT(answers(guesser), ElementsAre(HasSubstr("Bad rcon"), HasSubstr("Bad rcon")));
  for (int i = 0; i < 30; i++) EXPECT_EQ(ask(admin, "rcon pw echo in"), "print\nin\n");

  int tried = 0;
  for (int host = 10; host < 40; host++) {
    const Udp socket = machine(host);
    socket.send_connectionless("rcon guess echo in");
    tried += static_cast<int>(answers(socket).size());
  }
  EXPECT_LE(tried, 8) << "many addresses are no way round it";
  EXPECT_EQ(ask(admin, "rcon pw echo in"), "print\nin\n") << "nor do they shut out a known admin";
}

TEST_F(AccessTest, ReservedSlotsNeedTheirPasswordAndOthersAreSentOn) {
  server.play({"+set maxclients 3", "+set sv_reserved_slots 2", "+set sv_reserved_password vip"});
  EXPECT_THAT(server.query("status"), HasSubstr("\\maxclients\\1"));
  EXPECT_EQ(connect(2, "\\password\\mods"), kAdmitted);
  EXPECT_THAT(server.wait_for("call: ClientConnect 1"), HasSubstr("\\password\\mods"));
  EXPECT_THAT(connect(3, "\\password\\guess"), HasSubstr("Server is full"));
  server.run("sv_redirect_address other.example:27911");
  const TestClient& late = server.knock("late");
  server.until([&] { return !late.heard(ServerOp::kStuffText).empty(); });
  EXPECT_THAT(std::string(as_text(late.heard(ServerOp::kStuffText)[0])),
              HasSubstr("connect other.example:27911\n"));
  for (const int host : {4, 5}) EXPECT_EQ(connect(host, "\\password\\vip"), kAdmitted);
  EXPECT_THAT(connect(6, "\\password\\vip"), HasSubstr("Server is full"));
}

TEST_F(AccessTest, ALockAndTheLimitsPerAddressRefuseNewPlayers) {
  server.play({"+set sv_iplimit 2"});
  const TestClient& ann = server.join("ann");
  EXPECT_EQ(connect(1), kAdmitted);
  EXPECT_THAT(connect(1), HasSubstr("Too many connections"));
  EXPECT_EQ(connect(2), kAdmitted);
  server.run("sv_locked 1; sv_connect_limit 1/h*1; map two");
  wait_for_level(ann, 1);
  const Udp socket = machine(3);
  EXPECT_THAT(connect(socket), HasSubstr("locked"));
  const Words challenge = split_words(ask(socket, "getchallenge"));
  socket.send_connectionless(fmt::format(R"(connect 34 1 {} "\name\again")", challenge[1]));
  EXPECT_THAT(answers(socket), IsEmpty());
}

TEST_F(AccessTest, StatusIsLimitedAndCanBeHidden) {
  server.play({"+set sv_uptime 1"});
  server.join("ann");
  EXPECT_THAT(server.query("status"), ::testing::ContainsRegex("uptime.0[0-9]\\.[0-9]{2}\n0 [0-9]+ \"ann\""));
  server.run("sv_status_show 1");
  EXPECT_THAT(server.query("status"), Not(HasSubstr("ann")));
  const Udp socket = machine(2);
  server.run("sv_status_show 0");
  socket.send_connectionless("status");
  EXPECT_THAT(answers(socket), IsEmpty());
  EXPECT_THAT(server.run("sv_status_show 2; sv_ratelimit_status 1/h*3; sv_status_limit fast"),
              HasSubstr("must be LIMIT"));
  for (int i = 0; i < 10; i++) socket.send_connectionless("status");
  EXPECT_THAT(answers(socket), SizeIs(3));
}

TEST_F(AccessTest, AFloodShutsNobodyElseOut) {
  server.play({"+set rcon_password pw"});
  const TestClient& ann = server.join("ann");
  Flood flood(server.port(), 2);
  // In helpings that the smallest socket buffer holds.
  for (int i = 0; i < 60; i++) {
    flood.send(80);
    ask(machine(99), "ping");
    flood.drain();
  }
  EXPECT_THAT(ask(machine(2), "status"), HasSubstr("\"ann\""));
  EXPECT_THAT(ask(machine(2), "rcon pw status"), HasSubstr("ann"));
  server.join("bob");
  server.pass_frames(ann, 2);
  EXPECT_TRUE(ann.playing());
  EXPECT_LT(flood.bytes_back, flood.bytes_sent);
}

TEST_F(AccessTest, MovesThatOutrunTheClockAreDropped) {
  server.play();
  TestClient& ann = server.join("ann");
  ann.silent = true;
  const auto moves_run_of = [&](int count) {
    server.pass_frames(ann, 3);
    const int before = ann.frame().player.stats[kStatMoves];
    UserCmd move{};
    move.msec = 250;
    Writer payload;
    write_client_message(payload, MoveMessage{ann.frame().number, {move, move, move}});
    for (int i = 0; i < count; i++) ann.send_raw(payload.view());
    server.act("sv say sent");
    return ann.frame().player.stats[kStatMoves] - before;
  };
  EXPECT_THAT(moves_run_of(100), AllOf(::testing::Ge(7), ::testing::Lt(60)));
  server.run("sv_enforcetime 0");
  EXPECT_EQ(moves_run_of(100), 100);
}

TEST_F(AccessTest, AnIdlePlayerIsDroppedAndOneWhoChatsIsNot) {
  server.play();
  const TestClient& idle = server.join("idle");
  TestClient& chatty = server.join("chatty");
  server.run("sv_idlekick 1.5");
  server.until([&] {
    chatty.command("say");
    return idle.state == TestClient::State::kDropped;
  });
  EXPECT_THAT(idle.printed, HasSubstr("idling"));
  server.pass_frames(chatty, 2);
  EXPECT_TRUE(chatty.playing());
}

TEST_F(AccessTest, NameChangesAreShownAndLimited) {
  server.play({"+set sv_show_name_changes 1", "+set sv_namechange_limit 1/h*1"});
  TestClient& ann = server.join("ann");
  ann.set_userinfo(R"(\name\anna)");
  server.until([&] { return ann.printed.find("ann changed name to anna\n") != std::string::npos; });
  ann.set_userinfo("\\na\x01me\\annie\\skin\\new");
  EXPECT_THAT(server.wait_for("\\name\\anna\\skin\\new"), Not(HasSubstr("annie")));
  server.until([&] { return ann.printed.find("too often") != std::string::npos; });
}

TEST_F(AccessTest, ClientsAreToldWhatTheAdminSet) {
  put("base/puppet/autoexec.cfg", R"(set sv_connectmessage "Hello\nthere"
addstuffcmd connect cmd say never; delstuffcmd connect 1; addstuffcmd begin cmd say began
addstuffcmd begin "cmd say $rcon_password")");
  server.play({"+set sv_downloadserver http://files.invalid/q2/"});
  EXPECT_EQ(server.count("only the terminal and rcon can"), 1);
  EXPECT_THAT(server.run("sv_downloadserver \"http://a b\""), HasSubstr("it stays"));
  EXPECT_EQ(connect(2), "client_connect dlserver=http://files.invalid/q2/");
  const TestClient& ann = server.join("ann");
  server.wait_for("say [began]");
  EXPECT_THAT(ann.printed, StartsWith("Hello\nthere\n"));
  server.run("stuff ann cmd say \"to one\"; stuffall \"cmd say all\"");
  server.wait_for("say [\"to one\"]");
  server.wait_for("say [all]");
  EXPECT_THAT(as_mod("stuffall rcon quit"), HasSubstr("only the terminal and rcon can"));
  EXPECT_EQ(server.count("never"), 0);
}

TEST_F(AccessTest, AMapIsDownloadedWithTheAdminsMessages) {
  const std::string file(3 * (kMaxPayload - kDownloadHeadBytes) + 1, 'x');
  put("base/puppet/maps/new.bsp", file);
  server.play({"+set sv_mapdownload_ok_message Coming", "+set sv_mapdownload_denied_message Sorry"});
  TestClient& ann = server.knock("ann");
  ann.begins = false;
  server.until([&] { return ann.levels_loaded == 1; });
  ann.command("download maps/new.bsp");
  server.until([&] { return ann.download == file; });
  ann.command("download http");
  ann.command("info");
  server.until([&] { return ann.printed.find("mapname") != std::string::npos; });
  EXPECT_TRUE(ann.download) << "a client's notice that it uses HTTP is not refused";
  ann.command("download maps/none.bsp");
  server.until([&] { return !ann.download; });
  EXPECT_THAT(ann.printed, AllOf(StartsWith("Coming\n"), ::testing::EndsWith("Sorry\n")));
}

}  // namespace
}  // namespace bulkhead::testing
