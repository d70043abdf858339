#include "host/monitor/pages.h"

#include <capnp/compat/json.h>
#include <capnp/message.h>

#include <csignal>
#include <cwchar>
#include <random>

#include "fixture.h"
#include "shared/base/json.h"

namespace bulkhead::testing {
namespace {

using PagesTest = MonitorTest;

// Throws if it is not JSON.
capnp::JsonValue::Reader parse_json(const std::string& text, capnp::MallocMessageBuilder& room) {
  capnp::JsonValue::Builder value = room.initRoot<capnp::JsonValue>();
  capnp::JsonCodec().decodeRaw({text.data(), text.size()}, value);
  return value;
}

TEST_F(PagesTest, AServerWithoutAGameIsUnhealthyAndHasEverySeries) {
  start_serving({});
  EXPECT_EQ(health(), "503 idle");
  EXPECT_THAT(get("/status"), HasSubstr(R"("game":null,"build":null,"map":null)"));
  for (const char* series :
       {R"(bulkhead_faults_total{kind="overuse"})", R"(bulkhead_recoveries_total{rung="6"})",
        R"(bulkhead_reloads_total{outcome="refused"})", "bulkhead_sandbox_denials_total", "bulkhead_healthy",
        "bulkhead_frame_duration_seconds_count", R"(bulkhead_resident_memory_bytes{process="game"})"}) {
    EXPECT_EQ(metric(series), 0) << series;
  }
  EXPECT_EQ(metric("bulkhead_build_info{version=\"" BULKHEAD_VERSION "\"}"), 1);
}

TEST_F(PagesTest, MetricsFollowTheMatch) {
  server.play({with_port(), "+set maxclients 5"});
  server.pass_frames(server.join("ann"), 3);
  EXPECT_EQ(metric("bulkhead_players"), 1);
  EXPECT_EQ(metric("bulkhead_player_slots"), 5);
  EXPECT_EQ(metric(R"(bulkhead_state{state="playing"})"), 1);
  EXPECT_GE(metric(R"(bulkhead_frame_duration_seconds_bucket{le="+Inf"})"), 3);
  EXPECT_GT(metric("bulkhead_frame_duration_seconds_sum"), 0);
  EXPECT_GT(metric("bulkhead_step_cpu_seconds_sum"), 0);
  EXPECT_GT(metric(R"(bulkhead_resident_memory_bytes{process="server"})"), 1 << 20);
  EXPECT_GT(metric(R"(bulkhead_resident_memory_bytes{process="game"})"), 1 << 20);

  const double denials = metric("bulkhead_sandbox_denials_total");
  server.act("sv write ../../outside.txt text");
  EXPECT_EQ(metric("bulkhead_sandbox_denials_total"), denials + 1);
  const double refusals = metric("bulkhead_console_denials_total");
  server.run("sv command quit; wait 2");
  EXPECT_EQ(metric("bulkhead_console_denials_total"), refusals + 1);
}

TEST_F(PagesTest, FaultsRecoveriesAndReloadsAreCounted) {
  server.play({with_port()});
  server.join("ann");
  server.act("sv fault segv; sv fault error; sv fault error");
  kill(server.running_process(), SIGKILL);
  server.until([&] { return server.count("Recovery: rung 1") == 4; });
  EXPECT_EQ(metric(R"(bulkhead_faults_total{kind="crash"})"), 1);
  EXPECT_EQ(metric(R"(bulkhead_faults_total{kind="error"})"), 2);
  EXPECT_EQ(metric(R"(bulkhead_faults_total{kind="killed"})"), 1);
  EXPECT_EQ(metric(R"(bulkhead_recoveries_total{rung="1"})"), 4);
  EXPECT_THAT(get("/status"), AllOf(HasSubstr(R"("count":2})"), Not(HasSubstr("as asked"))));

  server.run("game_reload");
  server.folder().put("base/puppet/game.so", "no library");
  server.run("game_reload");
  EXPECT_EQ(metric(R"(bulkhead_reloads_total{outcome="moved"})"), 1);
  EXPECT_EQ(metric(R"(bulkhead_reloads_total{outcome="refused"})"), 1);
  EXPECT_EQ(metric(R"(bulkhead_recoveries_total{rung="4"})"), 0);
}

TEST_F(PagesTest, ItIsHealthyThroughAPauseAndAHang) {
  server.play({with_port()});
  server.join("ann");
  server.run("game_pause 1");
  EXPECT_EQ(health(), "200 paused");
  server.type("game_pause 0; echo hanging; sv fault loop");
  server.wait_for("hanging");
  EXPECT_EQ(health(), "200 playing");
  EXPECT_EQ(metric("bulkhead_players"), 1);
  EXPECT_EQ(server.count("game fault"), 0);
}

TEST_F(PagesTest, AnEmptyServerIsHealthyAndBeingWatchedDoesNotWakeIt) {
  server.play({with_port(), "+set sv_sleep_after 0.1"});
  server.until([&] { return health() == "200 sleeping"; });
  const double frames = metric("bulkhead_frame_duration_seconds_count");
  EXPECT_THAT(get("/status"), HasSubstr(R"("state":"sleeping","healthy":true)"));
  EXPECT_EQ(metric("bulkhead_frame_duration_seconds_count"), frames);
}

TEST_F(PagesTest, ItIsHealthyThroughALoad) {
  start_serving({"+set puppet_hang 1", "+map one"});
  EXPECT_EQ(health(), "200 loading");
}

TEST_F(PagesTest, ItIsUnhealthyFromRungSixUntilALevelPlays) {
  start_serving({"+map cursed"});
  server.wait_for("rung 6");
  EXPECT_EQ(health(), "503 holding");
  EXPECT_GE(metric(R"(bulkhead_recoveries_total{rung="6"})"), 1);
  server.type("map one");
  server.wait_for("Playing one");
  EXPECT_THAT(health(), StartsWith("200 "));
  server.run("killserver");
  EXPECT_EQ(health(), "503 idle");
}

TEST_F(PagesTest, StatusNamesPlayersAndHidesSecretsAndAddresses) {
  // In the coloured letters, the server's name ends with a quote and a backslash, and the player is Ann.
  server.play({with_port(), "+set rcon_password hunter2", "+set hostname \"caf\xc3\xa9\xa2\xdc\""});
  server.join("\xc1\xee\xee");
  const std::string answer = get("/status");
  EXPECT_THAT(answer, HasSubstr("Content-Type: application/json\r\n"));
  EXPECT_THAT(answer, AllOf(HasSubstr("\"hostname\":\"caf\xc3\xa9"
                                      R"(\"\\","game":"puppet")"),
                            HasSubstr(R"("map":"one")"), HasSubstr(R"({"slot":0,"name":"Ann","score":0,)")));
  EXPECT_THAT(answer + get("/metrics"), AllOf(Not(HasSubstr("hunter2")), Not(HasSubstr("127.0.0.1"))));
  capnp::MallocMessageBuilder room;
  EXPECT_TRUE(parse_json(body_of(answer), room).isObject());
}

TEST(JsonStringTest, AnyBytesBecomeOneStringOfValidText) {
  const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), before = uselocale(utf8);
  std::mt19937 random(7);
  for (int i = 0; i < 5000; i++) {
    std::string bytes(i % 24, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string quoted = json_string(bytes);
    capnp::MallocMessageBuilder room;
    EXPECT_EQ(parse_json(quoted, room).getString().size(), bytes.size()) << quoted;
    EXPECT_TRUE(std::ranges::none_of(quoted, [](unsigned char c) { return c < ' '; })) << quoted;
    EXPECT_NE(std::mbstowcs(nullptr, quoted.c_str(), 0), static_cast<std::size_t>(-1)) << quoted;
  }
  freelocale(uselocale(before));
}

}  // namespace
}  // namespace bulkhead::testing
