// What a server or a demo tells: messages, frames, the handshake, and demo files.
#include <gmock/gmock.h>

#include "host/client/session/connection.h"
#include "host/client/session/demo_file.h"
#include "host/client/session/level_reader.h"
#include "shared/protocol/move_checksum.h"
#include "tests/support/chance.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using testing::Chance;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Reads, keeps what it heard, and passes it on to a demo if one is being recorded.
struct Hearer : LevelReader::Listener {
  Status take(const ServerMessage& message, ByteView as_sent) override {
    messages.push_back(message);
    if (const auto* print = std::get_if<svc::Print>(&message)) printed += print->text;
    if (const auto* stuff = std::get_if<svc::StuffText>(&message)) stuffed += stuff->text;
    if (recorder) recorder->take(message, as_sent);
    return kOk;
  }
  void frame_arrived() override {
    frames.push_back(level().frame);
    if (recorder) recorder->frame_arrived();
  }

  // These two return the error, if any.
  std::string hear(ByteView packet) {
    const Status read = reader.read(packet, *this);
    if (recorder) recorder->packet_ended();
    return read ? "" : read.error().message;
  }
  std::string play(ByteView file) {
    for (DemoReader demo({file.begin(), file.end()});;) {
      const Result<std::optional<ByteView>> block = demo.next_block();
      if (!block || !*block) return block ? "" : block.error().message;
      const std::size_t before = frames.size();
      if (std::string error = hear(**block); !error.empty()) return error;
      longest_block = std::max(longest_block, (*block)->size());
      most_frames_in_block = std::max(most_frames_in_block, frames.size() - before);
    }
  }

  const LevelState& level() const { return reader.level(); }

  LevelReader reader;
  std::vector<ServerMessage> messages;  // Their text lasts only as long as the packets.
  std::vector<Frame> frames;
  std::string printed, stuffed;
  std::optional<DemoWriter> recorder;
  std::size_t longest_block = 0, most_frames_in_block = 0;
};

// Entities come, move and go as the number rises.
Frame frame_numbered(int number, int crowd = 12) {
  Frame frame;
  frame.number = number;
  frame.player.origin[0] = frame.player.stats[1] = static_cast<std::int16_t>(number);
  for (int i = 1; i <= crowd; i++) {
    WireEntity entity{.number = static_cast<std::uint16_t>(i), .models = {2}};
    entity.origin = {static_cast<std::int16_t>(100 * i), static_cast<std::int16_t>(i % 2 * number), 0};
    if ((number + i) % 5 != 0) frame.entities.push_back(entity);
  }
  return frame;
}

Bytes frame_packet(int number, int base = -1, int crowd = 12) {
  const Frame from = frame_numbered(base, crowd);
  Writer out;
  write_frame(out, base < 0 ? nullptr : &from, frame_numbered(number, crowd), {kNoBaselines, 1});
  return out.copy();
}

void expect_frame_as_sent(Frame frame) {
  const Frame sent = frame_numbered(frame.number);
  for (WireEntity& entity : frame.entities) entity.old_origin = {};
  EXPECT_TRUE(frame.player == sent.player && frame.entities == sent.entities) << "frame " << frame.number;
}

