// A socket that lets packets gather. What counts here is order and loss; how long things take is for
// benchmarks.
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "host/core/net/bind.h"
#include "host/core/net/network.h"
#include "shared/protocol/netchan.h"
#include "tests/harness/udp.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;

enum class Sockets { kOne, kTwo };

bool kernel_sorts_packets() {
  const kj::AutoCloseFd probe(socket(AF_INET, SOCK_DGRAM, 0));
  const int on = 1;
  sock_filter to_the_first{BPF_RET | BPF_K, 0, 0, 0};
  const sock_fprog program{1, &to_the_first};
  // The last must fail, having nothing left to detach. It does not where every option is accepted and
  // ignored.
  return setsockopt(probe, SOL_SOCKET, SO_REUSEPORT, &on, sizeof on) == 0 &&
         setsockopt(probe, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, &program, sizeof program) == 0 &&
         setsockopt(probe, SOL_SOCKET, SO_DETACH_REUSEPORT_BPF, &on, sizeof on) == 0 &&
         setsockopt(probe, SOL_SOCKET, SO_DETACH_REUSEPORT_BPF, &on, sizeof on) != 0;
}

Time now() { return std::chrono::steady_clock::now(); }

std::string text_of(const Event& event) {
  const auto* packet = std::get_if<PacketEvent>(&event.what);
  return packet != nullptr ? std::string(as_text(packet->data)) : "clock";
}

std::string query(std::string_view text) { return fmt::format("{}{}", kConnectionless, text); }

std::vector<std::string> texts_until(EventLoop& loop, std::string_view last) {
  std::vector<std::string> texts;
  for (const Time deadline = now() + 10s; now() < deadline && (texts.empty() || texts.back() != last);) {
    if (std::string text = text_of(loop.next(now() + 1ms)); text != "clock") texts.push_back(std::move(text));
  }
  return texts;
}

class Gathering : public ::testing::TestWithParam<Sockets> {
 protected:
  ~Gathering() noexcept override = default;

