#include <gtest/gtest.h>

#include <map>

#include "shared/protocol/address.h"
#include "shared/protocol/client_messages.h"
#include "shared/protocol/configstrings.h"
#include "shared/protocol/directions.h"
#include "shared/protocol/game_messages.h"
#include "shared/protocol/info_string.h"
#include "shared/protocol/server_messages.h"
#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using namespace std::string_view_literals;

// Empty if the message is refused, or is followed by more.
Bytes taken(ByteView message) {
  Reader in(message);
  const Result<Bytes> result = take_game_message(in);
  EXPECT_TRUE(result || in.at_end());
  return result && in.at_end() ? *result : Bytes();
}

Bytes padded(Bytes start, std::size_t zeros) {
  start.resize(start.size() + zeros);
  return start;
}

Bytes with_text(Bytes start, std::string_view text) {
  for (const char c : text) start.push_back(c);
  return padded(std::move(start), 1);
}

TEST(GameMessages, EachTempEntityHasTheSizeThatAllStockClientsRead) {
  const std::map<std::size_t, std::vector<int>> types_by_size = {
      {6, {5, 6, 7, 8, 17, 18, 20, 21, 22, 28, 35, 45, 47, 48, 49, 51, 52, 53, 54}},
      {7, {0, 1, 2, 4, 9, 12, 13, 14, 26, 30, 42, 43, 44, 46, 55}},
      {8, {36, 50}},
      {9, {10, 15, 25, 29}},
      {12, {3, 11, 23, 27, 31, 34, 41}},
      {13, {37}},
      {14, {16, 19, 38, 39}},
      {16, {33}},
      {17, {40}},
      {20, {24}}};
  std::map<std::size_t, std::vector<int>> accepted;
  for (int type = 0; type < 256; type++) {
    for (std::size_t size = 0; size < 24; size++) {
      if (!taken(padded({3, static_cast<std::uint8_t>(type)}, size)).empty()) accepted[size].push_back(type);
    }
  }
  EXPECT_EQ(accepted, types_by_size);
}

TEST(GameMessages, TheRailTrailThatOneClientKnowsBecomesTheUsualOne) {
  EXPECT_EQ(taken(padded({3, 31, 9}, 11)), padded({3, 3, 9}, 11));
}

TEST(GameMessages, WellFormedOnesPassUnchanged) {
  Writer sound;
  write_sound(sound, {1, 2, 3, 4, EntityId{1023}, 7, {5, 6, 7}, true});
  EXPECT_EQ(sound.copy(), (Bytes{9, 31, 1, 2, 3, 4, 0xff, 0x1f, 5, 0, 6, 0, 7, 0}));
  const Bytes brief_steam = padded({3, 40, 0xff, 0xff}, 11),
              beam_of_no_entity = padded({3, 16, 0xff, 0xff}, 12);
  for (const Bytes& message :
       {sound.copy(), brief_steam, beam_of_no_entity, Bytes{1, 1, 0, 0x85}, Bytes{2, 0xff, 3, 210},
        Bytes{9, 0, 1}, padded({5}, 512), with_text({4}, "xv 0"), bare_message(ServerOp::kDisconnect),
        print_message(PrintLevel::kChat, "a"), center_print_message(""), stuff_text_message("a\n"),
        configstring_messages(kMaxConfigstrings - 1, "a").front()}) {
    EXPECT_EQ(taken(message), message);
  }
}

TEST(GameMessages, WhatWouldDisconnectAClientIsRefused) {
  const Bytes bad_direction = {3, 0, 0, 0, 0, 0, 0, 0, kDirections},
              bad_lightning = padded({3, 33, 0, 4}, 14);
  for (const Bytes& message :
       {bad_direction, bad_lightning, Bytes{}, Bytes{0}, Bytes{1, 0, 0, 1}, Bytes{2, 0, 4, 1}, Bytes{4, 'a'},
        Bytes{9, 8, 1, 0, 0x20}, Bytes{9, 32, 1}, Bytes{13, 0x20, 8, 0}, padded({5}, 511), Bytes{20},
        download_refusal_message(), baseline_message({}), server_data_message({}),
        with_text({11}, std::string(kMaxPayload, 'a'))}) {
    EXPECT_EQ(taken(message), Bytes()) << ::testing::PrintToString(message);
  }
}

TEST(GameMessages, TextIsMadeSafeForClients) {
  EXPECT_EQ(taken(with_text({4}, "a\xff")), with_text({4}, "a."));
  EXPECT_EQ(taken(with_text({4}, std::string(1400, 'a'))), with_text({4}, std::string(kMaxPayload - 2, 'a')));
  EXPECT_EQ(taken(with_text({13, 0, 0}, std::string(99, 'a'))), with_text({13, 0, 0}, std::string(63, 'a')));
}

TEST(GameMessages, WhateverIsTakenFromGarbageIsOneWholeMessage) {
  testing::Chance chance(1);
  int passed = 0;
  for (int round = 0; round < 20000; round++) {
    Bytes garbage = chance.bytes(1 + chance.below(40));
    for (std::uint8_t& byte : garbage) byte %= chance.one_in(2) ? 16 : 256;
    for (Reader in(garbage); !in.at_end();) {
      const Result<Bytes> message = take_game_message(in);
      if (!message) break;
      ASSERT_EQ(taken(*message), *message);
      passed++;
    }
  }
  EXPECT_GT(passed, 1000);
}

