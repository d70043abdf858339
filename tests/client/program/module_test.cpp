// Client modules in the real client, with a real server.
#include <gmock/gmock.h>

#include <csignal>

#include "desktop.h"
#include "shared/protocol/client_program.h"
#include "tests/harness/test_server.h"
#include "tests/support/quakec.h"

namespace bulkhead::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// For the herald mod. It paints the screen red, and prints a census of the things whenever that changes.
constexpr std::string_view kCensus = R"(
  .float count, viewer;
  string last_census;
  float was_walking, wants_fault;

  void() CSQC_Init = { registercommand("fail"); registercommand("meddle"); registercommand("pass"); registercommand("quit"); print("init ", EDITION, "\n"); };
  void() CSQC_Shutdown = { print("shutdown ", EDITION, "\n"); };
  void(float is_new) CSQC_Ent_Update = { self.count = readshort(); self.viewer = readbyte(); };
  void() CSQC_Remove = { print("removed ", ftos(self.entnum), "\n"); remove(self); };
  void(string text) CSQC_Parse_Print = { print("print<", text); };
  void(string text) CSQC_Parse_CenterPrint = { print("centre<", text, "\n"); };
  void(string text) CSQC_Parse_StuffCmd = { print("stuff<", text); localcmd(text); };

  float(string command) CSQC_ConsoleCommand = {
    if (command == "fail") readbyte();
    if (command == "meddle") {
      cvar_set("cl_csqc_timeout", "99999"); cvar_set("fov", "33");
      localcmd("bind x quit; connect 127.0.0.1:", cvar_string("own_port"), "; echo meddled [", cvar_string("rcon_password"), "]\n");
    }
    return command != "pass";
  };

  void() take_census = {
    local entity e;
    local float things, least, most;
    local string text;
    least = 9999; things = most = 0;
    for (e = nextent(world); e; e = nextent(e)) {
      if (e.viewer == player_localentnum) things = things + 1;
      least = min(least, e.count); most = max(most, e.count);
    }
    text = ftos(things);
    text = strcat("census ", text, " from ", ftos(least));
    text = strcat(text, " to ", ftos(most));
    text = strcat(text, " stats ", ftos(getstati(32)));
    text = strcat(text, " ", ftos(getstatf(33)));
    text = strcat(text, " ", getstats(124));
    text = strcat(text, " scale ", cvar_string("host_timescale"));
    text = strcat(text, " demo ", ftos(isdemo()));
    if (text != last_census) print(text, "\n");
    last_census = text;
  };

  // In the first frame whose move has the key down.
  void() watch_feet = {
    local vector told;
    local float move;
    told = pmove_org;
    for (move = servercommandframe + 1; move <= clientcommandframe; move = move + 1) {
      if (getinputstate(move)) runplayerphysics();
    }
    if (cvar("walking") && !was_walking) print("first step ", ftos(told_x == -288 && pmove_org_x > -288), "\n");
    was_walking = cvar("walking");
  };

  void(float width, float height) CSQC_UpdateView = {
    take_census();
    watch_feet();
    drawfill('0 0 0', '1 0 0' * cvar("vid_conwidth") + '0 1 0' * cvar("vid_conheight"), '1 0 0', 1);
  };)";

std::string census_program(int edition) {
  return compile_quakec(fmt::format("#define EDITION \"{}\"\n{}", edition, kCensus));
}

std::string census_of(int things, int count, std::string_view rest = "scale 1 demo 0") {
  return fmt::format("census {0} from {1} to {1} stats 12 12.75 more than sixtee {2}", things, count, rest);
}

class ModuleInClient : public ::testing::Test {
 protected:
  ModuleInClient() {
    server.folder().put("base/puppet/game.so", TestServer::mod("herald"));
    server.folder().put("base/puppet/csprogs.dat", census_program(1));
    server.play({"+set maxclients 4"});
  }

  void connect(const std::string& arguments = "") {
    client.emplace(desktop, fmt::format("{} +connect 127.0.0.1:{}", arguments, server.port()));
    client->meanwhile = [&] { server.run(""); };
  }
  void enter(const std::string& arguments = "") {
    connect(arguments);
    client->wait_for(census_of(40, 0));
  }
  bool is_red() { return part_of(client->picture(), 160, 200, {1, 1}).pixels[0] == Rgba{255, 0, 0}; }
  void until_viewing(const std::string& who) {
    client->until([&] { return server.run("sv viewing").find("viewing: " + who) != std::string::npos; });
  }

