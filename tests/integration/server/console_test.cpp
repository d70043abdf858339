// The command line, configs, rcon, and the rights of a mod at the console.
#include <csignal>
#include <thread>

#include "fixture.h"
#include "host/server/server.h"

namespace bulkhead::testing {
namespace {

using StartUpTest = ServerTest;
using ConsoleTest = ServerTest;

TEST_F(StartUpTest, HelpAndVersionExitAtOnce) {
  server.spawn({"--help"});
  EXPECT_EQ(server.wait_for_exit(), 0);
  server.spawn({"--version"});
  EXPECT_EQ(server.wait_for_exit(), 0);
  EXPECT_THAT(server.output(), AllOf(StartsWith("Usage: bulkhead-server"), HasSubstr("\nBulkhead 0.")));
}

TEST_F(StartUpTest, ABadArgumentIsNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {"--port", "--port is no option"},
      {"+set port 70000", "port must be a number from 0 to 65535"},
      {"+set basedir nowhere", "nowhere is not a folder"},
      {"+set game ../up", "game must be the name of a folder"}};
  for (const auto& [argument, complaint] : cases) {
    server.spawn({argument});
    EXPECT_EQ(server.wait_for_exit(), 2);
    EXPECT_THAT(server.output(), HasSubstr(complaint));
  }
}

TEST_F(StartUpTest, APortInUseEndsIt) {
  server.play();
  TestServer second;
  second.spawn(
      {"+set basedir base", "+set net_ip 127.0.0.1", "+set net_port " + std::to_string(server.port())});
  EXPECT_EQ(second.wait_for_exit(), 1);
  EXPECT_THAT(second.output(), HasSubstr("Address already in use"));
}

TEST_F(StartUpTest, WithNothingNamedBotsFightInTheBundledGame) {
  server.spawn({"+set ip 127.0.0.1", "+set port 0", "+set timescale 10", "+set fraglimit 2"});
  EXPECT_EQ(server.wait_for("Playing "), "foundry");
  EXPECT_EQ(server.wait_for("Playing "), "cloister") << "the frag limit was reached";
  server.run("fraglimit 0; timescale 1");
  EXPECT_EQ(server.join("ann").game, "arena");
}

TEST_F(StartUpTest, ABundledMapCanBeNamed) {
  server.spawn({"+set ip 127.0.0.1", "+set port 0", "+map cloister"});
  EXPECT_EQ(server.wait_for("Playing "), "cloister");
  EXPECT_THAT(server.run("hostname"), HasSubstr("Bulkhead Arena"));
  EXPECT_EQ(server.count("foundry"), 0);
}

TEST_F(StartUpTest, DataInTheWorkingDirectoryIsPreferredToTheBundledGame) {
  put("BaseQ2/Maps/Mine.BSP", TestServer::map_bytes());
  put("BaseQ2/gamex86_64.so", TestServer::mod("puppet"));
  server.spawn({"+set ip 127.0.0.1", "+set port 0", "+map mine"});
  EXPECT_THAT(server.wait_for("Starting "), HasSubstr("BaseQ2/gamex86_64.so"));
  server.wait_for("Playing mine");
  EXPECT_EQ(server.join("ann").game, "");
}

TEST_F(StartUpTest, TheCommandLineOutranksAutoexec) {
  put("base/puppet/autoexec.cfg", "set hostname config\nset fraglimit 7");
  server.play({"+set", "hostname", "two words"});
  EXPECT_THAT(server.query("status"), AllOf(HasSubstr("\\hostname\\two words"), HasSubstr("\\fraglimit\\7")));
  EXPECT_THAT(server.run("set hostname later; hostname"), HasSubstr("\"later\""));
}

TEST_F(StartUpTest, NothingFromAnAutoexecEverChangesTheCommandLinesPasswordAddressOrGame) {
  const std::string grab = "set rcon_password theirs; net_ip 127.0.0.2; port 1; game baseq2";
  put("base/puppet/more.cfg", grab);
  put("base/puppet/autoexec.cfg", "alias trap \"" + grab + "; fraglimit 7\"; set bait rcon_password; wait; " +
                                      grab + "; exec more.cfg; echo waited");
  put("base/other/game.so", TestServer::mod("puppet"));
  put("base/other/autoexec.cfg", grab);
  put("base/other/server.cfg", "set rcon_password newer");
  server.play({"+set rcon_password mine", "+set fraglimit 5"});
  server.until([&] { return server.count("waited") == 1; });
  server.run("trap; $bait theirs; game other; map one; exec autoexec.cfg");
  EXPECT_EQ(server.count("was set on the command line"), 21);
  EXPECT_EQ(server.query("rcon mine echo $ip $port $game $fraglimit"), "print\n127.0.0.1 0 other 7\n");
  EXPECT_THAT(server.run("exec server.cfg; rcon_password"), HasSubstr("\"newer\""));
}

TEST_F(StartUpTest, AConfigFromWindowsChoosesTheGameAndStartsTheMap) {
  put("base/baseq2/SERVER.CFG",
      "\xef\xbb\xbfset game puppet\r\nset net_port 0 // any; quit\r\nexec more\r\nmap one");
  put("base/puppet/more.cfg", "set hostname \"My Server\"\r\n\r\nnonsense\r\nset maxclients 5");
  server.spawn({"+set basedir base", "+set ip 127.0.0.1", "+exec server.cfg", "+sv say after"});
  server.wait_for("more.cfg:3: Unknown command \"nonsense\"");
  server.wait_for("call: Init for 5");
  server.wait_for("said: after");
  EXPECT_THAT(server.query("status"), HasSubstr("\\hostname\\My Server\\"));
}

TEST_F(StartUpTest, TwoServersRunInOneProcess) {
  const auto host = [&](const std::string& name, std::string& output) {
    EventLoop loop;
    Log log([&](std::string_view text) { output += text; });
    const std::filesystem::path root = server.folder().path();
    const auto own = std::make_unique<Server>(
        loop, log,
        Places{root, root, root / name, root,
               std::filesystem::path(BULKHEAD_SERVER).replace_filename("bulkhead-gameproc")},
        Server::Entropy{});
    const std::vector<std::string> line{"+set basedir base", "+set game puppet",      "+set ip 127.0.0.1",
                                        "+set port 0",       "+set hostname " + name, "+map one",
                                        "+wait 3",           "+sv cvar hostname",     "+quit"};
    ASSERT_TRUE(own->start(*CommandLine::parse(line)));
    while (!own->exit_status()) own->handle(loop.next(own->deadline()));
    EXPECT_EQ(own->exit_status(), 0);
  };
  std::string first, second;
  std::thread other([&] { host("second", second); });
  host("first", first);
  other.join();
  EXPECT_THAT(first, HasSubstr("cvar hostname: [first]"));
  EXPECT_THAT(second, HasSubstr("cvar hostname: [second]"));
}

TEST_F(ConsoleTest, QuitAndSignalsTellClientsAndLetTheModFinish) {
  for (const bool by_signal : {false, true}) {
    TestServer each;
    each.play();
    const TestClient& ann = each.join("ann");
    each.run("sv write puppet/log.txt unflushed");
    const std::vector<int> children = each.children();
    by_signal ? static_cast<void>(kill(each.pid(), SIGTERM)) : each.type("quit");
    EXPECT_EQ(each.wait_for_exit(), 0);
    EXPECT_EQ(ann.state, TestClient::State::kDropped);
    EXPECT_THAT(ann.printed, HasSubstr("The server has shut down."));
    EXPECT_EQ(each.count("call: Shutdown"), 1);
    EXPECT_EQ(read_file(each.folder().path() / "home/puppet/moddata/log.txt"), "unflushed");
    EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(children.at(0))));
  }
}

