// Connecting, leaving, userinfo, moves and downloads.
#include <random>

#include "fixture.h"

namespace bulkhead::testing {
namespace {

using State = TestClient::State;
using ClientTest = ServerTest;

TEST_F(ClientTest, TheServerAloneSaysWhereAClientIs) {
  server.play();
  TestClient& ann = server.join("ann", "\\ip\\10.0.0.1");
  EXPECT_THAT(server.wait_for("call: ClientConnect 1 "),
              ::testing::MatchesRegex(
                  R"(.name.ann.ip.127.0.0.1:[0-9]+ extra .challenge.[0-9]+.ip.127.0.0.1:.*major.34.*)"));
  server.wait_for("call: ClientUserinfoChanged 1");
  ann.set_userinfo(R"(\name\rude\IP\10.0.0.2)");
  EXPECT_THAT(server.wait_for("call: ClientUserinfoChanged 1 "), StartsWith(R"(\name\rude\ip\127.0.0.1:)"));
  EXPECT_THAT(server.act("sv score 1 -3; dumpuser 0"), HasSubstr("****")) << "the mod's edit counts";
  EXPECT_THAT(server.query("status"), ::testing::ContainsRegex("\n-3 [0-9]+ \"\\*\\*\\*\\*\"\n"));
  EXPECT_GE(ann.frame().player.stats[kStatPing], 0) << "the ping is written before each frame";
}

TEST_F(ClientTest, Ipv6Works) {
  if (!has_ipv6_loopback()) GTEST_SKIP() << "there is no IPv6 here";
  server.play({"+set ip ::1"});
  server.join("ann", "", true);
  EXPECT_THAT(server.wait_for("call: ClientConnect 1 "), ::testing::ContainsRegex("ip.2[45][0-9]\\."));
  EXPECT_THAT(server.run("status"), HasSubstr("[::1]:"));
  server.run("set puppet_features 8192; map one");
  EXPECT_THAT(server.wait_for("call: ClientConnect 1 "), HasSubstr("ip\\[::1]:"));
}

TEST_F(ClientTest, ARefusalSaysWhy) {
  server.play();
  const std::pair<std::string, std::string> cases[] = {{"banned", "You are banned.\nConnection refused."},
                                                       {"a;quit", "semicolon"},
                                                       {std::string(100, 'x'), "longer than 63 bytes"}};
  for (const auto& [name, reason] : cases) {
    const TestClient& client = server.knock(name);
    server.until([&] { return client.state == State::kRefused; });
    EXPECT_THAT(client.refusal, HasSubstr(reason));
  }
  EXPECT_THAT(server.query(R"(connect 34 1 5 "\name\x")"), HasSubstr("Bad challenge"));
  EXPECT_THAT(server.query(R"(connect 37 1 5 "\name\x")"), HasSubstr("this server speaks 34"));
  EXPECT_EQ(server.join("ann").slot, 0);
}

TEST_F(ClientTest, AllOf256SlotsCanBeFilled) {
  server.play({"+set maxclients 256"});
  std::vector<TestClient*> clients;
  while (clients.size() < 256) {
    for (int i = 0; i < 64; i++) clients.push_back(&server.knock("player" + std::to_string(clients.size())));
    server.until([&] { return std::ranges::all_of(clients, &TestClient::playing); });
    for (TestClient* client : clients) client->silent = true;
  }
  const TestClient& late = server.knock("late");
  server.until([&] { return late.state == State::kRefused; });
  EXPECT_EQ(late.refusal, "Server is full.\n");
  EXPECT_THAT(server.query("info 34"), HasSubstr("256/256"));
  EXPECT_LE(server.query("status").size(), kMaxPacket - 4);
  for (const TestClient* client : clients) EXPECT_NE(client->entity(client->slot + 1), nullptr);
}

TEST_F(ClientTest, AModHearsOfAllDisconnectsOnlyIfItAsks) {
  server.play();
  for (const int features : {0, 8}) {
    server.run(fmt::format("set puppet_features {}; map one", features));
    TestClient& client = server.knock("early");
    client.begins = false;
    server.until([&] { return client.levels_loaded == 1; });
    client.command("say unheard");
    client.command("disconnect");
    server.until([&] { return client.state == State::kDropped; });
    server.run("sv say flush");
    EXPECT_EQ(server.count("call: ClientDisconnect"), features == 0 ? 0 : 1);
  }
  EXPECT_EQ(server.count("unheard"), 0);
}

TEST_F(ClientTest, AClientKeepsItsSlotThroughANewPortAndAReconnect) {
  server.play();
  server.join("first");
  TestClient& ann = server.join("ann");
  ann.change_port();
  server.pass_frames(ann, 3);
  ann.reconnect();
  wait_for_level(ann, 1);
  EXPECT_EQ(ann.slot, 1);
  EXPECT_THAT(server.query("info 34"), HasSubstr(" 2/ 8"));
}

TEST_F(ClientTest, TheLastWordNeedsNoNul) {
  server.play();
  server.join("ann").send_raw(as_bytes("\4disconnect"));
  server.wait_for("call: ClientDisconnect 1");
  EXPECT_EQ(server.count("malformed"), 0);
}

TEST_F(ClientTest, ASilentClientTimesOutOnRealTime) {
  server.play({"+set timeout 1"});
  TestClient& ann = server.join("ann");
  server.run("timescale 0");
  ann.silent = true;
  server.wait_for("timed out");
  server.wait_for("call: ClientDisconnect 1");
  server.until([&] { return ann.state == State::kDropped; });
}

TEST_F(ClientTest, WhilePausedCommandsRunAndFramesDoNot) {
  server.play();
  TestClient& ann = server.join("ann");
  const std::string frames = server.run("timescale 0; sv say settled") + server.run("sv frames");
  for (int i = 0; i < 3; i++) {
    ann.command("tell 1 2 paused" + std::to_string(i));
    server.until([&] { return ann.printed.ends_with("paused" + std::to_string(i) + "\n"); });
  }
  EXPECT_THAT(frames, HasSubstr(server.run("sv frames")));
  server.act("timescale 1");
  EXPECT_TRUE(ann.playing());
}

TEST_F(ClientTest, KicksGoByNumberOrName) {
  server.play();
  const TestClient *one = &server.join("twin"), *two = &server.join("twin"), *three = &server.join("Big Al");
  const TestClient& four = server.join("four");
  EXPECT_THAT(server.run("kick twin; kick 9; kick"),
              AllOf(HasSubstr("2 players are called twin"), HasSubstr("no player has the number 9"),
                    HasSubstr("usage")));
  server.act("say bye all; kick 1; kick big al; sv bytes 4 7");
  server.until([&] { return !two->playing() && !three->playing() && !four.playing(); });
  EXPECT_THAT(one->printed, HasSubstr("console: bye all\ntwin was kicked\nBig Al was kicked\n"));
  server.wait_for("call: ClientDisconnect 4");
}

TEST_F(ClientTest, CommandsReachTheModAsText) {
  server.play({"+set password secret"});
  server.join("ann").command("hello $password; quit\nquit");
  EXPECT_EQ(server.wait_for("call: ClientCommand 1 "), "hello [$password; quit]");
}

TEST_F(ClientTest, LostMovesAreRecoveredAndOnlyThoseRunAreAcknowledged) {
  server.play();
  TestClient& ann = server.join("ann");
  for (const int lost : {1, 2, 5}) {
    ann.packets_to_lose = lost;
    server.until([&] { return ann.packets_to_lose == 0; });
    server.pass_frames(ann, 2);
  }
  for (std::size_t i = 0; i < ann.frames.size(); i++) {
    if (ann.acknowledged_moves[i] < 0) continue;
    EXPECT_EQ(ann.frames[i].player.stats[kStatLastMove], ann.acknowledged_moves[i]);
    EXPECT_EQ(ann.frames[i].player.stats[kStatMoves] % 256, ann.acknowledged_moves[i]);
  }
  EXPECT_GE(ann.acknowledged_moves.back(), 0);
}

TEST_F(ClientTest, GarbageCostsOnlyItsSender) {
  server.play();
  const TestClient& ann = server.join("ann");
  std::mt19937 dice(1);
  const auto garbage = [&] {
    Bytes bytes(dice() % 64);
    for (std::uint8_t& byte : bytes) byte = dice() % 3 == 0 ? dice() : dice() % 5;
    return bytes;
  };
  const Udp stranger(server.port());
  for (int round = 0; round < 5; round++) {
    TestClient& vandal = server.join("vandal");
    for (int i = 0; i < 40; i++) {
      vandal.send_raw(garbage());
      stranger.send(garbage());
      for (const std::string start : {"", "connect 34 ", "rcon "}) {
        stranger.send_connectionless(start + std::string(as_text(garbage())));
      }
    }
    server.until([&] { return vandal.state == State::kDropped; });
  }
  EXPECT_EQ(server.count(") sent "), 5) << "each vandal was dropped with a reason";
  server.pass_frames(ann, 2);
  EXPECT_TRUE(ann.playing());
  EXPECT_EQ(ann.levels_loaded, 1);
}

class DownloadTest : public ServerTest {
 protected:
  std::optional<std::string> fetch(const std::string& request) {
    if (client_ == nullptr) {
      client_ = &server.knock("ann");
      client_->begins = false;
      server.until([&] { return client_->levels_loaded == 1; });
    }
    client_->download.reset();
    client_->downloading = true;
    client_->command("download " + request);
    server.until([&] { return !client_->downloading; });
    return client_->download;
  }

