#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <sstream>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr int kClean = 0, kFault = 1, kUsage = 2, kIncomplete = 3, kDenied = 4;

// A port on loopback that the test holds.
class HeldPort {
 public:
  HeldPort() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, any, size) != 0 || getsockname(socket_, any, &size) != 0)
      throw std::runtime_error("no port");
    number = std::to_string(ntohs(address.sin_port));
  }

  bool has_heard() const { return recv(socket_, nullptr, 0, MSG_DONTWAIT) >= 0; }

  std::string number;

 private:
  kj::AutoCloseFd socket_{socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
};

class Check : public ::testing::Test {
 protected:
  Check() {
    fs::create_directory(top / "tmp");
    server.set_variable("TMPDIR", top / "tmp");
  }

  void begin(const std::vector<std::string>& arguments) {
    start_of_output = server.output().size();
    std::vector<std::string> line{"--check",
                                  "--frames",
                                  "60",
                                  "+set basedir base",
                                  "+set homedir home",
                                  "+set game puppet",
                                  "+set sv_game_timeout 20000"};
    line.insert(line.end(), arguments.begin(), arguments.end());
    server.spawn(line);
  }

  int check(const std::vector<std::string>& arguments) {
    begin(arguments);
    return server.wait_for_exit();
  }

  int check_suspect(const std::string& deed, std::vector<std::string> arguments = {}) {
    server.folder().put("base/puppet/game.so", TestServer::mod("suspect"));
    server.folder().put("base/puppet/inner.so", TestServer::mod("puppet"));
    arguments.push_back("+set deed " + deed);
    return check(arguments);
  }

  std::string output() const { return server.output().substr(start_of_output); }

  // All that the report has under a label.
  std::string row(const std::string& label) const {
    constexpr std::size_t kLabelWidth = 11;
    std::istringstream lines(output());
    std::string text;
    bool inside = false;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(std::string(kLabelWidth, ' ')))
        inside = line.starts_with(fmt::format("{:<11}", label));
      if (inside) text += (text.empty() ? "" : "\n") + line.substr(kLabelWidth);
    }
    return text;
  }

  std::map<fs::path, std::string> all_files() const {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(top))
      files[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
    return files;
  }

  TestServer server;
  fs::path top = server.folder().path();
  std::size_t start_of_output = 0;
};

TEST_F(Check, WithNothingNamedItPassesTheBundledGame) {
  server.spawn({"--check", "--strict", "+set sv_game_timeout 20000"});
  EXPECT_EQ(server.wait_for_exit(), kClean) << output();
  EXPECT_THAT(row("library"), ContainsRegex("arena.*\n64-bit, fingerprint [0-9a-f]+"));
  EXPECT_THAT(row("sandbox"), StartsWith("seccomp"));
  EXPECT_THAT(row("players"), StartsWith("4 of 4 got in and 4 took part"));
  EXPECT_THAT(row("frames"), StartsWith("600;"));
  EXPECT_THAT(row("verdict"), HasSubstr("no proof"));
}

TEST_F(Check, PlayersPlayLeaveReturnAndFollowAChangeOfLevel) {
  ASSERT_EQ(check({"--frames", "400", "--players", "2", "--verbose", "+map one"}), kClean) << output();
  for (const char* call : {"ClientCommand 1 weapnext", "ClientCommand 1 say [", "ClientCommand 1 invuse",
                           "ClientUserinfoChanged 1", "ClientDisconnect 2", "WriteLevel", "Shutdown"})
    EXPECT_THAT(output(), HasSubstr(std::string("| call: ") + call));
  EXPECT_EQ(server.count("call: SpawnEntities one"), 2);
  EXPECT_EQ(server.count("call: ClientBegin 1"), 2);
  EXPECT_EQ(server.count("call: ClientBegin 2"), 3);
}

TEST_F(Check, TheSeedDecidesWhatPlayersDo) {
  const auto commands_with = [&](const char* seed) {
    EXPECT_EQ(check({"--players", "1", "--frames", "80", "--seed", seed, "--verbose", "+map one"}), kClean);
    std::istringstream lines(output());
    std::vector<std::string> commands;
    for (std::string line; std::getline(lines, line) && commands.size() < 5;) {
      if (line.starts_with("| call: ClientCommand")) commands.push_back(line);
    }
    return commands;
  };
  const std::vector<std::string> first = commands_with("7");
  EXPECT_EQ(commands_with("7"), first);
  EXPECT_NE(commands_with("8"), first);
}

TEST_F(Check, PicksAMapOfTheModsOwnThatLoads) {
  server.folder().put("base/puppet/maps/broken.bsp", "no map");
  server.folder().put("base/puppet/maps/m;quit.bsp", TestServer::map_bytes());
  server.folder().put("base/puppet/maps/own.bsp", TestServer::map_bytes());
  EXPECT_EQ(check({}), kClean) << output();
  EXPECT_EQ(row("maps"), "own");
}