TEST(ServerMessages, AreReadAsTheyWereWrittenAndRefusedWhenCut) {
  for (unsigned seed = 0; seed < 100; seed++) {
    SCOPED_TRACE(seed);
    Chance chance(seed);
    std::string text(chance.below(60), ' ');
    for (char& letter : text) letter = static_cast<char>(1 + chance.below(254));
    const auto id = chance.any<std::int32_t>();
    const int slot = chance.below(kMaxClients), index = chance.below(kMaxConfigstrings);
    const Bytes chunk = chance.bytes(chance.below(40));
    WireEntity entity = chance.altered(WireEntity{}, 12);
    entity.number = 1 + chance.below(kMaxEdicts - 1);
    SoundStart sound{chance.any<std::uint8_t>(), chance.altered(SoundStart::kFullVolume, chance.below(2)),
                     chance.altered(SoundStart::kNormalAttenuation, chance.below(2)),
                     chance.altered(std::uint8_t{}, 1), static_cast<EntityId>(chance.below(kMaxEdicts))};
    sound.channel = chance.below(8);
    sound.positioned = chance.one_in(2);
    if (sound.positioned) sound.origin = chance.any<Shorts3>();
    Writer sound_out;
    write_sound(sound_out, sound);

    Writer packet;
    for (const Bytes& message :
         {server_data_message({id, "ctf", static_cast<ClientSlot>(slot), text}),
          configstring_messages(index, text).front(), baseline_message(entity),
          print_message(PrintLevel::kChat, text), stuff_text_message(text), center_print_message(text),
          download_message(chunk, 42), download_refusal_message(), sound_out.copy()}) {
      packet.bytes(message);
      Reader cut(ByteView(message).first(1 + chance.below(message.size() - 1)));
      EXPECT_FALSE(read_server_message(cut));
    }

    Hearer client;
    ASSERT_EQ(client.hear(packet.view()), "");
    ASSERT_EQ(client.messages.size(), 9U);
    const LevelState& level = client.level();
    EXPECT_EQ(std::tie(level.id, level.game, level.slot, level.title), std::tuple(id, "ctf", slot, text));
    EXPECT_EQ(level.configstrings[index], text);
    EXPECT_TRUE(level.baselines[entity.number] == entity);
    EXPECT_EQ(client.printed + client.stuffed, text + text);
    EXPECT_EQ(std::get<svc::CenterPrint>(client.messages[5]).text, text);
    const auto download = std::get<svc::Download>(client.messages[6]);
    EXPECT_TRUE(!download.refused && download.percent == 42 && std::ranges::equal(download.data, chunk));
    EXPECT_TRUE(std::get<svc::Download>(client.messages[7]).refused);
    Writer again;
    write_sound(again, std::get<SoundStart>(client.messages[8]));
    EXPECT_EQ(again.copy(), sound_out.copy());
  }
}

TEST(ServerMessages, OfAnotherProtocolOrOutOfRangeAreRefused) {
  Bytes newer = server_data_message({1, "", ClientSlot{0}, ""});
  newer[1] = 36;
  EXPECT_THAT(Hearer().hear(newer), HasSubstr("protocol 36"));
  EXPECT_THAT(Hearer().hear(Bytes{99}), HasSubstr("unknown type 99"));
  EXPECT_THAT(Hearer().hear(configstring_messages(kMaxConfigstrings, "a")[0]), HasSubstr("out of range"));
  EXPECT_THAT(Hearer().hear(frame_packet(-5)), HasSubstr("out of range"));
}

TEST(Frames, WhoseBaseWasLostAreSkippedAndAWholeOneIsAskedFor) {
  Hearer client;
  ASSERT_EQ(client.hear(frame_packet(1)), "");
  EXPECT_EQ(client.reader.frame_to_acknowledge(), 1);

  Writer packet;
  packet.bytes(frame_packet(3, 2));
  packet.bytes(print_message(PrintLevel::kHigh, "still read"));
  ASSERT_EQ(client.hear(packet.view()), "");
  EXPECT_EQ(client.level().frame.number, 1);
  EXPECT_EQ(client.printed, "still read");
  EXPECT_EQ(client.reader.frame_to_acknowledge(), -1);

  ASSERT_EQ(client.hear(frame_packet(4)), "");
  EXPECT_EQ(client.level().previous_player.origin[0], 4) << "there is no frame before to move from";
  ASSERT_EQ(client.hear(frame_packet(5, 1)), "");
  EXPECT_EQ(client.level().previous_player.origin[0], 4);
  EXPECT_EQ(client.reader.frame_to_acknowledge(), 5);
  std::ranges::for_each(client.frames, expect_frame_as_sent);
}

TEST(Frames, OfTheLastLevelAreNoBase) {
  Hearer client;
  client.hear(frame_packet(1));
  client.hear(server_data_message({2, "", ClientSlot{0}, ""}));
  ASSERT_EQ(client.hear(frame_packet(2, 1)), "");
  EXPECT_FALSE(client.level().has_frame());
}

class Handshake : public ::testing::Test {
 protected:
  Status pass(Duration time) { return connection_.shake_hands(now_ += time, "\\name\\Ann"); }
  Result<Connection::Received> answer(std::string_view text) {
    return connection_.receive(as_bytes(fmt::format("{}{}", kConnectionless, text)), now_);
  }

  Time now_{1h};
  std::vector<std::string> sent_;
  Connection connection_{[this](ByteView packet) { sent_.emplace_back(as_text(packet).substr(4)); }, 77,
                         now_};
};

