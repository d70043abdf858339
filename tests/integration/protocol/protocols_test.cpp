// Clients of protocols 34, 35 and 36 in one match.
#include <gmock/gmock.h>

#include "shared/abi/appearance.h"
#include "tests/support/chance.h"
#include "visitor.h"

namespace bulkhead::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class ProtocolsTest : public Venue {};

TEST_F(ProtocolsTest, AllThreePlayTogetherThroughAChangeOfMap) {
  server.play({"+set puppet_features 4096"});
  EXPECT_THAT(server.query("getchallenge"), HasSubstr(" p=34,35,36"));
  server.run("sv sounds 250");
  const Visitor &old = join(34), &r1q2 = join(35), &q2pro = join(36), &twin = join(36);
  EXPECT_THAT(server.output(),
              AllOf(HasSubstr(R"(\major\35\minor\1905\netchan\0\packetlen\1390\qport\7\zlib\1)"),
                    HasSubstr(R"(\major\36\minor\1024\netchan\1\packetlen\1390\qport\7\zlib\1)")));
  EXPECT_LT(3 * twin.bytes_received(), old.bytes_received());
  for (const Visitor* other : {&r1q2, &q2pro})
    EXPECT_EQ(other->level().configstrings[kCsSounds + 250], old.level().configstrings[kCsSounds + 250]);

  type("gamemap two", "Playing two");
  until([&] {
    return std::ranges::all_of(visitors, [](const Visitor& it) { return it.levels == 2 && it.playing(); });
  });
  server.run("sv put 40 -288 8 24; sv fly");
  pass_frames(4);
  std::vector<int> flights;
  for (const Visitor& visitor : visitors) {
    const Frame& frame = visitor.frames.back();
    ASSERT_EQ(frame.entities.size(), 5U);
    EXPECT_EQ(*entity_in(frame, 40), *entity_in(old.frames.back(), 40));
    EXPECT_GT(frame.player.stats[20], 0);
    flights.push_back(frame.player.stats[25]);
  }
  EXPECT_EQ(flights, (std::vector{60, 240, 240, 240}));
  EXPECT_EQ(old.level().move_style, MoveStyle());
  EXPECT_TRUE(r1q2.level().move_style.has(MoveStyle::kNoLandingPause) &&
              !r1q2.level().move_style.has(MoveStyle::kNoPaddling));
  EXPECT_TRUE(q2pro.level().move_style.has(MoveStyle::kNoPaddling));
}

TEST_F(ProtocolsTest, Of600EntitiesOneGetsAllAndTheOtherTheNearestThroughLossARecoveryAndAReload) {
  server.play();
  const Visitor &old = join(34), &large = join(36);
  server.run("sv crowd 600");
  pass_frames(3);
  server.run("net_sim_loss 20; net_sim_jitter 5");
  const auto expect_crowd = [&] {
    pass_frames(3);
    const Frame &all = large.frames.back(), &nearest = old.frames.back();
    ASSERT_EQ(all.entities.size(), 602U);
    for (const Frame* frame : {&all, &nearest}) {
      for (const WireEntity& entity : std::span(frame->entities).subspan(2))
        ASSERT_EQ(entity.frame, frame->player.stats[22]);
    }
    EXPECT_THAT(nearest.entities.size(), AllOf(::testing::Gt(40U), ::testing::Le(128U)));
    EXPECT_NE(entity_in(nearest, 1023), nullptr);
    EXPECT_EQ(entity_in(nearest, 1023 - 599), nullptr);
    EXPECT_TRUE(old.levels == 1 && large.levels == 1 && !old.was_dropped && !large.was_dropped);
  };
  expect_crowd();
  type("sv fault segv", "Recovery: rung 1");
  expect_crowd();
  server.folder().put("base/puppet/game.so", TestServer::mod("puppet_fixed"));
  type("game_reload", "Reloaded");
  expect_crowd();
}

