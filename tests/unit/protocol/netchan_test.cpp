#include "shared/protocol/netchan.h"

#include <gtest/gtest.h>

#include <numeric>

#include "tests/support/chance.h"

namespace bulkhead {
namespace {

using testing::Chance;

Bytes packet_of(Netchan& channel, std::string_view unreliable = "") {
  Writer packet;
  channel.write_packet(packet, as_bytes(unreliable));
  return packet.copy();
}

std::string pass(Netchan& from, Netchan& to, std::string_view unreliable = "") {
  const Bytes packet = packet_of(from, unreliable);
  return std::string(as_text(to.receive(packet).value().payload));
}

TEST(Netchan, TheHeaderIsAsClientsExpect) {
  Netchan client(Netchan::End::kClient, 0x1234), server(Netchan::End::kServer, 0x1234);
  client.send_reliably(as_bytes("r"));
  const Bytes packet = packet_of(client, "u");
  EXPECT_EQ(packet, (Bytes{1, 0, 0, 0x80, 0, 0, 0, 0, 0x34, 0x12, 'r', 'u'}));
  EXPECT_TRUE(server.is_named_in(packet));
  ASSERT_TRUE(server.receive(packet));
  EXPECT_EQ(packet_of(server), (Bytes{1, 0, 0, 0, 0, 0, 0, 0}));
  server.acknowledge(server.received());
  EXPECT_EQ(packet_of(server), (Bytes{2, 0, 0, 0, 1, 0, 0, 0x80}));
}

TEST(Netchan, ShortLateAndRepeatedPacketsAreDroppedAndLossIsCounted) {
  Netchan client(Netchan::End::kClient, 1), server(Netchan::End::kServer, 1);
  const Bytes first = packet_of(client), second = packet_of(client);
  EXPECT_FALSE(server.is_named_in(ByteView(second).first(9)));
  EXPECT_FALSE(server.receive(ByteView(second).first(9)));
  EXPECT_EQ(server.receive(second).value().lost, 1U);
  EXPECT_FALSE(server.receive(second));
  EXPECT_FALSE(server.receive(first));
}

TEST(Netchan, ReliableDataComesFirstWhenRoomIsShort) {
  Netchan client(Netchan::End::kClient, 1), server(Netchan::End::kServer, 1);
  const std::string block(kMaxPayload, 'r');
  EXPECT_THROW(server.send_reliably(as_bytes(block + "r")), std::length_error);
  server.send_reliably(as_bytes(block));
  server.send_reliably(as_bytes("next"));
  EXPECT_EQ(pass(server, client, "u"), block);
  EXPECT_EQ(pass(server, client, "u"), "u");
  server.clear_backlog();
  EXPECT_EQ(server.backlog(), block.size());
}

TEST(Netchan, AnOldReceiptDoesNotPassForTheNextBlocks) {
  Netchan client(Netchan::End::kClient, 1), server(Netchan::End::kServer, 1);
  const Netchan::Receipt old = server.received();
  client.send_reliably(as_bytes("first"));
  pass(client, server);
  server.acknowledge(server.received());
  pass(server, client);
  client.send_reliably(as_bytes("lost"));
  packet_of(client);
  server.acknowledge(old);
  pass(server, client);
  EXPECT_EQ(client.backlog(), 4U);
}

std::vector<Bytes> fragments_of(Netchan& channel, ByteView unreliable) {
  std::vector<Bytes> all;
  Writer packet;
  channel.write_packet(packet, unreliable);
  do {
    EXPECT_LE(packet.size(), kMaxPacket);
    all.push_back(packet.copy());
  } while (channel.write_fragment(packet));
  return all;
}

class FragmentTest : public ::testing::Test {
 protected:
  Chance chance{1};
  Netchan client{Netchan::End::kClient, 9, Dialect::newest(36)},
      server{Netchan::End::kServer, 9, Dialect::newest(36)};
};

TEST_F(FragmentTest, TheHeaderIsAsClientsExpect) {
  const std::vector<Bytes> parts = fragments_of(server, Bytes(kMaxPayload + 1, 'x'));
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(Bytes(parts[0].begin(), parts[0].begin() + 11), (Bytes{1, 0, 0, 0x40, 0, 0, 0, 0, 0, 0x80, 'x'}));
  EXPECT_EQ(parts[1], (Bytes{1, 0, 0, 0x40, 0, 0, 0, 0, 0x6e, 0x05, 'x'}));
  EXPECT_EQ(packet_of(client, "u"), (Bytes{1, 0, 0, 0, 0, 0, 0, 0, 9, 'u'}));
}

TEST_F(FragmentTest, AMessageArrivesOnceInAnyOrderAndNeverInPart) {
  for (int round = 0; round < 200; round++) {
    const Bytes message = chance.bytes(round == 0 ? kMaxMessage : 1 + chance.below(kMaxMessage));
    std::vector<Bytes> parts = fragments_of(client, message);
    const bool loses_one = chance.one_in(3);
    if (loses_one) parts.erase(parts.begin() + chance.below(parts.size()));
    for (int i = 0; i < 3 && !parts.empty(); i++) parts.push_back(parts[chance.below(parts.size())]);
    for (Bytes& part : parts) std::swap(part, parts[chance.below(parts.size())]);
    int arrivals = 0;
    for (const Bytes& part : parts) {
      const auto incoming = server.receive(part);
      if (!incoming) continue;
      arrivals++;
      ASSERT_TRUE(std::ranges::equal(incoming->payload, message));
    }
    ASSERT_EQ(arrivals, loses_one ? 0 : 1) << round;
  }
}

TEST_F(FragmentTest, LiesYieldNoByteThatWasNotSentAndHoldNothingUp) {
  const auto fragment = [](std::uint32_t sequence, int place, std::size_t size) {
    Writer out;
    out.put(std::array<std::uint32_t, 2>{sequence | 1U << 30, 0});
    out.word(place);
    out.bytes(Bytes(size, 'x'));
    return out.copy();
  };
  for (int i = 0; i < 20000; i++) {
    const int place = (chance.one_in(2) ? 100 * chance.below(4) : chance.below(0x8000)) | chance.below(2)
                                                                                              << 15;
    const auto incoming =
        client.receive(fragment(1 + i / 8, place, chance.one_in(2) ? 100 : chance.below(2000)));
    if (!incoming) continue;
    ASSERT_LE(incoming->payload.size(), kMaxMessage);
    ASSERT_EQ(std::ranges::count(incoming->payload, 'x'), std::ssize(incoming->payload));
  }
  EXPECT_FALSE(client.receive(fragment(1 << 29, 0x8000, 10)));
  EXPECT_FALSE(client.receive(fragment(5000, 0x8000, 10)));
  EXPECT_EQ(client.receive(fragment(5000, 10, 10)).value().payload.size(), 20U);
}

TEST_F(FragmentTest, BlocksGrowWhileTheyArriveAndALostOneIsCutSmaller) {
  for (int i = 0; i < 40; i++) server.send_reliably(Bytes(kMaxPayload, i));
  const auto exchange = [&](bool arrives) {
    const std::vector<Bytes> parts = fragments_of(server, {});
    for (std::size_t i = 0; i < parts.size() && arrives; i++) client.receive(parts[i]);
    client.receive(packet_of(server));
    client.acknowledge(client.received());
    pass(client, server);
    return parts.size();
  };
  const std::vector sizes{exchange(true), exchange(false), exchange(false), exchange(true), exchange(true)};
  EXPECT_EQ(sizes, (std::vector<std::size_t>{4, 8, 4, 2, 4}));
}

// One end of a connection, which sends numbered messages and acknowledges late.
struct End {
  Netchan channel;
  int sent = 0;
  std::vector<int> got{};
  std::vector<Bytes> on_the_way{};  // To this end.
  Netchan::Receipt put_aside{};