TEST_F(ConsoleTest, TheEndOfInputChangesNothing) {
  server.play({"+set rcon_password pw"});
  server.close_input();
  server.join("ann");
  server.wait_for("call: ClientBegin 1");
  EXPECT_EQ(server.query("rcon pw echo alive"), "print\nalive\n");
}

TEST_F(ConsoleTest, KillserverLeavesTheConsoleAndRcon) {
  server.play({"+set rcon_password pw"});
  const TestClient& ann = server.join("ann");
  EXPECT_THAT(server.act("killserver; sv say x"),
              AllOf(HasSubstr("call: Shutdown"), HasSubstr("no game is running")));
  EXPECT_EQ(ann.state, TestClient::State::kDropped);
  EXPECT_THAT(server.children(), IsEmpty());
  server.query("rcon pw gamemap two");
  EXPECT_EQ(map_of(server.join("bob")), "maps/two.bsp");
}

TEST_F(ConsoleTest, RconReturnsWhatTheModPrints) {
  server.play({"+set", "rcon_password", "two words"});
  EXPECT_EQ(server.query("rcon \"two words\" sv say hello\n"), "print\nsaid: hello\n");
  EXPECT_EQ(server.query("rcon \"two words\" echo a; quit"), "print\na; quit\n");
  EXPECT_THAT(server.query("rcon \"two words\" map absent"), HasSubstr("still running one"));
  EXPECT_EQ(server.query("rcon two quit"), "print\nBad rcon_password.\n");
  server.run("rcon_password \"\"");
  EXPECT_EQ(server.query("rcon \"\" quit"), "print\nBad rcon_password.\n");
  EXPECT_THAT(server.output(), Not(HasSubstr("two words")));
}

