#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "host/supervisor/confine/idle_meter.h"
#include "host/supervisor/confine/name_server.h"
#include "host/supervisor/confine/warden.h"
#include "session.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::Session;

// The parameter says whether the layers on top of the floor are on.
class OnTerms : public ::testing::TestWithParam<bool> {
 protected:
  testing::Scratch root;
  Terms terms = testing::terms_with_layers(GetParam());
};

INSTANTIATE_TEST_SUITE_P(, OnTerms, ::testing::Bool(), testing::layers_name);

TEST_P(OnTerms, MemoryIsLimited) {
  if (!kLimitsAddressSpace) GTEST_SKIP() << "AddressSanitizer needs all the address space";
  Session mod(root.path(), terms);
  EXPECT_EQ(mod.ask({"hold_threads", "15"}), "15");
  EXPECT_EQ(mod.ask({"allocate", "300"}), "ok");
  EXPECT_GT(mod.process->usage().memory, 300 << 20);
  EXPECT_EQ(mod.ask({"allocate", "300"}), "ENOMEM");
  EXPECT_THAT(mod.notices, ElementsAre(EndsWith("; raise sv_game_memory to allow more")));
  EXPECT_EQ(mod.ask({"allocate", "1", "300"}), "ENOMEM");
  EXPECT_EQ(mod.ask({"map_shared"}), "EPERM");
  EXPECT_EQ(mod.ask({"raise_limits"}), "EPERM");
}

TEST_P(OnTerms, SharedMemoryCountsThoughItIsNotMapped) {
  terms.limits.memory = 32 << 20;
  Session mod(root.path(), terms);
  ASSERT_EQ(fallocate(mod.shared_page, 0, 0, 33 << 20), 0);
  EXPECT_THAT(mod.await(), EndsWith("; raise sv_game_memory to allow more"));
}

TEST_P(OnTerms, ThreadsAndDescriptorsAreLimited) {
  terms.limits.threads = 3;
  terms.limits.descriptors = 10;
  Session mod(root.path(), terms);
  EXPECT_EQ(mod.ask({"hold_threads", "9"}), "2");
  EXPECT_EQ(mod.ask({"hold_descriptors"}), "EMFILE");
  EXPECT_EQ(mod.process->usage().threads, 3);
  EXPECT_EQ(mod.process->usage().descriptors, 10);
  EXPECT_THAT(mod.notices, ElementsAre(EndsWith("; raise sv_game_threads to allow more"),
                                       EndsWith("; raise sv_game_descriptors to allow more")));
  EXPECT_EQ(mod.process->denials(), mod.notices);
}

TEST_P(OnTerms, SpinningBetweenCallsIsFatal) {
  terms.limits.idle_cpu_percent = 1;
  Session mod(root.path(), terms);
  EXPECT_THAT(mod.ask({"spin"}), EndsWith("; raise sv_game_idle_cpu to allow more"));
}

TEST(IdleMeter, ForgivesCallsAndBurstsButNotAHabit) {
  const IdleMeter::Clock::time_point start;
  IdleMeter meter(10, start);
  meter.set_in_call(true, start);
  meter.sample(1s, start + 1s);
  EXPECT_EQ(meter.percent(), 0);
  meter.set_in_call(false, start + 1500ms);
  meter.sample(1900ms, start + 2s);
  EXPECT_DOUBLE_EQ(meter.percent(), 40);
  EXPECT_FALSE(meter.is_over_share());
  meter.sample(1900ms, start + 60s);
  meter.sample(2300ms, start + 61s);
  EXPECT_FALSE(meter.is_over_share());
  meter.sample(2700ms, start + 62s);
  EXPECT_TRUE(meter.is_over_share());
}

