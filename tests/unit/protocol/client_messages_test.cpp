#include "shared/protocol/client_messages.h"

#include <gtest/gtest.h>

#include "tests/support/chance.h"

namespace bulkhead {
namespace {

template <typename Message>
Message read_whole(const Bytes& bytes, int version) {
  Reader in(bytes);
  Message message = std::get<Message>(read_client_message(in, Dialect::newest(version)).value());
  EXPECT_TRUE(in.at_end());
  return message;
}

TEST(Moves, SurviveTheTripWholeOrNotAtAll) {
  testing::Chance chance(3);
  for (int round = 0; round < 3000; round++) {
    const Dialect dialect = Dialect::newest(34 + round % 3);
    MoveMessage sent{chance.any<std::int32_t>()};
    UserCmd move{};
    for (UserCmd& each : sent.moves) {
      move = chance.altered(move, chance.below(20));
      if (dialect.has_buttons_first()) move.buttons &= 131;
      each = move;
    }
    Writer out;
    write_client_message(out, sent, dialect);
    const auto got = read_whole<MoveMessage>(out.copy(), dialect.version);
    ASSERT_TRUE(got.last_frame == sent.last_frame && got.moves == sent.moves) << round;
    Reader cut(out.view().first(chance.below(out.size())));
    ASSERT_FALSE(read_client_message(cut, dialect));
  }
}

TEST(Moves, OfR1q2MayBeCoarse) {
  const Bytes bytes{2, 1, 0, 0, 0, 64 | 8 | 2, 1 | 4 | 64, 3, 0xb0, 10, 0, 0, 10, 0, 0, 10, 0};
  EXPECT_EQ(read_whole<MoveMessage>(bytes, 35).moves[2], (UserCmd{10, 1, {0, 768, 0}, -400, 0, 0, 0, 0}));
}

TEST(MoveBatches, SurviveTheTripWholeOrNotAtAll) {
  testing::Chance chance(4);
  const Dialect dialect = Dialect::newest(36);
  for (int round = 0; round < 1000; round++) {
    MoveBatches sent{.last_frame = chance.below(3) - 1, .count = 1 + chance.below(MoveBatches::kMost)};
    UserCmd move{};
    for (int i = 0; i < sent.count; i++) {
      for (int left = sent.sizes[i] = chance.below(chance.one_in(4) ? 32 : 3); left > 0; left--) {
        UserCmd next = chance.altered(move, chance.below(6));
        next.buttons &= 131;
        next.lightlevel = 9;
        if (!fits_in_batch(next)) next.impulse = next.forward = next.side = next.up = 0;
        sent.moves.push_back(move = next);
      }
    }
    Writer out;
    write_client_message(out, sent, dialect);
    const auto got = read_whole<MoveBatches>(out.copy(), 36);
    ASSERT_TRUE(got.last_frame == sent.last_frame && got.moves == sent.moves && got.sizes == sent.sizes)
        << round;
    Reader cut(out.view().first(chance.below(out.size())));
    ASSERT_FALSE(read_client_message(cut, dialect));
  }
}

TEST(MoveBatches, HaveTheBitsThatServersExpect) {
  // One move: changed, its time only, 16 ms.
  EXPECT_EQ(read_whole<MoveBatches>({10, 7, 0x21, 0x20, 0x04}, 36).moves,
            (std::vector{UserCmd{16, 0, {}, 0, 0, 0, 0, 7}}));
}

TEST(ClientMessages, AreReadOnlyInTheDialectsThatHaveThem) {
  const std::pair<ClientMessage, int> first_in[] = {{SettingMessage{SettingMessage::Name::kFps, 40}, 35},
                                                    {UserinfoChange{"a", "b"}, 36},
                                                    {MoveBatches{}, 36}};
  for (const auto& [message, oldest] : first_in) {
    Writer out;
    write_client_message(out, message, Dialect::newest(36));
    for (int version = 34; version <= 36; version++) {
      Reader in(out.view());
      EXPECT_EQ(read_client_message(in, Dialect::newest(version)).has_value(), version >= oldest);
    }
  }
}

TEST(Dialect, IsAgreedWithinWhatBothSidesCanDo) {
  const auto agreed = [](int version, std::vector<std::string> options) {
    return Dialect::agree(version, options)->options();
  };
  EXPECT_EQ(agreed(34, {"512", "1"}), "");
  EXPECT_EQ(agreed(35, {"4086", "9999"}), " 1390 1905");
  EXPECT_EQ(agreed(36, {}), " 1390 1 1 1015");
  EXPECT_EQ(agreed(36, {"0", "1", "1", "1026"}), " 1390 1 1 1024");
  EXPECT_EQ(agreed(36, {"1", "1", "0", "1016"}), " 512 1 0 1015");
  EXPECT_EQ(agreed(36, {"512", "0", "x", "-5"}), " 1390 0 1 1015");
  EXPECT_FALSE(Dialect::agree(37, {}));
}

}  // namespace
}  // namespace bulkhead