TEST_F(ConsoleTest, EveryCommandAndCvarHasHelp) {
  server.start({});
  for (const std::string name :
       {"map", "gamemap", "status", "kick", "say", "serverinfo", "dumpuser", "sv", "killserver", "quit",
        "exec", "net_ip", "host_timescale", "sv_game_timeout", "basedir"}) {
    EXPECT_THAT(server.run("help " + name), ::testing::ContainsRegex("\n  [A-Z].*\\.\n")) << name;
  }
}

TEST_F(ConsoleTest, AModsCommandsAreSpreadOverFrames) {
  server.play();
  const TestClient& ann = server.join("ann");
  server.run("sv command \"alias a a\"; sv repeat 10000 a");
  server.pass_frames(ann, 3);
  EXPECT_GT(server.count("a was stopped"), 0);
  EXPECT_LT(server.count("a was stopped"), 2000);
}

TEST_F(ConsoleTest, AnUnreadConsoleStopsNothing) {
  server.play({"+set rcon_password pw"});
  const Udp rcon(server.port());
  server.type("sv repeat 3000 \"echo " + std::string(200, 'x') + "\"; sv command \"set finished 1\"");
  const auto finished = [&] {
    rcon.send_connectionless("rcon pw finished");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const std::optional<Bytes> answer = rcon.receive();
    return answer && as_text(*answer).ends_with("is \"1\"\n");
  };
  int attempts = 0;
  while (!finished() && attempts < 1000) attempts++;
  EXPECT_LT(attempts, 1000);
  server.until([&] { return server.count(std::string(200, 'x')) == 3000; });
}

TEST_F(ConsoleTest, LettersBeyondAsciiNeedQuotes) {
  server.start({});
  EXPECT_THAT(server.run("/hostname \"M\u00fcller\"; hostname"), HasSubstr("is \"M\u00fcller\""));
  EXPECT_THAT(server.run("hostname M\u00fcller"), HasSubstr("need quotes"));
}

TEST_F(ConsoleTest, ControlCharactersFromAPlayerNeverReachTheTerminal) {
  server.play();
  server.join("a\x1b[2Jb").command("say \"\x1b]0;title\x07\"");
  EXPECT_EQ(server.wait_for("said: "), ".]0;title.");
  server.run("status");
  EXPECT_EQ(server.count("\x1b"), 0);
}

}  // namespace
}  // namespace bulkhead::testing