TEST_F(ProtocolsTest, ALowRateCostsFramesOrFarEntitiesButNeverTheDeltas) {
  server.play();
  Visitor &usual = join(36), &slow = join(36);
  usual.rate = 15000;
  slow.rate = 3000;
  for (Visitor& visitor : visitors) visitor.connection.send_userinfo(visitor.userinfo());
  pass_frames(2);
  server.run("sv crowd 600");
  until([&] { return usual.frames.back().entities.size() == 602; });
  pass_frames(3);
  EXPECT_EQ(usual.frames.back().entities.size(), 602U);
  EXPECT_THAT(slow.frames.back().entities.size(), AllOf(::testing::Gt(40U), ::testing::Lt(602U)));
  EXPECT_NE(entity_in(slow.frames.back(), 1023), nullptr);
}

TEST_F(ProtocolsTest, DownloadsAreCompressedAndTakeFewRoundTrips) {
  Chance chance(1);
  Bytes file = chance.bytes(100000);
  for (std::uint8_t& byte : file) byte &= 7;
  server.folder().put("base/baseq2/maps/big.bsp", as_text(file));
  server.play();
  Visitor &old = join(34), &r1q2 = join(35), &q2pro = join(36);
  for (Visitor& visitor : visitors) visitor.connection.send_command("download maps/big.bsp 0 udp-zlib");
  until([&] { return std::ranges::all_of(visitors, &Visitor::has_downloaded); });
  for (const Visitor& visitor : visitors) EXPECT_EQ(visitor.download, file);
  EXPECT_LT(3 * r1q2.chunks, 2 * old.chunks);
  EXPECT_LT(8 * q2pro.chunks, old.chunks);
}

TEST_F(ProtocolsTest, SettingsLeaveOutGibsAndFootstepsForThatClientAlone) {
  server.play();
  Visitor &plain = join(36), &choosy = join(36);
  choosy.connection.send_setting(SettingMessage::Name::kNoGibs, 1);
  choosy.connection.send_setting(SettingMessage::Name::kNoFootsteps, 1);
  choosy.connection.send_command("say settled");
  until([&] { return server.count("said: settled") == 1; });
  server.run(
      fmt::format("sv put 40 -288 8 24; sv gib 40; sv event 1 {}", static_cast<int>(EntityEvent::kFootstep)));
  pass_frames(4);
  const auto heard_step = [](const Visitor& visitor) {
    return std::ranges::any_of(visitor.frames, [](const Frame& frame) {
      return entity_in(frame, 1) != nullptr && entity_in(frame, 1)->event != 0;
    });
  };
  EXPECT_TRUE(heard_step(plain) && entity_in(plain.frames.back(), 40) != nullptr);
  EXPECT_TRUE(!heard_step(choosy) && entity_in(choosy.frames.back(), 40) == nullptr);
}

// Takes a visitor's connection over, with packets from far ahead in its sequence.
class Impostor {
 public:
  explicit Impostor(Visitor& visitor) : socket_(visitor.socket) {
    visitor.silent = true;
    for (int i = 0; i < 4000; i++) channel_.write_packet(packet_, {});
  }

  void send(const std::vector<ClientMessage>& messages) {
    Writer out;
    for (const ClientMessage& message : messages) write_client_message(out, message, channel_.dialect());
    channel_.write_packet(packet_, out.view());
    do {
      socket_.send(packet_.view());
    } while (channel_.write_fragment(packet_));
  }

 private:
  const Udp& socket_;
  Netchan channel_{Netchan::End::kClient, 7, Dialect::newest(36)};
  Writer packet_;
};

