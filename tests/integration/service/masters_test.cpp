#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>

#include "host/server/server.h"
#include "rig.h"

namespace bulkhead::testing {
namespace {

using namespace std::chrono_literals;

// Listens on loopback, and answers as a master does.
class TestMaster {
 public:
  TestMaster() {
    sockaddr_in own{
        .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    socklen_t size = sizeof own;
    auto* address = reinterpret_cast<sockaddr*>(&own);
    if (bind(socket_, address, size) != 0 || getsockname(socket_, address, &size) != 0)
      throw std::runtime_error("no socket for a master");
    port = ntohs(own.sin_port);
  }
  ~TestMaster() noexcept = default;

  std::string name() const { return fmt::format("127.0.0.1:{}", port); }

  // All so far, without their marks.
  const std::vector<std::string>& heard() {
    char packet[2048];
    sockaddr_in from{};
    socklen_t size = sizeof from;
    auto* sender = reinterpret_cast<sockaddr*>(&from);
    for (ssize_t length = 0; (length = recvfrom(socket_, packet, sizeof packet, 0, sender, &size)) > 0;) {
      const std::string text(packet, length), ack = std::string(kConnectionless) + "ack";
      EXPECT_TRUE(text.starts_with(kConnectionless));
      if (heard_.emplace_back(text.substr(kConnectionless.size())) == "ping")
        sendto(socket_, ack.data(), ack.size(), 0, sender, size);
    }
    return heard_;
  }

  int beats() {
    return static_cast<int>(
        std::ranges::count_if(heard(), [](auto& it) { return it.starts_with("heartbeat\n"); }));
  }

  int port = 0;

 private:
  kj::AutoCloseFd socket_{socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  std::vector<std::string> heard_;
};

class Listing : public ServiceTest {
 protected:
  void until_beats(int count) {
    until([&] { return master.beats() >= count; });
  }
  // Nothing is sent before a look-up, and this shows that there has been none.
  void expect_silence() {
    pass_frames(3);
    EXPECT_THAT(master.heard(), IsEmpty());
    EXPECT_THAT(output, Not(HasSubstr(" is at ")));
  }

  TestMaster master;
};

TEST_F(Listing, AMasterIsPingedToldTheStatusAndToldOfTheEnd) {
  play({"+set hostname listed", "+setmaster " + master.name()});
  until_beats(1);
  EXPECT_THAT(master.heard(), ElementsAre("ping", "heartbeat\n" + query("status").substr(6)));
  EXPECT_THAT(master.heard().back(), HasSubstr("\\hostname\\listed"));
  EXPECT_THAT(run("listmasters"), AllOf(HasSubstr(" s " + master.name()), Not(HasSubstr("never"))));
  run("quit");
  until([&] { return server().exit_status().has_value(); });
  EXPECT_EQ(master.heard().back(), "shutdown");
}

TEST_F(Listing, HeartbeatsComeEveryFiveMinutesWithoutWakingTheGame) {
  play({"+setmaster " + master.name()});
  until_beats(1);
  fall_asleep();
  const int last = frame();
  wake_ups_in(31min);
  EXPECT_EQ(master.beats(), 7);
  wake_ups_in(1h);  // The name is looked up again meanwhile.
  EXPECT_EQ(master.beats(), 19);
  EXPECT_EQ(frame(), last);
}

TEST_F(Listing, TheFirstPlayerAndTheLastAreToldOfAtOnce) {
  play({"+setmaster " + master.name()});
  until_beats(1);
  TestClient& ann = join("ann");
  EXPECT_THAT(master.heard().back(), HasSubstr("\"ann\""));
  TestClient& bob = join("bob");
  leave(ann);
  EXPECT_EQ(master.beats(), 2);
  leave(bob);
  EXPECT_EQ(master.beats(), 3);
  EXPECT_THAT(master.heard().back(), Not(HasSubstr("\"bob\"")));
}

TEST_F(Listing, NobodyCanFloodAMaster) {
  play({"+setmaster " + master.name()});
  until_beats(1);
  for (int i = 0; i < 50; i++) run("heartbeat");
  const int at_once = master.beats();
  EXPECT_THAT(at_once, AllOf(::testing::Ge(2), ::testing::Le(6)));
  skip(20s);
  EXPECT_EQ(master.beats(), at_once + 1);
}

TEST_F(Listing, NamesOfOneAddressAreMergedAndADroppedMasterIsTold) {
  TestMaster other;
  play();
  run(fmt::format("setmaster \"{0} {0}\" [::ffff:127.0.0.1]:{1}", master.name(), master.port));
  until_printed(" is at ", 2);
  EXPECT_THAT(master.heard(), ElementsAre("ping", StartsWith("heartbeat")));
  run("setmaster " + other.name());
  until([&] { return other.beats() > 0; });
  EXPECT_THAT(master.heard(), ElementsAre("ping", StartsWith("heartbeat"), "shutdown"));
  run("killserver");
  EXPECT_EQ(other.heard().back(), "shutdown");
}

TEST_F(Listing, ThereIsNoMasterUnlessOneIsNamed) {
  play({"+set public 1"});
  EXPECT_THAT(run("listmasters; heartbeat"), AllOf(HasSubstr("no masters"), HasSubstr("named no master")));
  EXPECT_THAT(run("set public 0; setmaster 127.0.0.1:99999"), HasSubstr("not a server's address"));
}

TEST_F(Listing, NothingIsSentWhilePublicIsOff) {
  play({"+set public 0", "+setmaster " + master.name()});
  EXPECT_THAT(run("heartbeat"), HasSubstr("public is not 1"));
  expect_silence();
  run("set public 1");
  until_beats(1);
  run("set public 0");
  skip(10min);
  run("killserver");
  EXPECT_EQ(master.heard().size(), 2);
}

TEST_F(Listing, NeitherAModNorAnAutoexecCanNameAMaster) {
  put("base/puppet/autoexec.cfg", "exec more.cfg\nalias later setmaster " + master.name());
  put("base/puppet/more.cfg", "set public 1\nsetmaster " + master.name());
  play();
  EXPECT_THAT(output, HasSubstr("an autoexec.cfg may not run setmaster"));
  run(fmt::format("later; sv command \"setmaster {0}\"; sv force aim {0}; setmaster $aim", master.name()));
  EXPECT_THAT(output, HasSubstr("add command:setmaster to sv_game_allow"));
  expect_silence();
}

TEST_F(Listing, AnAutoexecCanWithAGrant) {
  put("base/puppet/autoexec.cfg", "setmaster " + master.name());
  play({"+set sv_game_allow puppet=command:setmaster"});
  until_beats(1);
}

TEST_F(Listing, ACvarOfThatNameIsPointedOutOnce) {
  put("base/puppet/server.cfg", "set public 1\nset setmaster \"" + master.name() + "\"");
  play({"+exec server.cfg", "+exec server.cfg"});
  EXPECT_EQ(count("`set setmaster` only makes a cvar"), 1);
  expect_silence();
}

TEST_F(Listing, AServerWhosePacketsAreDivertedTellsNobody) {
  int sent = 0;
  server().divert_packets([&](const Address&, ByteView) { sent++; });
  play({"+setmaster " + master.name()});
  expect_silence();
  EXPECT_EQ(sent, 0);
}

}  // namespace
}  // namespace bulkhead::testing