TEST_F(Handshake, RepeatsWhatWasLostOnceASecond) {
  for (int i = 0; i < 15; i++) ASSERT_TRUE(pass(100ms));
  ASSERT_TRUE(answer("challenge 1234 p=34,35,36"));
  ASSERT_TRUE(answer("challenge 999"));
  for (int i = 0; i < 15; i++) ASSERT_TRUE(pass(100ms));
  const std::string request = "connect 34 77 1234 \"\\name\\Ann\"\n";
  EXPECT_THAT(sent_, ElementsAre("getchallenge\n", "getchallenge\n", request, request));

  EXPECT_EQ(answer("client_connect dlserver=http://files.invalid/q2/ map=a")->kind,
            Connection::Received::Kind::kAdmitted);
  EXPECT_EQ(connection_.download_url(), "http://files.invalid/q2/");
  EXPECT_TRUE(pass(1h));
  EXPECT_EQ(sent_.size(), 4U);
}

TEST_F(Handshake, TellsARefusalInTheServersWords) {
  ASSERT_TRUE(answer("challenge 1"));
  const auto refused = answer("print\nServer is full.\n");
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().message, "it says: Server is full.");
}

TEST_F(Handshake, IgnoresAnswersOutOfTurn) {
  ASSERT_TRUE(answer("client_connect"));
  EXPECT_FALSE(connection_.established());
  ASSERT_TRUE(answer("challenge 1") && answer("client_connect"));
  EXPECT_TRUE(answer("print\nYou are banned.\n") && answer("challenge 2"));
  EXPECT_TRUE(connection_.established());
}

TEST_F(Handshake, GivesUpOnAServerThatNeverAnswersProperly) {
  ASSERT_TRUE(pass(Connection::kHandshakePatience));
  ASSERT_TRUE(answer("ping"));
  const Status late = pass(1ms);
  ASSERT_FALSE(late);
  EXPECT_THAT(late.error().message, HasSubstr("does not answer"));
}

// The values are those that Yamagi Quake II's function gives.
TEST(MoveChecksum, IsWhatOtherServersExpect) {
  Bytes moves(70);
  for (std::size_t i = 0; i < moves.size(); i++) moves[i] = i * 37 + 11;
  const struct {
    std::size_t length;
    std::uint32_t sequence;
    int checksum;
  } known[] = {{0, 0, 10},     {1, 1, 244},     {7, 2, 60},      {16, 500, 72},        {59, 956, 54},
               {60, 959, 173}, {61, 1019, 210}, {70, 1020, 224}, {23, 2147483647, 162}};
  for (const auto& [length, sequence, checksum] : known)
    EXPECT_EQ(move_checksum(ByteView(moves).first(length), sequence), checksum) << sequence;

  std::uint32_t of_every_salt = 0;
  for (std::uint32_t sequence = 0; sequence < 1020; sequence++)
    of_every_salt = of_every_salt * 31 + move_checksum(ByteView(moves).first(20), sequence);
  EXPECT_EQ(of_every_salt, 4124890767U);
}

const std::string kLongStatusBar(1500, 'x');

// Recorded from frame 10 to 60 of a connection that loses every seventh frame.
Bytes recorded_demo(int crowd = 12) {
  Hearer client;
  client.hear(server_data_message({9, "ctf", ClientSlot{3}, "The Title"}));
  client.hear(configstring_messages(kCsModels + 1, "maps/a.bsp")[0]);
  for (const Bytes& piece : configstring_messages(kCsStatusBar, kLongStatusBar)) client.hear(piece);
  client.hear(baseline_message({.number = 900, .models = {7}}));
  Writer file;
  for (int number = 1; number <= 60; number++) {
    if (number == 10) client.recorder.emplace(client.level(), [&](ByteView block) { file.bytes(block); });
    if (number % 7 != 0) client.hear(frame_packet(number, client.reader.frame_to_acknowledge(), crowd));
    if (number % 20 == 5) client.hear(print_message(PrintLevel::kHigh, fmt::format("{} ", number)));
    client.hear(stuff_text_message("cmd secret\n"));
  }
  client.recorder->finish();
  return file.copy();
}

TEST(Demos, RecordedInMidLevelShowWhatThePlayerSaw) {
  Hearer viewer;
  ASSERT_EQ(viewer.play(recorded_demo()), "");
  const LevelState& level = viewer.level();
  EXPECT_EQ(std::tie(level.game, level.slot), std::tuple("ctf", 3));
  EXPECT_EQ(level.configstrings[kCsModels + 1], "maps/a.bsp");
  EXPECT_EQ(level.configstrings[kCsStatusBar], kLongStatusBar);
  EXPECT_EQ(level.baselines[900].models[0], 7);
  EXPECT_EQ(viewer.printed, "25 45 ");
  EXPECT_EQ(viewer.stuffed, "precache\n");
  EXPECT_EQ(viewer.frames.size(), 44U);
  std::ranges::for_each(viewer.frames, expect_frame_as_sent);
}

