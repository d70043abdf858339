// A real server whose game process is a stand-in that breaks the protocol. The client throws at any packet
// that is not well formed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

#ifdef __SANITIZE_ADDRESS__
constexpr long kMostGrowthKib = 512 << 10;  // The sanitizer holds freed memory back.
#else
constexpr long kMostGrowthKib = 100 << 10;  // A few copies of the largest message.
#endif

class StandInTest : public ::testing::Test {
 protected:
  StandInTest() {
    server.use_game_process(STANDIN_PROGRAM);
    server.play({"+set timescale 10"});
    client = &server.join("ann", "\\rate\\1000000");
    descriptors_ = descriptors();
    peak_kib_ = peak_kib();
  }

  // Returns once the client plays again, or still.
  void play(const std::string& trick, int seed = 1) {
    server.run(fmt::format("sv {} {}", trick, seed));
    pass_frames(3);
  }

  void pass_frames(int count) {
    for (int i = 0; i < count; i++) {
      server.until([&] { return client->playing(); });
      server.pass_frames(*client, 1);
    }
    server.until([&] { return client->playing(); });
  }

  void expect_healthy_host() {
    EXPECT_THAT(server.query("status"), HasSubstr("\"ann\""));
    EXPECT_EQ(descriptors(), descriptors_);
    EXPECT_LT(peak_kib() - peak_kib_, kMostGrowthKib);
    EXPECT_EQ(server.count("\x1b"), 0);
  }

  TestServer server;
  TestClient* client;

 private:
  fs::path proc() const { return "/proc/" + std::to_string(server.pid()); }
  long descriptors() const { return std::distance(fs::directory_iterator(proc() / "fd"), {}); }
  long peak_kib() const {
    const std::string status = read_file(proc() / "status");
    return std::stol(status.substr(status.find("VmHWM:") + 6));
  }

  long descriptors_, peak_kib_;
};

TEST_F(StandInTest, EachBreachIsAFaultThatTheHostAndItsClientOutlive) {
  const std::pair<std::string, std::string> breaches[] = {{"garbage", "sent a message of more than"},
                                                          {"oversized", "sent a message of more than"},
                                                          {"flood", "broke the protocol"},
                                                          {"twice", "not asked for"},
                                                          {"call", "no answer"},
                                                          {"bootstrap", "no answer"},
                                                          {"capabilities", "capabilities"},
                                                          {"misdirected", "broke the protocol"},
                                                          {"exception", "failed the step"},
                                                          {"effect", "an input that was not sent"},
                                                          {"effects", "too many effects"},
                                                          {"layout", "outside the shared region"}};
  for (const auto& [trick, report] : breaches) {
    SCOPED_TRACE(trick);
    play(trick);
    EXPECT_THAT(server.wait_for("game fault: "), HasSubstr(report));
    expect_healthy_host();
  }
}

TEST_F(StandInTest, AnAnswerThatNeverEndsRunsOutOfTime) {
  for (const std::string trick : {"silence", "half"}) {
    server.type("sv_game_timeout 200; sv " + trick + " 1; sv_game_timeout 20000");
    EXPECT_THAT(server.wait_for("game fault: "), HasSubstr("did not return within 200 ms"));
    pass_frames(3);
  }
  expect_healthy_host();
}

TEST_F(StandInTest, FloodsAndDescriptorsLeaveNothingBehind) {
  for (int seed = 1; seed <= 3; seed++) {
    for (const std::string trick : {"descriptors", "messages"}) play(trick, seed);
  }
  play("prints");
  EXPECT_EQ(server.count("game fault"), 0);
  expect_healthy_host();
}

TEST_F(StandInTest, MangledAnswersAreRefusedOrHarmless) {
  for (int seed = 1; seed <= 16; seed++) {
    play("mangle", seed);
    if (seed % 4 == 0) server.run("gamemap one");  // Or the restarts would come more and more slowly.
  }
  EXPECT_GT(server.count("broke the protocol"), 0);
  expect_healthy_host();
}

TEST_F(StandInTest, MemoryThatChangesWhileItIsReadMakesWellFormedFrames) {
  play("scribble");
  pass_frames(60);
  server.until([&] {
    return std::ranges::any_of(client->frames, [](const Frame& frame) { return frame.entities.size() > 5; });
  });
  EXPECT_EQ(server.count("game fault"), 0);
  expect_healthy_host();
}

}  // namespace
}  // namespace bulkhead::testing