  TestServer server;
  Desktop desktop;
  std::optional<RunningClient> client;
};

TEST_F(ModuleInClient, IsDownloadedOnceAndDrawsWhileAStockClientPlaysOn) {
  EXPECT_THAT(server.output(), HasSubstr("refusals: 0 0 0"));
  enter();
  EXPECT_TRUE(client->has_printed("Downloaded " +
                                  program_download_name(program_checksum(as_bytes(census_program(1))))));
  EXPECT_TRUE(is_red());
  EXPECT_THAT(client->run("csqc"), HasSubstr("usage: csqc"));
  TestClient& stock = server.join("Stock");
  until_viewing("1 0");

  server.run("sv remove 0\nsv hide 1");
  client->wait_for(census_of(38, 0));
  server.pass_frames(stock, 2);
  const auto& ordinary = stock.frames.back().entities;
  EXPECT_EQ(std::ranges::count_if(ordinary, [](const WireEntity& it) { return it.number >= 20; }), 39);

  server.run("sv replace 2");
  client->wait_for("removed 22");

  server.run("gamemap two");
  client->wait_for("shutdown 1");
  EXPECT_THAT(client->wait_for("Downloaded "), HasSubstr("maps/two.bsp"));
  client->wait_for(census_of(40, 0));

  client->run("cl_csqc 0; wait 2");
  EXPECT_FALSE(is_red());
  until_viewing("0 0");
  desktop.folder().put("home/puppet/" + program_download_name(program_checksum(as_bytes(census_program(1)))),
                       "damaged");
  client->type("cl_csqc 1");
  client->wait_for("Downloaded csprogs/");
  client->wait_for(census_of(40, 0));
}

TEST_F(ModuleInClient, GetsEveryNewestVersionAndPredictsOnABadLine) {
  enter();
  client->run("net_sim_loss 30; net_sim_delay 100");
  server.run("herald_count 25");
  client->wait_for(census_of(40, 25));
  server.run("sv remove 5");
  client->wait_for(census_of(39, 25));
  client->type("+forward; set walking 1");
  EXPECT_EQ(client->wait_for("first step "), "1");
}

TEST_F(ModuleInClient, IsRestartedAfterAFaultAKillAndAHang) {
  enter("+set cl_csqc_timeout 1500");
  client->type("fail");
  client->wait_for("csprogs.dat reads a message outside CSQC_Ent_Update");
  client->wait_for("  in CSQC_ConsoleCommand (test.qc)");
  for (const auto& [signal, words] :
       {std::pair(SIGKILL, "csprogs.dat was killed by SIGKILL"), {SIGSTOP, "csprogs.dat hangs"}}) {
    client->wait_for(census_of(40, 0));
    client->type("csqc status");
    kill(std::stoi(client->wait_for("is running in process ")), signal);
    EXPECT_FALSE(signal == SIGSTOP && is_red());
    client->until([&, &words = words] { return client->has_printed(words); });
  }
  client->wait_for(census_of(40, 0));
  EXPECT_TRUE(is_red());
  EXPECT_EQ(server.count("began: "), 1);
}

TEST_F(ModuleInClient, IsReplacedWhenItIsRebuilt) {
  enter();
  server.folder().put("base/puppet/csprogs.dat", std::string(100, 'x'));
  client->wait_for("shutdown 1");
  client->wait_for("csprogs.dat cannot be loaded: it is no compiled QuakeC of version 6");
  EXPECT_FALSE(is_red());
  server.folder().put("base/puppet/csprogs.dat", census_program(2));
  client->wait_for("init 2");
  client->wait_for(census_of(40, 0));
}

TEST_F(ModuleInClient, GoesOnThroughTheServersRecoveryReloadAndTimescale) {
  enter();
  server.run("sv crash");
  server.run("herald_count 2");
  client->wait_for(census_of(40, 2));
  EXPECT_THAT(server.run("game_reload"), HasSubstr("Reloaded"));
  server.run("herald_count 4\ntimescale 2");
  client->wait_for(census_of(40, 4, "scale 2 demo 0"));
  EXPECT_THAT(server.run("sv times"), HasSubstr("times: 2 0.1 0.05 1"));
  EXPECT_FALSE(client->has_printed("shutdown"));
}