TEST(ServerMessages, AllFitInAPacket) {
  const std::string text(5000, 'a');
  for (const Bytes& message :
       {print_message(PrintLevel::kLow, text), center_print_message(text), stuff_text_message(text),
        server_data_message({1, text, ClientSlot{}, text})}) {
    EXPECT_LE(message.size(), kMaxPayload);
    EXPECT_EQ(message.back(), 0);
  }
}

TEST(ClientMessages, AUserinfoMustBeEndedAndTheOpcodeKnown) {
  Reader in(as_bytes("\1\3\\a\\b\0\4say\0"sv));
  EXPECT_TRUE(std::holds_alternative<NopMessage>(read_client_message(in).value()));
  EXPECT_EQ(std::get<UserinfoMessage>(read_client_message(in).value()).info, "\\a\\b");
  EXPECT_EQ(std::get<CommandMessage>(read_client_message(in).value()).text, "say");
  for (const std::string_view bad : {"\3\\a\\b"sv, "\5"sv, "\0"sv, ""sv}) {
    Reader reader(as_bytes(bad));
    EXPECT_FALSE(read_client_message(reader));
  }
}

TEST(Configstrings, OnlyTheStatusBarAndTheGeneralOnesRunOn) {
  const std::string text(40000, 'a');
  for (const auto& [index, slots] : {std::pair{kCsName, 1},
                                     {kCsStatusBar, 24},
                                     {28, 1},
                                     {kCsModels, 1},
                                     {kCsGeneral - 1, 1},
                                     {kCsGeneral, 512},
                                     {kMaxConfigstrings - 1, 1}}) {
    Configstrings all;
    EXPECT_TRUE(all.set(index, text));
    EXPECT_FALSE(all.set(index, text));
    EXPECT_EQ(all[index].size(), slots * kConfigstringSlot - 1) << index;
    EXPECT_EQ(all.after(index), index + slots);
  }
}

TEST(Configstrings, ALongOneArrivesInPiecesThatJoinUp) {
  for (const std::size_t size : {0, 64, 1343, 1344, 1345, 2688, 32767}) {
    std::string text;
    while (text.size() < size) text += static_cast<char>('a' + text.size() % 23);
    Configstrings client;
    client.set(kCsGeneral, "old");
    for (const Bytes& message : configstring_messages(kCsGeneral, text)) {
      ASSERT_LE(message.size(), kMaxPayload);
      Reader in(ByteView(message).subspan(1));
      const int index = in.word();
      client.set(index, in.string());
    }
    EXPECT_EQ(client[kCsGeneral], text);
  }
}

TEST(InfoString, TheFirstWholePairCounts) {
  EXPECT_EQ(info_value(R"(\a\\b\2\b\3)", "b"), "2");
  EXPECT_EQ(info_value(R"(a\b\c)", "a"), "b");
  EXPECT_EQ(info_value(R"(\a\b\c)", "b"), "");
  EXPECT_EQ(info_pairs(R"(\a\b\c)").size(), 1U);
}

TEST(Userinfo, TheAddressCannotBeForged) {
  EXPECT_EQ(*clean_userinfo("\\ip\\a\\name\\x\n\xe9\\IP\\b\\i\tp\\c", "here"), "\\name\\x\xe9\\ip\\here");
  EXPECT_EQ(*clean_userinfo("\\name\\x\334ip\334a\242\273", "here"), "\\name\\xipa\\ip\\here");
}

TEST(Userinfo, WhatWouldOverrunOrEscapeIsRefused) {
  const std::string longest = "\\k\\" + std::string(kMaxInfoField - 1, 'v');
  EXPECT_TRUE(clean_userinfo(longest, "here"));
  for (const std::string& bad :
       std::vector<std::string>{"", "name\\x", "\\name", "\\a\\b;quit", "\\a\\\"", longest + "v"}) {
    EXPECT_FALSE(clean_userinfo(bad, "here")) << bad;
  }
  std::string full;
  while (full.size() < kMaxInfoString - 8) full += "\\k\\v";
  EXPECT_EQ(clean_userinfo(full, "abc")->size(), kMaxInfoString - 1);
  EXPECT_FALSE(clean_userinfo(full, "abcd"));
}

TEST(Address, AnIpv6NetworkHasOneStandIn) {
  EXPECT_EQ(Address::v4({192, 0, 2, 1}, 5).v4_text(), "192.0.2.1:5");
  const Address one{{0x20, 1, 0xd, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, 0, 5};
  Address neighbour = one, stranger = one;
  neighbour.ip[8] = stranger.ip[7] = 1;
  EXPECT_EQ(one.text(), "[2001:db8::1]:5");
  EXPECT_EQ(one.v4_text(), neighbour.v4_text());
  EXPECT_NE(one.v4_text(), stranger.v4_text());
  EXPECT_GE(std::stoi(one.v4_text()), 240);
}

TEST(Directions, EachIsItsOwnNearest) {
  for (int i = 0; i < kDirections; i++) {
    EXPECT_EQ(pack_direction(unpack_direction(i)), i);
    EXPECT_NEAR(dot(unpack_direction(i), unpack_direction(i)), 1, 1e-5);
  }
  EXPECT_EQ(pack_direction({0, 0, 1}), 5);
}

}  // namespace
}  // namespace bulkhead
