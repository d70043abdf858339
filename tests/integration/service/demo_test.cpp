#include <sys/resource.h>

#include <csignal>
#include <random>

#include "host/client/session/demo_file.h"
#include "host/client/session/level_reader.h"
#include "rig.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using Recording = ServiceTest;

// What the client makes of a file.
struct Viewing : LevelReader::Listener {
  explicit Viewing(std::string_view file, int follow_next_at = -1) {
    for (DemoReader demo({file.begin(), file.end()}); error.empty();) {
      if (std::ssize(frames) == follow_next_at) demo.camera()->follow_next();
      const Result<std::optional<ByteView>> block = demo.next_block();
      if (block && !*block) return;
      if (const Status read = block ? reader.read(**block, *this) : block.error(); !read)
        error = read.error().message;
    }
  }

  Status take(const ServerMessage& message, ByteView) override {
    if (const auto* flash = std::get_if<svc::MuzzleFlash>(&message)) flashes.push_back(flash->weapon);
    if (const auto* sound = std::get_if<SoundStart>(&message)) sounds.push_back(sound->index);
    if (const auto* print = std::get_if<svc::CenterPrint>(&message)) notices.emplace_back(print->text);
    if (const auto* stuffed = std::get_if<svc::StuffText>(&message)) notices.emplace_back(stuffed->text);
    if (std::holds_alternative<svc::LevelStart>(message)) maps.emplace_back();
    return kOk;
  }

  void frame_arrived() override {
    const LevelState& level = reader.level();
    if (maps.empty()) return;
    if (!maps.back().empty() && level.frame.number != frames.back().number + 1) gaps++;
    maps.back() = level.configstrings[kCsModels + 1];
    frames.push_back(level.frame);
  }

  LevelReader reader;
  std::string error;
  std::vector<Frame> frames;
  std::vector<int> flashes, sounds;
  std::vector<std::string> maps, notices;
  int gaps = 0;
};

TEST_F(Recording, HasEveryEntityAndMulticastThoughNobodyIsThere) {
  play();
  run("sv crowd 900; sv put 20 0 2000 24; serverrecord match");
  skip(20s);  // It does not sleep.
  pass_frames(2);
  run("sv cast 2 7 0 2000 24; sv sound 20 9 0 1 1; sv configstring 1600 5; sv bytes 1 1 1 0 8; sv stuff 1 "
      "quit");
  pass_frames(2);
  const std::string said = run("serverstop");

  const Viewing demo(read_file(path("home/puppet/demos/match.dm2")));
  ASSERT_EQ(demo.error, "");
  EXPECT_THAT(said, HasSubstr(fmt::format("Recorded {} frames to ", demo.frames.size())));
  EXPECT_EQ(demo.gaps, 0);
  EXPECT_EQ(demo.frames.back().entities.size(), 901);
  EXPECT_THAT(demo.flashes, ElementsAre(7));
  EXPECT_THAT(demo.sounds, ElementsAre(9));
  EXPECT_THAT(demo.notices, IsEmpty());
  EXPECT_EQ(demo.reader.level().configstrings[1600], "abcde");
  EXPECT_EQ(demo.reader.level().game, "puppet");
  fall_asleep();
}

TEST_F(Recording, GoesOnThroughRecoveriesAndMapsUntilTheGameStops) {
  play({"+set sv_sleep_after 0"});
  run("serverrecord long.DM2");
  for (const char* command : {"echo", "sv fault segv", "gamemap two", "map one", "sv thread"}) {
    run(command);
    pass_frames(3);
  }
  run("gamemap cursed");
  until_printed("Playing one", 3);
  pass_frames(3);
  run("quit");
  until_printed("; the game has stopped");

  const Viewing demo(read_file(path("home/puppet/demos/long.DM2")));
  EXPECT_EQ(demo.error, "");
  EXPECT_THAT(demo.maps, ElementsAre("maps/one.bsp", "maps/two.bsp", "maps/one.bsp", "maps/one.bsp"));
  EXPECT_EQ(demo.gaps, 0);
}

TEST_F(Recording, NeverReplacesAFileOrLeavesItsFolder) {
  put("home/puppet/demos/old.dm2", "precious");
  std::filesystem::create_symlink(path("elsewhere"), path("home/puppet/demos/link.dm2"));
  play();
  EXPECT_THAT(run("serverrecord old"), HasSubstr("exists"));
  EXPECT_THAT(run("serverrecord link"), HasSubstr("exists"));
  for (const std::string name : {"../up", "a/b", "a\\b", "..", "\"\""})
    EXPECT_THAT(run("serverrecord " + name), HasSubstr("a demo's name")) << name;
  EXPECT_EQ(read_file(path("home/puppet/demos/old.dm2")), "precious");
  EXPECT_FALSE(std::filesystem::exists(path("elsewhere")));

  std::filesystem::remove_all(path("home/puppet/demos"));
  std::filesystem::create_directory_symlink(path("base"), path("home/puppet/demos"));
  EXPECT_THAT(run("serverrecord new; serverstop"),
              AllOf(HasSubstr("is a link"), HasSubstr("nothing is being")));
}