 private:
  TestClient* client_ = nullptr;
};

TEST_F(DownloadTest, AssetsAreSentWholeOrFromAnOffset) {
  server.play();
  const std::string map = TestServer::map_bytes();
  EXPECT_EQ(fetch("MAPS/One.bsp"), map);
  EXPECT_EQ(fetch("maps/one.bsp 1500"), map.substr(1500));
  EXPECT_EQ(fetch("maps/one.bsp " + std::to_string(map.size())), "");
  EXPECT_EQ(fetch("maps/one.bsp -1"), std::nullopt);
  EXPECT_EQ(fetch("maps/one.bsp 99999999"), std::nullopt);
}

TEST_F(DownloadTest, ALinkedStoreGivesOnlyTheGamesOwnFormats) {
  for (const std::string name : {"store/a.bsp", "store/photo.jpg"}) put(name, "content");
  const std::filesystem::path store = server.folder().path() / "store";
  std::filesystem::create_directory_symlink(store, server.folder().path() / "base/puppet/maps");
  std::filesystem::create_symlink(store / "photo.jpg", store / "photo.bsp");
  server.play();
  EXPECT_EQ(fetch("maps/a.bsp"), "content");
  EXPECT_EQ(fetch("maps/photo.jpg"), std::nullopt);
  EXPECT_EQ(fetch("maps/photo.bsp"), std::nullopt);
}

TEST_F(DownloadTest, NothingElseIsSent) {
  for (const std::string name :
       {"base/puppet/cfg/a.cfg", "base/puppet/top.wav", "home/puppet/moddata/sound/own.wav",
        "base/puppet/sound/a.wav", "base/outside.wav"}) {
    put(name, "content");
  }
  const std::filesystem::path mod = server.folder().path() / "base/puppet";
  std::filesystem::create_symlink(mod / "cfg/a.cfg", mod / "sound/link.wav");
  server.play();
  for (const std::string name :
       {"cfg/a.cfg", "./game.so", "top.wav", "sound/own.wav", "moddata/sound/own.wav",
        "sound/../../outside.wav", "sound/link.wav", "sound/absent.wav", ""}) {
    EXPECT_EQ(fetch(name), std::nullopt) << name;
  }
  for (const std::string limit : {"allow_download", "allow_download_sounds", "sv_max_download_size"}) {
    server.run(limit + (limit.starts_with("sv") ? " 6" : " 0"));
    EXPECT_EQ(fetch("sound/a.wav"), std::nullopt) << limit;
    server.run(limit + " 7");
    EXPECT_EQ(fetch("sound/a.wav"), "content") << limit;
  }
}

}  // namespace
}  // namespace bulkhead::testing