TEST_F(ProtocolsTest, AClientsFragmentsBatchesAndChangesOfUserinfoReachTheMod) {
  server.play();
  Visitor& visitor = join(36);
  Impostor impostor(visitor);
  pass_frames(3);
  const int before = visitor.frames.back().player.stats[20];
  std::vector<ClientMessage> messages(5000, NopMessage{});
  messages.insert(messages.end(),
                  {UserinfoChange{"name", "ann"}, UserinfoChange{"hand", "2"}, UserinfoChange{"rate", ""},
                   MoveBatches{-1, std::vector(5, UserCmd{1, 0, {}, 0, 0, 0, 0, 0}), {2, 3}, 2}});
  impostor.send(messages);
  until([&] { return visitor.frames.back().player.stats[20] > before; });
  EXPECT_EQ(visitor.frames.back().player.stats[20], before + 3);
  server.wait_for(R"(call: ClientUserinfoChanged 1 \name\ann\hand\2\ip\127.0.0.1)");
}

TEST_F(ProtocolsTest, LyingFragmentsAndFloodsOfRequestsCostOnlyTheirSender) {
  server.play();
  Visitor &liar = join(36), &bystander = join(36);
  Impostor impostor(liar);
  Chance chance(1);
  for (int i = 0; i < 3000; i++) {
    Writer out;
    out.put(std::array<std::uint32_t, 2>{
        static_cast<std::uint32_t>(100000 + chance.below(3) * 1000) | 1U << 30, 0});
    out.byte(7);
    out.word(chance.below(0x10000) | 1);
    out.bytes(chance.bytes(chance.below(1300)));
    liar.socket.send(out.view());
    if (i % 100 == 0) until([] { return true; });
  }
  impostor.send(std::vector<ClientMessage>(3000, CommandMessage{"say flood"}));
  until([&] {
    impostor.send({CommandMessage{"say over"}});
    return server.count("said: over") > 0;
  });
  EXPECT_LE(server.count("said: flood"), 32);
  const std::size_t frames = bystander.frames.size();
  until([&] { return bystander.frames.size() > frames + 2; });
  EXPECT_FALSE(bystander.was_dropped);
}

TEST_F(ProtocolsTest, TheSimulatedDelayShowsInThePing) {
  server.play({"+set net_sim_delay 120"});
  const Visitor& visitor = join(36);
  pass_frames(8);
  EXPECT_GE(visitor.frames.back().player.stats[23], 120);
  EXPECT_THAT(server.run("net_sim_loss 101"), HasSubstr("from 0 to 100"));
}

class Nobody : public LevelReader::Listener {
  Status take(const ServerMessage&, ByteView) override { return kOk; }
  void frame_arrived() override {}
};

TEST(PackedData, ThatSwellsNestsOrLiesIsRefused) {
  const auto complaint = [](const Bytes& messages) {
    Nobody nobody;
    LevelReader reader;
    reader.set_dialect(Dialect::newest(36));
    const Status read = reader.read(messages, nobody);
    return read ? "" : read.error().message;
  };
  const Bytes nops(kMaxMessage, static_cast<std::uint8_t>(ServerOp::kNop));
  const Bytes full = packed_message(deflated(nops), nops.size());
  EXPECT_EQ(complaint(full), "");
  EXPECT_THAT(complaint(packed_message(deflated(Bytes(16 << 20)), 100)), HasSubstr("more than 100 bytes"));
  EXPECT_THAT(complaint(packed_message(deflated(Bytes(1, 6)), 100)), HasSubstr("cut short"));
  EXPECT_THAT(complaint(packed_message(deflated(full), full.size())), HasSubstr("within compressed data"));
  EXPECT_THAT(complaint(packed_message(Bytes(9, 0xff), 100)), HasSubstr("cannot be unpacked"));
  Writer many;
  for (int i = 0; i < 100; i++) many.bytes(full);
  EXPECT_THAT(complaint(many.copy()), HasSubstr("unpacks to more than"));
  Writer prints;
  for (int i = 0; i < 9000; i++) prints.bytes(print_message(PrintLevel::kLow, ""));
  EXPECT_THAT(complaint(packed_message(deflated(prints.view()), prints.size())),
              HasSubstr("more than 8192 messages"));
}

}  // namespace
}  // namespace bulkhead::testing