  // Two wake-ups in a row set it off, which a slow machine may need several tries for.
  void SetUp() override {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit allowed{GetParam() == Sockets::kTwo ? usual.rlim_cur : 0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &allowed);
    network.set_patience(10ms);
    setrlimit(RLIMIT_NOFILE, &usual);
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

  int open() {
    EXPECT_TRUE(network.listen({"127.0.0.1", 0}));
    return network.addresses().front().port;
  }

  EventLoop loop;
  Network network{loop};
  Udp peer{open()};
};

INSTANTIATE_TEST_SUITE_P(Sockets, Gathering, ::testing::Values(Sockets::kOne, Sockets::kTwo),
                         [](const auto& each) { return each.param == Sockets::kOne ? "One" : "Two"; });

TEST_P(Gathering, MovesComeInOrderJustBeforeTheClockAndTellHowLongTheyWaited) {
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

TEST_P(Gathering, ABurstThatSetsItOffStaysInOrder) {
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

TEST_P(Gathering, AQueryWaitsForNoClockAndOvertakesNothing) {
  peer.send(as_bytes("move"));
  peer.send_connectionless("status");
  EXPECT_EQ(text_of(loop.next(kNever)), "move");
  EXPECT_EQ(text_of(loop.next(kNever)), query("status"));
}

TEST_P(Gathering, InAnyMixNothingIsLostAndNoQueryOvertakes) {
  Chance chance(9);
  for (int round = 0; round < 100; round++) {
    if (round % 10 == 9) network.set_patience(round % 20 == 9 ? 0ms : 10ms);
    std::vector<std::string> sent;
    for (int i = chance.below(80); i > 0; i--) {
      const std::string number = std::to_string(i);
      sent.push_back(chance.one_in(4) ? query(number) : number);
    }
    sent.push_back(query("last"));
    for (const std::string& text : sent) peer.send(as_bytes(text));

    const std::vector<std::string> heard = texts_until(loop, sent.back());
    ASSERT_TRUE(std::ranges::is_permutation(heard, sent)) << round;
    std::ptrdiff_t latest_place = -1, latest_of_moves = -1;
    for (const std::string& text : sent) {
      const std::ptrdiff_t place = std::ranges::find(heard, text) - heard.begin();
      const bool is_query = text.starts_with(kConnectionless);
      ASSERT_GT(place, is_query ? latest_place : latest_of_moves) << round;
      latest_place = std::max(latest_place, place);
      if (!is_query) latest_of_moves = place;
    }
  }
}

TEST_P(Gathering, ThePortStaysInUseForAnotherServer) {
  const Status listening = Network(loop).listen({"127.0.0.1", network.addresses().front().port});
  ASSERT_FALSE(listening);
  EXPECT_NE(listening.error().message.find("in use"), std::string::npos);
}

TEST_P(Gathering, ALaterEventOvertakesNothing) {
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

TEST_P(Gathering, NothingIsKeptOnceThePatienceEnds) {
  peer.send(as_bytes("move"));
  network.set_patience({});
  EXPECT_EQ(text_of(loop.next(kNever)), "move");
}

TEST_P(Gathering, ASimulatedConnectionMakesNoMoveWaitForTheClock) {
  CvarTable cvars;
  network.allow_simulation(cvars);
  ASSERT_TRUE(cvars.set(Rights::kLocal, "net_sim_delay", "2"));
  network.set_patience(10ms);
  Round player(loop, [&](Time, bool) {
    peer.send(as_bytes("move"));
    player.due = now() + 2ms;
  });
  player.due = now();
  EXPECT_EQ(text_of(loop.next(now() + 5s)), "move");
}

TEST_P(Gathering, ABatchLeavesWholeAndInOrderPastAPacketThatCannotBeSent) {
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

// One player, in frames of a tenth of a second, on a system with large buffers.
class CalmMatch : public ::testing::Test {
 protected:
  ~CalmMatch() noexcept override = default;

  void SetUp() override {
    ASSERT_TRUE(network.listen({"127.0.0.1", 0}));
    while (socket_ < 1024 && address_of_socket(socket_) != network.addresses().front()) socket_++;
    int buffer = 0;
    socklen_t size = sizeof buffer;
    ASSERT_EQ(getsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &buffer, &size), 0);
    if (buffer < 8 << 20 || !kernel_sorts_packets()) GTEST_SKIP() << "moves cannot wait for a frame here";
    network.set_patience(10ms);
    peer.emplace(network.addresses().front().port);
    for (int frame = 0; frame < 50; frame++) {
      if (leaves_a_move_unread_for_half_a_frame()) return;
    }
    FAIL() << "moves are read between frames";
  }

  bool leaves_a_move_unread_for_half_a_frame() {
    int unread = 0;
    Round look(loop, [&](Time planned, bool) {
      if (planned < look.due) return;
      ioctl(socket_, FIONREAD, &unread);
      look.due = kNever;
    });
    const Time start = now();
    look.due = start + 50ms;
    peer->send(as_bytes("move"));
    for (std::string text; text != "clock";) text = text_of(loop.next(start + 100ms));
    return unread > 0;
  }

  EventLoop loop;
  Network network{loop};
  std::optional<Udp> peer;

 private:
  int socket_ = 0;
};

TEST_F(CalmMatch, ABurstMakesNoMoveMissItsFrameAndEndsTheCalm) {
  constexpr int kJunk = 1500;
  for (int i = 0; i < kJunk; i++) peer->send(as_bytes("junk"));
  peer->send(as_bytes("last move"));
  std::vector<std::string> heard;
  for (const Time due = now(); heard.empty() || heard.back() != "clock";)
    heard.push_back(text_of(loop.next(due)));
  EXPECT_EQ(std::ranges::count(heard, "junk"), kJunk);
  EXPECT_THAT(heard, ::testing::Contains("last move"));
  for (int frame = 0; frame < 5; frame++) EXPECT_FALSE(leaves_a_move_unread_for_half_a_frame());
}

TEST_F(CalmMatch, AQueryOvertakesNothingOfALongBacklog) {
  for (int i = 0; i < 1500; i++) peer->send(as_bytes("junk"));
  peer->send(as_bytes("disconnect"));
  peer->send_connectionless("connect");
  EXPECT_THAT(texts_until(loop, query("connect")), ::testing::Contains("disconnect"));
}

TEST(QuerySocket, AFloodOfQueriesCrowdsOutNoMove) {
  if (!kernel_sorts_packets()) GTEST_SKIP() << "the kernel cannot sort packets";
  for (const bool ipv6 : {false, true}) {
    if (ipv6 && !has_ipv6_loopback()) continue;
    EventLoop loop;
    Network network(loop);
    ASSERT_TRUE(network.listen({ipv6 ? "::1" : "127.0.0.1", 0}));
    network.set_patience(10ms);
    const Udp peer(network.addresses().front().port, ipv6);
    const std::string large(1000, 'x');
    for (int i = 0; i < 10000; i++) peer.send_connectionless(large);  // More than any buffer holds.
    peer.send(as_bytes("move" + large));
    EXPECT_EQ(std::ranges::count(texts_until(loop, "move" + large), "move" + large), 1) << ipv6;
  }
}

TEST(QuerySocket, ABroadcastIsHeardOnce) {
  EventLoop loop;
  Network server(loop), browser(loop);
  ASSERT_TRUE(server.listen({"127.255.255.255", 0}));
  ASSERT_TRUE(browser.listen({"127.0.0.1", 0}));
  server.set_patience(10ms);
  browser.allow_broadcast();
  const std::vector<std::string> sent{query("info"), query("last")};
  for (const std::string& text : sent) browser.send(server.addresses().front(), as_bytes(text));
  EXPECT_EQ(texts_until(loop, sent.back()), sent);
  EXPECT_EQ(text_of(loop.next(now() + 20ms)), "clock");
}

}  // namespace
}  // namespace bulkhead::testing