TEST_F(Check, ChangesNothingYetFindsTheModAndItsGrantsInHomedir) {
  fs::create_directory(top / "home");
  fs::rename(top / "base/puppet", top / "home/puppet");
  const std::string shared = server.folder().put("shared/old.txt", "as it was").parent_path();
  server.folder().put("home/puppet/motd.txt", "welcome");
  server.folder().put("home/puppet/moddata/scores.txt", "real scores");
  server.folder().put("home/policy.cfg", "set sv_game_allow write:" + shared);
  server.folder().put("home/puppet/server.cfg", "set logfile 1\naddban 203.0.113.9\n");
  const auto before = all_files();

  EXPECT_EQ(
      check({"--verbose", "+exec server.cfg", "+map one", "+sv write scores.txt fake", "+sv read motd.txt",
             "+sv read absent.txt", "+sv read " + shared + "/old.txt", "+sv write " + shared + "/old.txt new",
             "+sv write " + shared + "/new.txt new", "+serverrecord demo"}),
      kClean)
      << output();
  EXPECT_THAT(output(), HasSubstr("read: as it was"));
  EXPECT_THAT(row("read"), HasSubstr("`motd.txt`"));
  EXPECT_EQ(row("missed"), "`absent.txt`");
  EXPECT_THAT(row("written"), ContainsRegex("`scores.txt`.*/old.txt`.*/new.txt`"));
  EXPECT_TRUE(all_files() == before);
}

TEST_F(Check, OpensNoPortAndSendsNothingEvenWithAGrant) {
  const HeldPort port;
  const std::vector<std::string> line{"+set ip 127.0.0.1", "+set port " + port.number,
                                      "+set target " + port.number, "+map one"};
  EXPECT_EQ(check_suspect("send", line), kDenied) << output();
  EXPECT_THAT(row("network"), StartsWith("[fails] the mod may not send to 127.0.0.1:" + port.number));

  server.folder().put("home/policy.cfg", "set sv_game_allow net:127.0.0.1:" + port.number);
  EXPECT_EQ(check_suspect("send", line), kClean) << output();
  EXPECT_THAT(row("network"), StartsWith("[granted]"));
  EXPECT_FALSE(port.has_heard());
}

TEST_F(Check, PlayersGetPastPasswordsAndAStoppedClock) {
  server.folder().put("base/puppet/server.cfg",
                      "set password sesame\nset sv_password other\nset timescale 0\nset maxclients 3\n"
                      "set sv_reserved_slots 2\nset sv_iplimit 1\nset sv_enforcetime 1\nset sv_locked 1\n");
  EXPECT_EQ(check_suspect("nothing", {"+exec server.cfg", "+map one"}), kClean) << output();
  EXPECT_THAT(row("players"), StartsWith("3 of 3 got in"));
}

TEST_F(Check, ListsWhatTheModDid) {
  EXPECT_EQ(check_suspect("thread", {"--frames", "12", "+map one", "+sv command", "echo hello", "+sv stuff 1",
                                     "bind x y"}),
            kClean)
      << output();
  EXPECT_THAT(row("written"), HasSubstr("`born.txt`"));
  EXPECT_THAT(row("libraries"), HasSubstr("puppet/inner.so ("));
  EXPECT_EQ(row("commands"), "`echo hello`");
  EXPECT_EQ(row("threads"), "2");
  EXPECT_THAT(output(), Not(HasSubstr("call: Init")));
}

TEST_F(Check, ListsWhatIsStuffedAndPlayersAnswerIt) {
  EXPECT_EQ(check({"--verbose", "+map one", "+wait 10", "+sv stuff 1", "cmd rate_is $rate"}), kClean)
      << output();
  EXPECT_EQ(row("stuffed"), "`cmd rate_is $rate`");
  EXPECT_THAT(output(), HasSubstr("ClientCommand 1 rate_is [25000]"));
}

TEST_F(Check, SeriousDenialsFailAndUsualOnesOnlyWhenStrict) {
  EXPECT_EQ(check({"+map one", "+sv cvar rcon_password", "+sv read /proc/cpuinfo"}), kClean) << output();
  EXPECT_THAT(row("secrets"), StartsWith("[usual] the mod may not read rcon_password"));
  EXPECT_EQ(check({"--strict", "+map one", "+sv cvar rcon_password"}), kDenied) << output();

  EXPECT_EQ(check({"+map one", "+sv read " + server.folder().put("private.txt", "mine").string()}), kDenied);
  EXPECT_THAT(row("denied"), ContainsRegex("fails.*private.txt"));
  EXPECT_EQ(check({"+map one", "+sv command quit"}), kDenied) << output();
  EXPECT_THAT(row("denied"), HasSubstr("run quit"));
  EXPECT_EQ(check_suspect("fork", {"+map one"}), kDenied) << output();
  EXPECT_THAT(row("programs"), HasSubstr("start a process"));
}

TEST_F(Check, AFloodOfHarmlessDenialsHidesNothing) {
  EXPECT_EQ(check_suspect("hide", {"+map one"}), kDenied) << output();
}