// A socket on a free port of 127.0.0.1.
class Peer {
 public:
  explicit Peer(int type) : type_(type), socket_(socket(AF_INET, type, 0)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size);
    if (type == SOCK_STREAM) listen(socket_, 4);
    port_ = ntohs(address.sin_port);
  }

  NetworkGrant grant(const std::string& host) const { return {host, port_}; }
  std::string port() const { return std::to_string(port_); }
  bool has_heard() const { return testing::becomes_readable(socket_, 0); }

  // Sends back what comes first.
  void echo() const {
    const kj::AutoCloseFd link(type_ == SOCK_STREAM ? accept(socket_, nullptr, nullptr) : dup(socket_));
    std::array<char, 64> text{};
    sockaddr from{};
    socklen_t size = sizeof from;
    const ssize_t got = recvfrom(link, text.data(), text.size(), 0, &from, &size);
    sendto(link, text.data(), got, 0, &from, size);
  }

 private:
  int type_;
  kj::AutoCloseFd socket_;
  std::uint16_t port_ = 0;
};

TEST_P(OnTerms, WithoutAGrantTheLogSaysWhatTheModWanted) {
  const Peer tcp(SOCK_STREAM);
  const Peer udp(SOCK_DGRAM);
  Session mod(root.path(), terms);
  mod.ask({"socket", "tcp"});
  EXPECT_EQ(mod.ask({"connect", "127.0.0.1", tcp.port(), "x"}), "EACCES");
  EXPECT_EQ(mod.ask({"connect", "localhost", tcp.port(), "x"}), "unknown");
  EXPECT_EQ(mod.ask({"listen"}), "EPERM");
  mod.ask({"socket", "udp"});
  EXPECT_EQ(mod.ask({"sendto", "127.0.0.1", udp.port(), "x"}), "EACCES");
  EXPECT_EQ(mod.ask({"socket", "raw"}), "EACCES");
  EXPECT_FALSE(tcp.has_heard() || udp.has_heard());
  const auto hint = [](const std::string& where) {
    return EndsWith(fmt::format("; to allow it, add net:{} to sv_game_allow", where));
  };
  EXPECT_THAT(mod.notices,
              ElementsAre(hint("127.0.0.1:" + tcp.port()), hint("localhost:PORT"), HasSubstr("listen"),
                          hint("127.0.0.1:" + udp.port()), HasSubstr("only TCP and UDP")));
}

TEST(NameServer, GivesNoAdviceThatHidesACommand) {
  Denials denials;
  NameServer server(denials);
  const std::string question = std::string(12, '\0') + "\6a;quit\77org";
  ASSERT_GT(send(server.client_fd(), question.data(), question.size(), 0), 0);
  server.service();
  EXPECT_THAT(denials.lines(), ElementsAre("the mod may not look up a;quit.org: no grant gives its address"));
}

TEST_P(OnTerms, AGrantedHostIsFoundAndReached) {
  const Peer tcp(SOCK_STREAM);
  const Peer udp(SOCK_DGRAM);
  terms.network = {tcp.grant("localhost"), udp.grant("127.0.0.1")};
  Session mod(root.path(), terms);
  const auto exchange = [&](const Peer& peer, const char* kind, const char* command) {
    mod.ask({"socket", kind});
    ASSERT_EQ(mod.ask({command, "localhost", peer.port(), command}), "ok");
    peer.echo();
    EXPECT_EQ(mod.ask({"receive"}), command);
  };
  exchange(tcp, "tcp", "connect");
  exchange(udp, "udp", "connect");
  exchange(udp, "udp", "sendto");
  EXPECT_THAT(mod.notices, IsEmpty());
}

TEST_P(OnTerms, AGrantedSocketLeadsNowhereElse) {
  const Peer granted(SOCK_DGRAM);
  const Peer other(SOCK_DGRAM);
  terms.network = {granted.grant("127.0.0.1")};
  Session mod(root.path(), terms);
  mod.ask({"socket", "udp"});
  ASSERT_EQ(mod.ask({"connect", "127.0.0.1", granted.port(), "x"}), "ok");
  EXPECT_EQ(mod.ask({"connect", "127.0.0.1", other.port(), "x"}), "EACCES");
  EXPECT_EQ(mod.ask({"sendto", "127.0.0.1", other.port(), "x"}), "EACCES");
  EXPECT_EQ(mod.ask({"sendmsg", "127.0.0.1", other.port(), "x"}), "EPERM");
  EXPECT_FALSE(other.has_heard());
  EXPECT_EQ(mod.ask({"share_port"}), "its own");
}

}  // namespace
}  // namespace bulkhead