TEST_F(ModuleInClient, HearsTheServerAndHasNoMoreRightsThanOne) {
  enter(fmt::format("+set rcon_password hush +set own_port {}", server.port()));
  EXPECT_TRUE(client->has_printed("may not have the command \"quit\""));
  server.run("sv tell");
  for (const char* words : {"print<half a line", "centre<middle", "stuff<echo stuffed", "stuffed"})
    client->wait_for(words);
  client->type("pass");
  client->until([&] { return server.count("command of 1: pass") == 1; });

  client->type("meddle");
  EXPECT_EQ(client->wait_for("meddled "), "[]");
  for (const char* words : {"may not change cl_csqc_timeout", "may not run bind", "may not run connect"})
    EXPECT_TRUE(client->has_printed(words)) << client->output();
  EXPECT_THAT(client->run("fov"), HasSubstr("33"));
  client->run("name Ann");
  client->until([&] { return server.run("status").find("Ann") != std::string::npos; });
  EXPECT_THAT(client->run("disconnect; fov"), Not(HasSubstr("33")));
}

TEST_F(ModuleInClient, KeepsTheKeysThatItTakesFromTheGame) {
  server.folder().put("base/puppet/csprogs.dat", compile_quakec(R"(
    float(float event, float key, float unused) CSQC_InputEvent = {
      if (event == IE_KEYUP) print("released ", keynumtostring(key), "\n");
      return key == 'j';
    };
    void() CSQC_Init = { print("ready\n"); };)"));
  connect();
  client->wait_for("ready");
  client->run(R"(bind j "echo bound j"; bind k "echo bound k")");
  desktop.xdotool("search --name Bulkhead windowfocus --sync");
  desktop.xdotool("key j k");
  client->until([&] { return client->has_printed("released j") && client->has_printed("bound k"); });
  EXPECT_FALSE(client->has_printed("bound j"));
}

TEST_F(ModuleInClient, RunsInADemoAndInAJournalsPlayback) {
  enter("+set journal 1");
  client->run("record own");
  server.run("herald_count 3");
  client->wait_for(census_of(40, 3));
  client->run("wait 15; stop; disconnect; demo own");
  client->wait_for(census_of(40, 3, "scale 1 demo 1"));
  client->type("quit");
  ASSERT_EQ(client->wait_for_exit(), 0);

  RunningClient playback(desktop, "+set journal 2");
  EXPECT_EQ(playback.wait_for_exit(), 0) << playback.output();
  EXPECT_TRUE(playback.has_printed(census_of(40, 3, "scale 1 demo 1"))) << playback.output();
}

TEST_F(ModuleInClient, GivesWayToANativeOneOnlyIfThePlayerInstallsThat) {
  const std::string library = read_file(BULKHEAD_EXAMPLE_CGAME);
  server.folder().put("base/puppet/cgame.so", library);
  enter();
  EXPECT_THAT(client->run("download cgame.so"), HasSubstr("is not downloaded"));
  desktop.folder().put("home/puppet/cgame.so", library);
  client->wait_for("Reloading cgame.so");
  const auto has_green = [&] {
    const Image spot = part_of(client->picture(), 150, 150, {20, 12});
    return std::ranges::any_of(spot.pixels, [](Rgba it) { return it.g > 150 && it.g > 2 * it.r; });
  };
  client->until(has_green);
  client->run("speedometer");
  client->until([&] { return !has_green(); });
}

TEST(BundledModule, DrawsItsHudAndAnInsetAndZooms) {
  const Desktop desktop;
  RunningClient client(desktop,
                       "+set game arena +set bots 0 +set cheats 1 +set con_notifytime 0 +map foundry");
  client.wait_for("entered the game");
  const auto after = [&](const std::string& line) {
    client.run(line + "; wait 20");
    return client.picture();
  };
  // Time stands still for the pictures, since some starts face water or a flickering light.
  const Image whole = after("wait 20; timescale 0"), plain = after("arena_rearview 0"),
              zoomed = after("+zoom"), engines = after("cl_csqc 0");
  const auto differs = [](const Image& a, const Image& b, int left, int top, Size size) {
    return unlikeness(part_of(a, left, top, size), part_of(b, left, top, size)) > 0.3;
  };
  EXPECT_TRUE(differs(whole, plain, 200, 10, {110, 40}));
  EXPECT_FALSE(differs(whole, plain, 0, 100, {160, 80}));
  EXPECT_TRUE(differs(plain, zoomed, 0, 60, {190, 120}));
  EXPECT_TRUE(differs(plain, engines, 116, 212, {88, 20}));
  EXPECT_FALSE(client.has_printed("csprogs.dat")) << client.output();
}

}  // namespace
}  // namespace bulkhead::testing