TEST(Demos, OfACrowdKeepToWhatOtherEnginesPlay) {
  Hearer viewer;
  ASSERT_EQ(viewer.play(recorded_demo(400)), "");
  EXPECT_EQ(viewer.frames.size(), 44U);
  EXPECT_LE(viewer.longest_block, kMaxPayload);
  EXPECT_EQ(viewer.most_frames_in_block, 1U);
  for (const Frame& frame : viewer.frames) EXPECT_LE(frame.entities.size(), Dialect().most_entities());
}

TEST(Demos, CutOffPlayUpToTheCut) {
  const Bytes demo = recorded_demo();
  std::size_t frames = 0;
  for (std::size_t size = 0; size < demo.size(); size += 53) {
    Hearer viewer;
    EXPECT_THAT(viewer.play(ByteView(demo).first(size)), ::testing::AnyOf("", HasSubstr("cut short")))
        << size;
    EXPECT_GE(viewer.frames.size(), std::exchange(frames, viewer.frames.size()));
  }
  EXPECT_GE(frames, 42U);
  EXPECT_EQ(Hearer().play(ByteView(demo).first(demo.size() - 4)), "") << "the end's mark may be missing";
}

TEST(Demos, DamagedAreRefusedOrStayInRange) {
  EXPECT_THAT(Hearer().play(as_bytes("This is no demo.")), HasSubstr("damaged or no demo: at byte 0"));
  const Bytes demo = recorded_demo();
  int refused = 0;
  for (unsigned seed = 0; seed < 200; seed++) {
    Chance chance(seed);
    Bytes damaged = demo;
    for (int i = 0; i < 4; i++) damaged[chance.below(damaged.size())] = chance.below(256);
    Hearer viewer;
    refused += viewer.play(damaged).empty() ? 0 : 1;
    EXPECT_LT(viewer.level().slot, kMaxClients);
    for (const Frame& frame : viewer.frames) {
      EXPECT_TRUE(std::ranges::is_sorted(frame.entities, {}, &WireEntity::number)) << seed;
      EXPECT_TRUE(frame.entities.empty() || frame.entities.back().number < kMaxEdicts) << seed;
    }
  }
  EXPECT_GT(refused, 50);
}

TEST(Demos, OfOtherEnginesAreReadToTheEnd) {
  const auto folder = testing::material("data/baseq2/demos");
  if (!folder) GTEST_SKIP() << "the free game data is not at hand";
  for (const char* name : {"q2pro_lqdm5.dm2", "test.dm2", "testduel.dm2", "yamagi_lqdm9.dm2"}) {
    Hearer viewer;
    EXPECT_EQ(viewer.play(as_bytes(testing::read_file(*folder / name))), "") << name;
    EXPECT_GT(viewer.frames.size(), 20U) << name;
    EXPECT_THAT(std::string(viewer.level().configstrings[kCsModels + 1]), ::testing::EndsWith(".bsp"))
        << name;
    EXPECT_EQ(viewer.reader.frame_to_acknowledge(), viewer.level().frame.number) << name;
  }
}

// As they are in demos that players keep.
TEST(DemoComments, OfVersion1AreReadOnlyInADemo) {
  Writer block;
  for (const char* comment :
       {"HgAwMTIzNDU2Nzg5YWJjZGVmMDEyMzQ1Njc4OWFiY2RlZgA", "HgEAAAA/", "HgIsAQECAgBoaQ", "HgMoAAcAAAA"})
    block.bytes(stuff_text_message(fmt::format("//bulkhead1 {}\n", comment)));
  Hearer demo, visit;
  ASSERT_EQ(demo.hear(block.view()), "");
  const CustomState& custom = demo.level().custom;
  EXPECT_EQ(custom.program, "0123456789abcdef0123456789abcdef");
  EXPECT_EQ(demo.level().time_scale, 0.5F);
  EXPECT_EQ(as_text(custom.entities.at(EntityId{300}).data), "hi");
  EXPECT_EQ(custom.values[40], 7U);
  EXPECT_EQ(demo.stuffed, "");

  visit.reader.set_dialect({});
  ASSERT_EQ(visit.hear(block.view()), "");
  EXPECT_EQ(visit.level().custom.program, "");
}

}  // namespace
}  // namespace bulkhead
