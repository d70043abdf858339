// The console at a terminal, under a shell with job control.
#include <gmock/gmock.h>

#include <csignal>

#include "test_terminal.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

using ::testing::HasSubstr;

class PromptTest : public ::testing::Test {
 protected:
  void TearDown() override {
    if (pid > 0 && !TestServer::has_ended(pid)) kill(pid, SIGKILL);
  }

  // `before` is for the shell that the server then replaces.
  void start(const std::string& arguments = "", const std::string& before = "") {
    files.folder().put(
        "start",
        fmt::format("ulimit -c 0; echo; echo pid $$; {}\nexec '{}' +set basedir base +set homedir home "
                    "+set game puppet +set ip 127.0.0.1 +set port 0 +set sv_game_timeout 20000 "
                    "+set rcon_password hunter2 {}",
                    before, BULKHEAD_SERVER, arguments));
    terminal.press("/bin/sh start\n");
    pid = std::stoi(terminal.wait_for_row("pid "));
    const std::string address = terminal.wait_for_row("Listening on ");
    port = std::stoi(address.substr(address.rfind(':') + 1));
    terminal.wait_for_last("] ");
  }

  std::string rcon(const std::string& command) {
    const Udp socket(port);
    socket.send_connectionless("rcon hunter2 " + command);
    std::optional<Bytes> answer;
    terminal.until([&] { return (answer = socket.receive()).has_value(); });
    return std::string(as_text(*answer));
  }

  void expect_completion(const std::string& typed, const std::string& completed) {
    terminal.press("\x15" + typed + "\t");
    terminal.wait_for_last("] " + completed);
  }

  void wait_for_end() {
    terminal.until([&] { return TestServer::has_ended(pid); });
    pid = 0;
  }

  TestServer files;  // For its folder.
  TestTerminal terminal{files.folder().path()};
  int pid = 0, port = 0;
};

TEST_F(PromptTest, OutputPassesAboveTheLineBeingTyped) {
  start();
  terminal.press("echo half\x1b[");
  terminal.wait_for_last("] echo half");
  rcon("map one");
  terminal.wait_for_row("Playing one");
  terminal.wait_for_last("] echo half");
  terminal.resize(8);
  terminal.wait_for_last("] half");
  terminal.resize(80);
  terminal.press("D-\r");
  EXPECT_EQ(terminal.wait_for_row("hal-"), "f");
  EXPECT_TRUE(terminal.has_row("] echo hal-f"));
}

TEST_F(PromptTest, CompletesNamesAndArguments) {
  files.folder().put("base/puppet/cfg/Duel.cfg", "");
  start("+alias warmup echo +map one");
  terminal.wait_for_row("Playing one");
  TestClient client(port, "\\name\\Ann $x y\\rate\\25000", false);
  terminal.until([&] { return client.pump(), client.playing(); });

  expect_completion("gamem", "gamemap ");
  expect_completion("echo a; WARM", "echo a; warmup ");
  expect_completion("set fragl", "set fraglimit ");
  expect_completion("hostname ", "hostname Bulkhead ");
  expect_completion("/map cu", "/map cursed ");
  expect_completion("exec cf\td", "exec cfg/Duel.cfg ");
  expect_completion("kick a", "kick \"Ann $x y\" ");
  expect_completion("rcon_password \t.", "rcon_password .");
  expect_completion("map ", "map ");
  EXPECT_THAT(terminal.wait_for_row("cursed"), ::testing::ContainsRegex("one +two"));
}

TEST_F(PromptTest, HistoryOutlivesTheServerWithoutItsPasswords) {
  const std::filesystem::path file = files.folder().path() / "home/console.history";
  start();
  terminal.press(
      "echo kept\rset RCON_password hunter2\rsay it is hunter2\rset g_admin_pass x\r echo shy\rquit\r");
  wait_for_end();
  EXPECT_TRUE(terminal.is_cooked());
  EXPECT_EQ(read_file(file), "// Bulkhead console history 1\necho kept\nquit\n");
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0600));

  start();
  terminal.press("\x1b[A\x1b[A");
  terminal.wait_for_last("] echo kept");
}

TEST_F(PromptTest, AStoppedTerminalHoldsUpNothing) {
  start("+set long " + std::string(4000, 'x'));
  std::string flood = "\x13";
  for (int i = 0; i < 60; i++) flood += "echo $long\r";
  terminal.press(flood + "echo last\rlogfile 1\r");
  terminal.until([&] { return std::filesystem::exists(files.folder().path() / "home/puppet/logs"); });
  EXPECT_THAT(rcon("echo alive"), HasSubstr("alive"));
  EXPECT_FALSE(terminal.has_row("last"));
  terminal.press("\x11");
  terminal.wait_for_row("last");
  terminal.wait_for_last("] ");
}

TEST_F(PromptTest, GoesToTheBackgroundAndComesBack) {
  start();
  terminal.press("echo held");
  terminal.wait_for_last("] echo held");
  terminal.press("\x1a");
  terminal.wait_for_last("$ ");
  EXPECT_TRUE(terminal.is_cooked());
  terminal.press("bg\n");
  EXPECT_THAT(rcon("echo alive"), HasSubstr("alive"));
  EXPECT_TRUE(terminal.is_cooked());
  terminal.press("fg\n");
  terminal.wait_for_last("] echo held");
  terminal.press("\x03");
  wait_for_end();
  EXPECT_TRUE(terminal.is_cooked());
}

TEST_F(PromptTest, ADeathBySignalRestoresTheTerminal) {
  start();
  EXPECT_FALSE(terminal.is_cooked());
  kill(pid, SIGABRT);
  wait_for_end();
  EXPECT_TRUE(terminal.is_cooked());
}

TEST_F(PromptTest, OutlivesAHangUpThatItWasToldToIgnore) {
  start("", "trap '' HUP");
  terminal.hang_up();
  EXPECT_THAT(rcon("map one"), HasSubstr("Playing one"));
  rcon("quit");
  wait_for_end();
}

}  // namespace
}  // namespace bulkhead::testing
