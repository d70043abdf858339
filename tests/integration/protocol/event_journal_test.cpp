// `+set journal 1` and 2, in the server.
#include <gmock/gmock.h>
#include <netinet/in.h>

#include <csignal>
#include <fstream>

#include "host/journal/home_files.h"
#include "host/journal/journal_reader.h"
#include "tests/support/chance.h"
#include "visitor.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

Result<JournalReader> read_journal(const std::string& content) {
  return JournalReader::open(std::make_shared<Bytes>(content.begin(), content.end()));
}

int events_in(JournalReader& reader) {
  int events = 0;
  for (; reader.peek() != nullptr; reader.pop())
    events += std::holds_alternative<taped::Event>(*reader.peek()) ? 1 : 0;
  return events;
}

class EventJournalTest : public Venue {
 protected:
  fs::path home(const std::string& name) const { return server.folder().path() / "home" / name; }

  void stop_recording() {
    server.type("quit");
    ASSERT_EQ(server.wait_for_exit(), 0);
    for (Visitor& visitor : visitors) visitor.pump();
  }

  // Returns what it printed.
  std::string play_back(int status, std::vector<std::string> more = {}) {
    const std::size_t start = server.output().size();
    more.insert(more.begin(), {"+set homedir home", "+set journal 2"});
    server.spawn(more);
    EXPECT_EQ(server.wait_for_exit(), status) << server.output();
    return server.output().substr(start);
  }

  // By the port that they went to.
  std::map<int, std::vector<Bytes>> captured() const {
    const std::string file = read_file(home("server.playback/sent.pcap"));
    std::map<int, std::vector<Bytes>> packets;
    for (Reader in(as_bytes(file).subspan(24)); !in.at_end();) {
      const ByteView packet = in.bytes(in.get<std::array<std::uint32_t, 4>>()[2]);
      packets[ntohs(Reader(packet.subspan(42)).word())].emplace_back(packet.begin() + 48, packet.end());
    }
    return packets;
  }
};