  void queue(Chance& chance) {
    Writer message;
    message.word(sent++);
    message.string(std::string(chance.below(chance.one_in(10) ? kMaxPayload - 2 : 30), 'x'));
    channel.send_reliably(message.view());
  }

  void send_to(End& other, Chance& chance) {
    if (chance.one_in(3)) put_aside = channel.received();
    if (chance.one_in(2)) channel.acknowledge(chance.one_in(8) ? channel.received() : put_aside);
    if (chance.one_in(4)) {
      channel.reliable_due();
      return;
    }
    for (const Bytes& packet : fragments_of(channel, {}))
      other.on_the_way.insert(other.on_the_way.end(), chance.below(3), packet);  // Lost, whole or doubled.
  }

  void receive(Chance& chance) {
    while (!on_the_way.empty() && !chance.one_in(3)) {
      const auto packet = on_the_way.begin() + chance.below(on_the_way.size());
      if (const auto incoming = channel.receive(*packet)) {
        for (Reader in(incoming->payload); !in.at_end(); in.string()) got.push_back(in.word());
      }
      on_the_way.erase(packet);
    }
  }
};

TEST(Netchan, EveryReliableMessageArrivesOnceAndInOrder) {
  std::vector<int> all(200);
  std::iota(all.begin(), all.end(), 0);
  for (unsigned seed = 0; seed < 30; seed++) {
    Chance chance(seed);
    const Dialect dialect = Dialect::newest(34 + static_cast<int>(seed % 3));
    End ends[] = {{Netchan(Netchan::End::kClient, 7, dialect)}, {Netchan(Netchan::End::kServer, 7, dialect)}};
    for (int tick = 0; tick < 12000; tick++) {
      End& end = ends[tick % 2];
      if (end.sent < std::ssize(all) && chance.one_in(4)) end.queue(chance);
      end.send_to(ends[1 - tick % 2], chance);
      end.receive(chance);
    }
    for (const End& end : ends) {
      ASSERT_EQ(end.got, all) << "seed " << seed;
      ASSERT_EQ(end.channel.backlog(), 0U);
    }
  }
}

}  // namespace
}  // namespace bulkhead
