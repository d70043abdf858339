// A socket that lets packets gather. What counts here is order and loss; how long things take is for
// benchmarks.
#include <gtest/gtest.h>
#include <unistd.h>

#include <thread>

#include "host/core/net/network.h"
#include "shared/protocol/netchan.h"
#include "tests/harness/udp.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;

class Gathering : public ::testing::Test {
 protected:
  ~Gathering() noexcept override = default;

  // Two wake-ups in a row set it off, which a slow machine may need several tries for.
  void SetUp() override {
    network.set_patience(10ms);
    for (int tries = 0, kept_in_a_row = 0; tries < 1000; tries++) {
      peer.send(as_bytes("wake"));
      const Time deadline = now() + 1ms;
      const Event event = loop.next(deadline);
      while (loop.has_queued()) loop.next(kNever);
      kept_in_a_row = event.time >= deadline ? kept_in_a_row + 1 : 0;
      if (kept_in_a_row == 5) return;
    }
    FAIL() << "it does not gather";
  }

  static Time now() { return std::chrono::steady_clock::now(); }

  static std::string text_of(const Event& event) {
    const auto* packet = std::get_if<PacketEvent>(&event.what);
    return packet != nullptr ? std::string(as_text(packet->data)) : "clock";
  }

  int open() {
    EXPECT_TRUE(network.listen({"127.0.0.1", 0}));
    return network.addresses().front().port;
  }

  EventLoop loop;
  Network network{loop};
  Udp peer{open()};
};

TEST_F(Gathering, MovesComeInOrderJustBeforeTheClockAndTellHowLongTheyWaited) {
  for (int i = 0; i < 100; i++) peer.send(as_bytes(std::string(i, 'x')));
  const Time deadline = now() + 10ms;
  for (int i = 0; i < 100; i++) {
    const Event event = loop.next(deadline);
    ASSERT_EQ(text_of(event), std::string(i, 'x'));
    EXPECT_GE(event.time, deadline);
    EXPECT_GE(std::get<PacketEvent>(event.what).waited, 9ms);
    EXPECT_TRUE(event.is_packet_among_more());
  }
  EXPECT_EQ(text_of(loop.next(deadline)), "clock");
}

TEST_F(Gathering, ABurstThatSetsItOffStaysInOrder) {
  network.set_patience({});
  network.set_patience(10ms);
  for (int i = 0; i < 100; i++) peer.send(as_bytes(std::to_string(i)));
  const Time deadline = now() + 10ms;
  for (int i = 0; i < 100;) {
    const std::string text = text_of(loop.next(deadline));
    if (text == "clock") continue;
    ASSERT_EQ(text, std::to_string(i++));
  }
}

TEST_F(Gathering, AQueryWaitsForNoClockAndOvertakesNothing) {
  peer.send(as_bytes("move"));
  peer.send_connectionless("status");
  EXPECT_EQ(text_of(loop.next(kNever)), "move");
  EXPECT_EQ(text_of(loop.next(kNever)), std::string(kConnectionless) + "status");
}

TEST_F(Gathering, ALaterEventOvertakesNothing) {
  peer.send(as_bytes("move"));
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const kj::AutoCloseFd reading(ends[0]), writing(ends[1]);
  ASSERT_EQ(write(writing, "x", 1), 1);
  const Watch terminal(loop, reading, [&] { loop.push(ConsoleEvent{"pause"}); });
  const Event first = loop.next(kNever), second = loop.next(kNever);
  EXPECT_EQ(text_of(first), "move");
  EXPECT_TRUE(std::holds_alternative<ConsoleEvent>(second.what));
  EXPECT_LE(first.time, second.time);
}

TEST_F(Gathering, NothingIsKeptOnceThePatienceEnds) {
  peer.send(as_bytes("move"));
  network.set_patience({});
  EXPECT_EQ(text_of(loop.next(kNever)), "move");
}

TEST_F(Gathering, ABatchLeavesWholeAndInOrderPastAPacketThatCannotBeSent) {
  peer.send_connectionless("hello");
  const Address to = std::get<PacketEvent>(loop.next(kNever).what).from;
  {
    const Network::Batch batch(network, {}, {});
    for (int i = 0; i < 70; i++) {
      network.send(to, as_bytes(std::to_string(i)));
      if (i == 40) network.send(Address::v4({127, 0, 0, 1}, 0), as_bytes("to port 0"));
    }
  }
  for (int i = 0; i < 70; i++) {
    std::optional<Bytes> packet = peer.receive();
    for (int tries = 0; !packet && tries < 1000; tries++, packet = peer.receive())
      std::this_thread::sleep_for(1ms);
    ASSERT_EQ(as_text(packet.value_or(Bytes())), std::to_string(i));
  }
}

}  // namespace
}  // namespace bulkhead::testing
