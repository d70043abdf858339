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
  Netchan client(0x1234), server;
  client.send_reliably(as_bytes("r"));
  const Bytes packet = packet_of(client, "u");
  EXPECT_EQ(packet, (Bytes{1, 0, 0, 0x80, 0, 0, 0, 0, 0x34, 0x12, 'r', 'u'}));
  EXPECT_EQ(Netchan::qport_of(packet), 0x1234);
  ASSERT_TRUE(server.receive(packet));
  EXPECT_EQ(packet_of(server), (Bytes{1, 0, 0, 0, 0, 0, 0, 0}));
  server.acknowledge(server.received());
  EXPECT_EQ(packet_of(server), (Bytes{2, 0, 0, 0, 1, 0, 0, 0x80}));
}

TEST(Netchan, ShortLateAndRepeatedPacketsAreDroppedAndLossIsCounted) {
  Netchan client(1), server;
  const Bytes first = packet_of(client), second = packet_of(client);
  EXPECT_FALSE(Netchan::qport_of(ByteView(second).first(9)));
  EXPECT_FALSE(server.receive(ByteView(second).first(9)));
  EXPECT_EQ(server.receive(second).value().lost, 1U);
  EXPECT_FALSE(server.receive(second));
  EXPECT_FALSE(server.receive(first));
}

TEST(Netchan, ReliableDataComesFirstWhenRoomIsShort) {
  Netchan client(1), server;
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
  Netchan client(1), server;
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
    const Bytes packet = packet_of(channel);
    EXPECT_LE(packet.size(), kMaxPacket);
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
  for (unsigned seed = 0; seed < 20; seed++) {
    Chance chance(seed);
    End ends[] = {{Netchan(7)}, {Netchan()}};
    for (int tick = 0; tick < 6000; tick++) {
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
