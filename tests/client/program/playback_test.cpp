// `+set journal 1` and 2, in the real client.
#include <gmock/gmock.h>

#include "desktop.h"
#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

void expect_same_pictures(const Desktop& desktop, const std::string& game) {
  RunningClient playback(desktop, "+set journal 2");
  EXPECT_EQ(playback.wait_for_exit(), 0) << playback.output();
  EXPECT_TRUE(playback.has_printed("all was as in the recording")) << playback.output();
  for (const std::string name : {"/screenshots/first.png", "/screenshots/last.png"}) {
    const std::filesystem::path home = desktop.folder().path() / "home";
    EXPECT_TRUE(read_file(home / (game + name)) == read_file(home / "client.playback/home" / (game + name)))
        << name;
  }
}

TEST(Playback, OfAGameAgainstBotsByKeyAndMouseGivesTheSameScreenshots) {
  const Desktop desktop;
  {
    RunningClient client(desktop, "+set journal 1 +set net_sim_delay 40");
    client.run("screenshot first");
    desktop.xdotool("search --name Bulkhead windowfocus --sync");
    desktop.xdotool("key Return Return");  // Play, Start.
    client.wait_for("Player entered the game");
    desktop.xdotool(
        "keydown w mousedown 1 mousemove_relative 90 5 sleep 0.5 mousemove_relative 200 0 sleep 0.5");
    client.run("name Ann; screenshot last");
    client.type("quit");
    ASSERT_EQ(client.wait_for_exit(), 0);
  }
  expect_same_pictures(desktop, "arena");
}

TEST(Playback, OfAVisitAt40FramesASecondWithADownloadNeedsNoServer) {
  const Desktop desktop;
  {
    TestServer server;
    server.play({"+set sv_fps 40", "+set puppet_features 2048", "+sv crowd 300"});
    RunningClient client(desktop, fmt::format("+set journal 1 +connect 127.0.0.1:{}", server.port()));
    client.meanwhile = [&] { server.run(""); };
    client.wait_for("Downloaded maps/one.bsp");
    client.until([&] { return server.count("call: ClientBegin") > 0; });
    client.run("wait 10; screenshot first; +left; wait 10; screenshot last");
    client.type("quit");
    ASSERT_EQ(client.wait_for_exit(), 0);
  }
  expect_same_pictures(desktop, "puppet");
}

}  // namespace
}  // namespace bulkhead::testing