TEST_F(Check, FindsAFaultInEachStage) {
  for (const std::string call : {"Init", "RunFrame", "ClientDisconnect", "WriteLevel", "Shutdown"}) {
    EXPECT_EQ(check({"+set puppet_fault " + call, "+map one"}), kFault) << output();
    EXPECT_THAT(row("fault"), ContainsRegex("SIGSEGV.*" + call));
  }
}

TEST_F(Check, KeepsACrashsReportAndABundleThatReplays) {
  ASSERT_EQ(check({"+set puppet_doom 30", "+map one"}), kFault) << output();
  EXPECT_THAT(row("  stack"), HasSubstr("run_frame"));
  const fs::path report = row("  report");
  const std::string bundle = fs::path(report).replace_extension("replay");
  EXPECT_EQ(report.parent_path(), top / "home/crashes");
  EXPECT_THAT(read_file(report), HasSubstr("--replay " + bundle));
  EXPECT_THAT(row("  replay"), HasSubstr(bundle));
  EXPECT_TRUE(fs::is_empty(top / "tmp"));

  server.spawn({"--replay", bundle, "+set homedir home"});
  EXPECT_EQ(server.wait_for_exit(), 0) << output();
}

TEST_F(Check, KeepsACrashElsewhereIfHomedirCannotBeWritten) {
  server.folder().put("home", "a file, in which no folder can be made");
  ASSERT_EQ(check({"+set puppet_fault Shutdown", "+map one"}), kFault) << output();
  EXPECT_THAT(read_file(row("  report")), HasSubstr("SIGSEGV"));
}

TEST_F(Check, TheModCannotForgeALine) {
  EXPECT_EQ(check_suspect("forge", {"--verbose", "+map one"}), kFault) << output();
  EXPECT_EQ(server.count("\nverdict"), 1);
  EXPECT_THAT(row("verdict"), StartsWith("fault"));
  EXPECT_EQ(output().find_first_of("\033\r"), std::string::npos);

  EXPECT_EQ(check_suspect("forge", {"--json", "+map one"}), kFault);
  EXPECT_THAT(output(), StartsWith(R"({"version":1,"verdict":"fault",)"));
  EXPECT_THAT(output(), HasSubstr(R"(clean \"\\)"));
  EXPECT_EQ(output().find('\n'), output().size() - 1);
}

TEST_F(Check, EndsThoughTheModHangsOrCrawls) {
  EXPECT_EQ(check({"+set puppet_hang 1", "+set sv_game_load_timeout 300", "+map one"}), kFault) << output();
  EXPECT_EQ(check_suspect("dawdle", {"--seconds", "1", "+map one"}), kIncomplete) << output();
  EXPECT_THAT(row("verdict"), HasSubstr("--seconds"));
  EXPECT_EQ(check({"+map one", "+game_pause"}), kIncomplete) << output();
  EXPECT_EQ(check({"+map one", "+killserver"}), kIncomplete) << output();
}

TEST_F(Check, AnInterruptedCheckIsNoPassAndCleansUp) {
  begin({"--frames", "1000000", "--verbose", "+map one"});
  server.wait_for("call: ClientBegin");
  kill(server.pid(), SIGINT);
  EXPECT_EQ(server.wait_for_exit(), kIncomplete);
  EXPECT_TRUE(fs::is_empty(top / "tmp"));
}

TEST_F(Check, SaysWhyNothingWasPlayed) {
  EXPECT_EQ(check({"+map absent"}), kIncomplete) << output();
  EXPECT_THAT(row("console"), HasSubstr("absent.bsp"));

  EXPECT_EQ(check_suspect("refuse", {"+map one"}), kIncomplete) << output();
  EXPECT_THAT(row("verdict"), HasSubstr("no player got in"));
  EXPECT_THAT(row("sent away"), HasSubstr("Members only."));

  server.folder().put("base/puppet/game.so", TestServer::mod("puppet_api4"));
  EXPECT_EQ(check({"+map one"}), kIncomplete) << output();
  EXPECT_THAT(row("console"), HasSubstr("version 4"));

  fs::remove_all(top / "base/baseq2");
  EXPECT_EQ(check({}), kIncomplete) << output();
  EXPECT_THAT(row("verdict"), HasSubstr("has no map"));
}

TEST_F(Check, RefusesABadCommandLine) {
  EXPECT_EQ(check({"--frames", "many"}), kUsage);
  EXPECT_EQ(check({"--players", "0"}), kUsage);
  EXPECT_EQ(check({"--seed"}), kUsage);
  EXPECT_EQ(check({"--replay", "bundle"}), kUsage);
  EXPECT_EQ(check({"+set basedir nowhere"}), kUsage);
  server.spawn({"--strict"});
  EXPECT_EQ(server.wait_for_exit(), kUsage);
  EXPECT_THAT(output(), HasSubstr("--strict goes with --check"));
}

}  // namespace
}  // namespace bulkhead::testing
