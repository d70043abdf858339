// The parts of the server that only protocols 35 and 36 use.
#include <gtest/gtest.h>

#include "host/server/clients/cadence.h"
#include "host/server/clients/packing.h"
#include "host/server/clients/wishes.h"
#include "shared/deflate/deflate.h"
#include "shared/protocol/server_reader.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {
namespace {

TEST(Cadence, NumbersRiseAndKeyFramesStayKeyFramesThroughAnyChange) {
  Chance chance(1);
  for (int divisor = 1; divisor <= 6; divisor++) {
    Cadence cadence(divisor);
    int last = 0;
    for (int frame = 1; frame < 3000; frame++) {
      const bool is_key = frame % divisor == 0;
      ASSERT_TRUE(cadence.takes(frame) || !is_key);
      if (cadence.takes(frame)) {
        const int number = cadence.number_of(frame);
        ASSERT_TRUE(number > last && number <= last + 6) << number << " after " << last;
        ASSERT_EQ(number % (cadence.fps() / 10) == 0, is_key);
        last = number;
      }
      if (!is_key || !chance.one_in(3)) continue;
      const int wanted = chance.below(90) - 10;
      cadence.ask_for(wanted);
      ASSERT_TRUE(cadence.grant(frame));
      ASSERT_LE(cadence.fps(), wanted == 0 ? 60 : std::max(wanted, 10));
    }
  }
}

// Stretches of noise, of zeros and of text.
Bytes mixed_file(Chance& chance, std::size_t size) {
  Bytes file;
  while (file.size() < size) {
    Bytes stretch = chance.bytes(chance.below(30000));
    const int mask = std::array{255, 0, 15}[chance.below(3)];
    for (std::uint8_t& byte : stretch) byte &= mask;
    file.insert(file.end(), stretch.begin(), stretch.end());
  }
  return file;
}

TEST(Download, EveryChunkFitsAndTheFileComesWhole) {
  Chance chance(2);
  for (int round = 0; round < 18; round++) {
    const Dialect dialect = Dialect::newest(34 + round % 3);
    const auto file = std::make_shared<const Bytes>(mixed_file(chance, 100000));
    const std::size_t start = round < 3 ? file->size() : chance.below(1000);
    Download download{file, start, static_cast<Download::Packing>(round % 3)};
    Bytes got(file->begin(), file->begin() + static_cast<std::ptrdiff_t>(start));
    Inflater inflater;
    std::size_t sent = 0;
    for (int percent = 0; percent < 100;) {
      const std::size_t room = kLeastRoomForChunk + chance.below(dialect.has_fragments ? 11000 : 1300);
      const Bytes message = download.take_chunk(room, dialect, !chance.one_in(8));
      ASSERT_LE(message.size(), room);
      sent += message.size();
      Reader in(message);
      const auto chunk = std::get<svc::Download>(*read_server_message(in, dialect));
      const Bytes plain =
          chunk.is_packed ? *inflater.take(chunk.data, 1 << 20) : Bytes(chunk.data.begin(), chunk.data.end());
      got.insert(got.end(), plain.begin(), plain.end());
      percent = chunk.percent;
    }
    ASSERT_TRUE(got == *file && download.is_done() && inflater.is_between_streams()) << round;
    ASSERT_TRUE(dialect.is_original() || sent < file->size());
  }
}

TEST(PackedMessages, FitInPacketsAndUnpackToTheSame) {
  Chance chance(3);
  std::vector<Bytes> messages;
  Writer plain, unpacked;
  for (int i = 0; i < 600; i++) {
    std::string text = fmt::format("models/thing{}/tris.md2", i);
    if (chance.one_in(10)) text = as_text(chance.bytes(kMaxPayload));
    std::erase(text, '\0');
    plain.bytes(messages.emplace_back(center_print_message(text)));
  }
  const std::vector<Bytes> packed = pack_messages(messages);
  EXPECT_LT(packed.size(), messages.size() / 2);
  for (const Bytes& message : packed) {
    ASSERT_LE(message.size(), kMaxPayload);
    Reader in(message);
    const ServerMessage read = *read_server_message(in, Dialect::newest(35));
    const auto* inner = std::get_if<svc::Packed>(&read);
    unpacked.bytes(inner != nullptr ? *Inflater().take(inner->data, inner->size) : message);
  }
  EXPECT_EQ(unpacked.copy(), plain.copy());
}

TEST(Wishes, LeaveOutOnlyWhatWasAskedAndNothingFromADemo) {
  using Name = SettingMessage::Name;
  const WirePlayer now{.view_angles = {1, 2, 3}, .gun_model = 4, .gun = {5}, .blend = {6}};
  const auto sent = [&](int version, std::initializer_list<SettingMessage> settings) {
    Wishes wishes;
    for (const SettingMessage& setting : settings) wishes.take(setting);
    WirePlayer player = now;
    wishes.leave_out(player, {}, Dialect::newest(version));
    return player;
  };
  EXPECT_EQ(sent(34, {}), now);
  EXPECT_EQ(sent(36, {{Name::kNoGun, 1}, {Name::kRecording, 1}}), now);
  EXPECT_EQ(sent(36, {{Name::kNoPrediction, 1}}), now);
  EXPECT_EQ(sent(35, {{Name::kNoGun, 1}, {Name::kNoBlend, 1}}), WirePlayer());
  EXPECT_EQ(sent(36, {{Name::kNoGun, 2}}), (WirePlayer{.gun_model = 4, .gun = {}, .blend = {6}}));
}

}  // namespace
}  // namespace bulkhead::testing
