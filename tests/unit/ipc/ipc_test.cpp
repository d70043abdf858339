#include <capnp/message.h>
#include <capnp/serialize.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>

#include "ipc/memory/shared_region.h"
#include "ipc/rpc/channel.h"

namespace bulkhead {
namespace {

constexpr std::string_view kWaiting = "(waiting)", kEnded = "(ended)";

std::string serialized(const std::string& text) {
  capnp::MallocMessageBuilder message(1);  // So that it has several segments.
  message.getRoot<capnp::AnyPointer>().setAs<capnp::Text>(text.c_str());
  const auto words = capnp::messageToFlatArray(message);
  return {words.asChars().begin(), words.asChars().size()};
}

// A channel, and the bare socket at its other end.
struct Link {
  explicit Link(Channel::Limits limits = {}) : channel(connect(), limits) {}

  kj::AutoCloseFd connect() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
    peer = kj::AutoCloseFd(ends[1]);
    return kj::AutoCloseFd(ends[0]);
  }

  void feed(std::string_view bytes) {
    ASSERT_EQ(write(peer, bytes.data(), bytes.size()), std::ssize(bytes));
    channel.receive();
  }

  // The text of the next message.
  std::string next() {
    auto promise = static_cast<capnp::MessageStream&>(channel).tryReadMessage();
    if (!promise.poll(scope)) return std::string(kWaiting);
    auto result = promise.wait(scope);
    KJ_IF_MAYBE (message, result) {
      return (*message)->getRoot<capnp::AnyPointer>().getAs<capnp::Text>().cStr();
    }
    return std::string(kEnded);
  }

  void send(const std::string& text) {
    capnp::MallocMessageBuilder message(1);
    message.getRoot<capnp::AnyPointer>().setAs<capnp::Text>(text.c_str());
    channel.writeMessage(nullptr, message.getSegmentsForOutput()).wait(scope);
  }

  std::string drain() const {
    std::string all;
    char chunk[4096];
    for (ssize_t count = 0; (count = read(peer, chunk, sizeof chunk)) > 0;) all.append(chunk, count);
    return all;
  }

  kj::EventLoop loop;
  kj::WaitScope scope{loop};
  kj::AutoCloseFd peer;
  Channel channel;
};

TEST(Channel, AMessageIsDeliveredOnlyWhenItIsWhole) {
  Link link;
  for (const char byte : serialized("one")) {
    ASSERT_EQ(link.next(), kWaiting);
    link.feed({&byte, 1});
  }
  link.feed(serialized("two") + serialized("three"));
  for (const char* text : {"one", "two", "three"}) EXPECT_EQ(link.next(), text);
}

TEST(Channel, WhatWasSentBeforeAHangUpStillArrives) {
  Link link;
  link.feed(serialized("last") + serialized("cut").substr(0, 20));
  link.peer = nullptr;
  link.channel.receive();
  EXPECT_FALSE(link.channel.open());
  EXPECT_EQ(link.next(), "last");
  EXPECT_EQ(link.next(), kEnded);
  EXPECT_EQ(link.channel.offence(), "");
}

TEST(Channel, OnlyMessagesThatWereAskedForPass) {
  Link link({.messages = 1});
  link.channel.allow(1);
  link.feed(serialized("a") + serialized("b") + serialized("c"));
  EXPECT_EQ(link.next(), "a");
  EXPECT_EQ(link.next(), "b");
  EXPECT_EQ(link.next(), kEnded);
  EXPECT_EQ(link.channel.offence(), "sent a message that was not asked for");
  link.channel.allow(1);
  EXPECT_EQ(link.next(), kEnded);
}

TEST(Channel, AMessageMayBeAsLargeAsTheLimit) {
  const std::string text(100, 'a');
  Link link({.message_bytes = serialized(text).size()});
  link.feed(serialized(text) + serialized(text + "8 longer"));
  EXPECT_EQ(link.next(), text);
  EXPECT_EQ(link.next(), kEnded);
}

TEST(Channel, AnOversizedMessageIsRefusedByItsHeader) {
  using Header = std::array<std::uint32_t, 2>;  // The last segment's number, and the first one's size.
  for (const Header header : {Header{0, 1024}, Header{0, ~0U}, Header{512, 0}, Header{~0U, 0}}) {
    Link link({.message_bytes = 8192});
    link.feed({reinterpret_cast<const char*>(header.data()), sizeof header});
    EXPECT_EQ(link.channel.offence(), "sent a message of more than 8192 bytes or 512 segments");
    EXPECT_EQ(link.next(), kEnded);
  }
}

TEST(Channel, CorkedMessagesGoWithTheNext) {
  Link link;
  link.channel.set_corked(true);
  link.send("a");
  EXPECT_FALSE(link.channel.output_waiting());
  EXPECT_EQ(link.drain(), "");
  link.channel.set_corked(false);
  link.send("b");
  EXPECT_EQ(link.drain(), serialized("a") + serialized("b"));
}

TEST(Channel, WritingNeverWaitsForTheOtherSide) {
  Link link;
  const std::string text(8 << 20, 'a');
  link.send(text);
  EXPECT_TRUE(link.channel.output_waiting());
  std::string arrived;
  for (; link.channel.output_waiting(); link.channel.flush()) arrived += link.drain();
  EXPECT_TRUE(arrived + link.drain() == serialized(text));
}

TEST(Channel, WritingToADeadPeerClosesItWithoutASignal) {
  Link link;
  link.peer = nullptr;
  link.send("a");
  EXPECT_FALSE(link.channel.open());
  EXPECT_EQ(link.next(), kEnded);
}

TEST(SharedRegion, ACopyIsPrivateAndWithinBounds) {
  const SharedRegion region;
  const Mapping writable(region.fd(), 0, kRegionSize, PROT_READ | PROT_WRITE);
  std::byte& last = writable.data()[kRegionSize - 1];
  last = std::byte{7};
  const auto copy = region.copy<std::uint8_t>(kRegionSize - 1);
  last = std::byte{8};
  EXPECT_EQ(copy.check([](int value) { return value; }), 7);
  EXPECT_THROW(region.copy<std::uint16_t>(kRegionSize - 1), std::out_of_range);
  EXPECT_THROW(region.copy<std::uint16_t>(~std::size_t{}), std::out_of_range);
}

TEST(SharedRegion, ItsSizeAndSealsCannotBeChanged) {
  const SharedRegion region;
  EXPECT_NE(ftruncate(region.fd(), 0), 0);
  EXPECT_NE(ftruncate(region.fd(), 2 * kRegionSize), 0);
  EXPECT_NE(fcntl(region.fd(), F_ADD_SEALS, F_SEAL_WRITE), 0);
  EXPECT_THROW(Mapping(-1, 0, 4096, PROT_READ), std::system_error);
}

}  // namespace
}  // namespace bulkhead