TEST_F(Recording, IsNotForAModOrAnAutoexecWithoutAGrant) {
  put("base/puppet/autoexec.cfg", "alias later serverrecord theirs");
  play();
  EXPECT_THAT(run("later"), HasSubstr("an autoexec.cfg may not run serverrecord"));
  run("sv command \"serverrecord mine\"");
  until_printed("the mod may not run serverrecord");
  EXPECT_FALSE(std::filesystem::exists(path("home/puppet/demos")));
  run("set sv_game_allow command:serverrecord; map one; sv command \"serverrecord mine\"");
  until_printed("Recording to ");
}

TEST_F(Recording, EndsAtItsGreatestSize) {
  play({"+set sv_max_demo_size 0.0625"});
  run("sv crowd 300; serverrecord big");
  until_printed("it has reached sv_max_demo_size");
  const std::string file = read_file(path("home/puppet/demos/big.dm2"));
  EXPECT_THAT(file.size(), AllOf(::testing::Gt(50 << 10), ::testing::Le(64 << 10)));
  EXPECT_EQ(Viewing(file).error, "");
}

TEST(RecordingProgram, LeavesAWholeFileWhenTheDiskIsFullAndWhenItIsKilled) {
  TestServer server;
  const auto demo = [&](const std::string& name) {
    return server.folder().path() / "home/puppet/demos" / name;
  };
  server.play({"+set timescale 10", "+set sv_game_journal 0"});
  const TestClient& ann = server.join("ann");
  rlimit room{50000, RLIM_INFINITY};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, &room, nullptr), 0);
  server.run("sv crowd 300; serverrecord full");
  EXPECT_THAT(server.wait_for("The recording has ended"), HasSubstr("full.dm2 cannot be written"));
  server.pass_frames(ann, 2);
  const Viewing full(read_file(demo("full.dm2")));
  EXPECT_EQ(full.error, "");
  EXPECT_THAT(full.frames, Not(IsEmpty()));

  server.run("sv crowd 0; set timescale 1; serverrecord killed");
  server.until([&] { return Viewing(read_file(demo("killed.dm2"))).frames.size() >= 2; });
  kill(server.pid(), SIGKILL);
  server.wait_for_exit();
  EXPECT_GE(Viewing(read_file(demo("killed.dm2"))).frames.size(), 2);
}

// Laid out by hand. Ann stands at (1 2 3) and looks along y; Bob crouches at (4 0 0).
std::string sample_demo() {
  const std::string_view level =
      "\x0c\x22\0\0\0\x01\0\0\0\x02mod\0\xff\xffTitle\0"
      "\x0d\x05\0yb -24\0"
      "\x0d\x1e\0"
      "2\0"
      "\x0d\x21\0maps/one.bsp\0"
      "\x0d\x20\x05"
      "ann\\male/grunt\0"
      "\x0d\x21\x05"
      "bob\\male/grunt\0"sv;
  const std::string_view entities =
      "\x12"
      "\x87\x0a\x01\xff\x08\0\x10\0\x18\0\x40"
      "\x81\x88\x80\x08\x02\xff\x20\0\x62\x10"
      "\0\0"sv;
  Writer file;
  file.put(static_cast<std::int32_t>(level.size()));
  file.bytes(as_bytes(level));
  for (std::int32_t number = 1; number <= 2; number++) {
    file.put(static_cast<std::int32_t>(5 + entities.size()));
    file.put(ServerOp::kFrame);
    file.put(number);
    file.bytes(as_bytes(entities));
  }
  return std::string(as_text(file.view()));
}

TEST(ServersDemo, IsSeenThroughThePlayersEyesInTurn) {
  const Viewing demo(sample_demo(), 1);
  ASSERT_EQ(demo.error, "");
  ASSERT_EQ(demo.frames.size(), 2);
  EXPECT_THAT(demo.notices, ElementsAre("Following ann", "Following bob"));
  EXPECT_EQ(demo.reader.level().configstrings[kCsStatusBar], "");

  const Frame &first = demo.frames[0], &second = demo.frames[1];
  EXPECT_THAT(first.player.origin, ElementsAre(8, 16, 24));
  EXPECT_THAT(first.player.view_angles, ElementsAre(0, 16384, 0));
  EXPECT_EQ(first.entities.at(0).models[0], 0);
  EXPECT_EQ(first.entities.at(1).models[0], kPlayerModel);
  EXPECT_THAT(second.player.origin, ElementsAre(32, 0, 0));
  EXPECT_LT(second.player.view_offset[2], first.player.view_offset[2]);
}

TEST(ServersDemo, ThatIsDamagedEndsWithAReasonOrPlays) {
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 1000; round++) {
    std::string file = sample_demo();
    for (int i = 0; i < 3; i++) file[random() % file.size()] = static_cast<char>(random());
    refused += Viewing(file).error.empty() ? 0 : 1;
  }
  EXPECT_THAT(refused, AllOf(::testing::Gt(0), ::testing::Lt(1000)));
}

}  // namespace
}  // namespace bulkhead::testing