TEST_F(EventJournalTest, AMatchWithFaultsAReloadAndAChangeOfMapSendsTheSameBytesAgain) {
  server.folder().put("base/puppet/late.cfg", "say from the config");
  server.folder().put("home/puppet/moddata/letters", "abc");
  server.folder().put("home/bans.txt", "ban 10.0.0.1\n");
  server.play({"+set journal 1", "+set maxclients 16", "+set sv_iplimit 0", "+set sv_game_timeout 1500"});
  for (int i = 0; i < 6; i++) join(34 + i % 3);
  server.run("sv crowd 200; sv clocks; sv letter letters; sv write letters gone; exec late; addban 10.0.0.2");
  pass_frames(3);
  type("sv fault segv", "Recovery: rung 1");
  type("sv fault loop", "Recovery: rung 1");
  type("sv fault error", "Recovery: rung 1");
  ::kill(server.running_process(), SIGKILL);
  until([&] { return server.count("Recovery: rung 1") == 4; });
  server.folder().put("base/puppet/game.so", TestServer::mod("puppet_fixed"));
  type("game_reload", "Reloaded");
  type("gamemap two", "Playing two");
  until([&] {
    return std::ranges::all_of(visitors, [](const Visitor& it) { return it.levels == 2 && it.playing(); });
  });
  stop_recording();
  EXPECT_EQ(fs::status(home("server.journal")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(visitors.front().printed, HasSubstr("from the config"));

  fs::remove(server.folder().path() / "base/puppet/late.cfg");
  server.folder().put("home/bans.txt", "ban 127.0.0.1\n");
  const std::string played = play_back(0);
  EXPECT_THAT(played, AllOf(HasSubstr("all was as in the recording"), HasSubstr("letter: a"),
                            HasSubstr("Playing two"), Not(HasSubstr("warning"))));
  std::set<std::vector<Bytes>> sent, received;
  for (const auto& each : captured()) sent.insert(each.second);
  for (const Visitor& visitor : visitors) received.insert(visitor.packets);
  EXPECT_TRUE(sent == received);
  EXPECT_EQ(read_file(home("bans.txt")), "ban 127.0.0.1\n");
}

TEST_F(EventJournalTest, APlaybackOpensNoSocketAndCanKeepToRealTime) {
  server.play({"+set journal 1", "+set sv_http_port 1"});
  join(36);
  pass_frames(10);
  stop_recording();
  server.spawn({"+set homedir home", "+set journal 2", "+set journal_speed 0.001"});
  server.wait_for("Playing the event journal");
  server.wait_for("Listening on");
  for (const char* table : {"udp", "udp6", "tcp", "tcp6"}) {
    std::ifstream list(fmt::format("/proc/{}/net/{}", server.pid(), table));
    const std::string sockets(std::istreambuf_iterator<char>(list), {});
    for (const fs::directory_entry& descriptor :
         fs::directory_iterator(fmt::format("/proc/{}/fd", server.pid()))) {
      std::error_code closed;
      const std::string target = fs::read_symlink(descriptor, closed);
      EXPECT_TRUE(!target.starts_with("socket:[") ||
                  sockets.find(" " + target.substr(8, target.size() - 9) + " ") == sockets.npos);
    }
  }
  ::kill(server.pid(), SIGINT);
  EXPECT_EQ(server.wait_for_exit(), 1);
  EXPECT_THAT(server.output(), HasSubstr("Stopped after"));
}

TEST_F(EventJournalTest, AnotherWorldOrAnotherBuildIsToldAsADivergence) {
  server.play({"+set journal 1"});
  join(36);
  type("sv fault segv", "Recovery: rung 1");
  stop_recording();
  server.folder().put("base/puppet/game.so", TestServer::mod("puppet_fixed"));
  EXPECT_THAT(play_back(1), AllOf(HasSubstr("is not the build that was recorded"),
                                  HasSubstr("diverges from the recording at event")));
  server.folder().put("base/puppet/game.so", TestServer::mod("puppet"));
  play_back(0);
  server.folder().put("base/baseq2/maps/one.bsp", TestServer::map_bytes() + "more");
  EXPECT_THAT(play_back(1), HasSubstr("a packet differs"));
}

TEST_F(EventJournalTest, OnlyThePlaybacksOwnCommandLineGrantsAFolder) {
  const fs::path letters = server.folder().put("outside/letters", "abc");
  const std::string grant = "+set sv_game_allow read:" + letters.parent_path().string();
  server.play({"+set journal 1", grant});
  EXPECT_THAT(server.run("sv letter " + letters.string()), HasSubstr("letter: a"));
  stop_recording();
  EXPECT_THAT(play_back(1), AllOf(Not(HasSubstr("letter: a")), HasSubstr("on this command line too")));
  EXPECT_THAT(play_back(0, {grant}), HasSubstr("letter: a"));
}

TEST_F(EventJournalTest, RconAndAnEditOfTheBansPlayAsTheyWent) {
  server.play({"+set journal 1", "+set rcon_password secret"});
  EXPECT_THAT(server.query("rcon secret homedir"), HasSubstr("home"));
  server.folder().put("home/bans.txt", "ban 10.0.0.7\n");
  EXPECT_THAT(server.run("listbans"), HasSubstr("10.0.0.7"));
  stop_recording();
  fs::remove(home("bans.txt"));
  EXPECT_THAT(play_back(0), HasSubstr("10.0.0.7"));
}

TEST_F(EventJournalTest, OneCutOffByACrashPlaysToItsLastWholeEvent) {
  server.play({"+set journal 1"});
  join(36);
  server.run("echo the last words");
  ::kill(server.pid(), SIGKILL);
  server.wait_for_exit();
  EXPECT_THAT(play_back(0),
              AllOf(HasSubstr("the last words"), HasSubstr("is cut off after"), HasSubstr("all was as in")));

  const std::string whole = read_file(home("server.journal"));
  std::set<int> lengths;
  for (std::size_t size = 0; size < whole.size(); size += 7) {
    Result<JournalReader> reader = read_journal(whole.substr(0, size));
    const int events = reader ? events_in(*reader) : 0;
    ASSERT_TRUE(lengths.empty() || events >= *lengths.rbegin());
    lengths.insert(events);
  }
  EXPECT_GT(lengths.size(), *lengths.rbegin() * 9U / 10);
  fs::resize_file(home("server.journal"), whole.size() * 2 / 3);
  EXPECT_THAT(play_back(0), HasSubstr("last whole event"));
}

TEST_F(EventJournalTest, ItKeepsTheLastOneAndIsHiddenFromTheMod) {
  server.folder().put("home/puppet/own.journal", "the last one");
  server.play({"+set journal 1", "+set journal_file home/puppet/own",
               "+set sv_game_allow write:" + home("puppet").string()});
  EXPECT_EQ(read_file(home("puppet/own.old.journal")), "the last one");
  server.type("sv read own.journal");
  EXPECT_EQ(server.wait_for("read: "), "unreadable");
  server.type("sv read " + home("puppet/own.journal").string());
  EXPECT_EQ(server.wait_for("read: "), "unreadable");
  server.type("sv read own.old.journal");
  EXPECT_EQ(server.wait_for("read: "), "the last one");
  server.folder().put("home/puppet/own.playback/sent.pcap", "packets");
  server.type("sv read own.playback/sent.pcap");
  EXPECT_EQ(server.wait_for("read: "), "unreadable");
  EXPECT_THAT(server.run("journal 0"), HasSubstr("journal"));

  TestServer second;
  second.spawn({"+set journal 1", "+set journal_file " + home("puppet/own").string()});
  EXPECT_EQ(second.wait_for_exit(), 2);
  EXPECT_THAT(second.output(), HasSubstr("another program is recording it"));
}

TEST_F(EventJournalTest, AtItsLimitItEndsAndTheServerGoesOn) {
  server.play({"+set journal 1", "+set journal_limit 1"});
  const Udp stranger(server.port());
  Chance chance(1);
  until([&] {
    for (int i = 0; i < 50; i++) stranger.send(chance.bytes(1000));
    return server.count("has reached journal_limit") == 1;
  });
  join(36);
  stop_recording();
  EXPECT_LE(fs::file_size(home("server.journal")), 1U << 20);
  play_back(0);
}

TEST_F(EventJournalTest, WhatIsNoJournalIsRefusedByWhatItIs) {
  EXPECT_THAT(play_back(2), HasSubstr("`+set journal 1` records one"));
  server.folder().put("home/server.journal", "text");
  EXPECT_THAT(play_back(2), HasSubstr("is not an event journal"));
  EXPECT_THAT(play_back(2, {"+set journal 3"}), HasSubstr("must be 0, 1 to record, or 2 to play"));
  server.folder().put("home/server.journal",
                      read_file(BULKHEAD_SAMPLES "/../../../unit/supervisor/samples/version3.replay"));
  EXPECT_THAT(play_back(2), HasSubstr("is a crash bundle"));
  server.spawn({"--replay", BULKHEAD_SAMPLES "/version4.journal"});
  EXPECT_EQ(server.wait_for_exit(), 2);
  EXPECT_THAT(server.output(), HasSubstr("is an event journal"));
  for (const char* path : {"../out", "/out", "a/save/../../../out", "mod/game.so", ".ssh/id_rsa"})
    EXPECT_FALSE(HomeCopy(home(""), home("copy")).check({taped::HomeFile::Kind::kFile, path}));
}

// It is of the bundled game, with a client, a crash and `quit`.
TEST(EventJournalSample, OfEachVersionOpensWhole) {
  JournalReader reader = *read_journal(read_file(BULKHEAD_SAMPLES "/version4.journal"));
  EXPECT_EQ(reader.beginning().line.setting("game"), "arena");
  std::set<std::size_t> kinds, kinds_of_news;
  std::string typed;
  for (; JournalReader::Entry* entry = reader.peek(); reader.pop()) {
    const auto* event = std::get_if<taped::Event>(entry);
    if (event == nullptr) continue;
    kinds.insert(event->what.index());
    if (const auto* news = std::get_if<taped::GameNews>(&event->what))
      kinds_of_news.insert(news->what.index());
    if (const auto* line = std::get_if<ConsoleEvent>(&event->what)) typed = line->line;
  }
  EXPECT_FALSE(reader.damage());
  EXPECT_EQ(typed, "quit");
  EXPECT_THAT(kinds, ::testing::IsSupersetOf({0U, 1U, 2U, 5U}));
  EXPECT_THAT(kinds_of_news, ::testing::IsSupersetOf({0U, 5U, 7U}));
}

}  // namespace
}  // namespace bulkhead::testing
