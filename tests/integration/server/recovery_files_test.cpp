// A replay neither repeats nor loses what the mod wrote.
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "recovery_fixture.h"

namespace bulkhead::testing {
namespace {

class RecoveryFilesTest : public RecoveryTest {
 protected:
  std::string written(const std::string& name) const {
    return read_file(server.folder().path() / "home/puppet/moddata" / name);
  }

  // All in one step, with the fault last.
  void fail_after(std::initializer_list<std::string> commands) {
    for (const std::string& command : commands) bob->command(command);
    bob->command(fmt::format("fault segv {}", faults_++));
    EXPECT_THAT(recovery(), AllOf(StartsWith("rung 1"), Not(HasSubstr("differs"))));
  }

 private:
  int faults_ = 0;
};

TEST_F(RecoveryFilesTest, ALogGetsEachLineOnce) {
  play();
  server.act("sv append log a; sv keep a flush; sv record sought a");
  server.act("sv append log b; sv keep b flush; sv keep c; sv record sought b");
  fail_after({"append log c", "keep d flush", "keep e", "append fresh x"});
  fail_after({"append log d"});
  server.act("sv keep f flush");
  EXPECT_EQ(written("log"), "abcd");
  EXPECT_EQ(written("kept"), "abcdef");
  EXPECT_EQ(written("fresh"), "x");
  EXPECT_EQ(written("sought"), "ab");
}

TEST_F(RecoveryFilesTest, AFileIsChangedOnceHoweverItIsChanged) {
  play();
  for (const std::string way : {"rename", "rewrite", "patch", "map"}) {
    server.act(fmt::format("sv bump {0} patch; sv bump {0} {0}", way));
    fail_after({fmt::format("bump {0} {0}", way), fmt::format("bump {0} {0}", way)});
    EXPECT_EQ(written(way), "4") << way;
  }
  EXPECT_FALSE(std::filesystem::exists(server.folder().path() / "home/puppet/moddata/draft"));
}

TEST_F(RecoveryFilesTest, ChangesThatNoCheckpointFollowedAreMadeOnceToo) {
  play();
  server.act("sv thread; sv bump digit rename; sv append log a");
  server.act("sv bump digit patch; sv append log b");
  fail_after({"bump digit rewrite"});
  EXPECT_EQ(written("digit"), "3");
  EXPECT_EQ(written("log"), "ab");
}

TEST_F(RecoveryFilesTest, ReadingGoesOnWhereItWas) {
  put("base/puppet/letters", "abcdef");
  play();
  server.act("sv letter letters; sv bump digit rewrite");
  server.act("sv letter letters");
  fail_after({"letter letters"});
  EXPECT_THAT(server.run("sv letter letters"), HasSubstr("letter: d"));
}

TEST_F(RecoveryFilesTest, LocksAreHeldAsBefore) {
  play();
  server.act("sv lock");
  for (int i = 0; i < 2; i++) {
    fail_after({});
    const std::filesystem::path folder = server.folder().path() / "home/puppet/moddata";
    const kj::AutoCloseFd ranged(open((folder / "ranged").c_str(), O_RDWR)),
        whole(open((folder / "whole").c_str(), O_RDWR));
    struct flock range {};
    range.l_type = F_WRLCK;
    ASSERT_EQ(fcntl(ranged, F_GETLK, &range), 0);
    EXPECT_TRUE(range.l_type == F_RDLCK && range.l_start == 100 && range.l_len == 20);
    EXPECT_NE(flock(whole, LOCK_SH | LOCK_NB), 0);
  }
}

TEST_F(RecoveryFilesTest, ADatagramIsNotSentAgain) {
  const kj::AutoCloseFd receiver(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(receiver, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(receiver, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const int port = ntohs(address.sin_port);
  play({fmt::format("+set sv_game_allow net:127.0.0.1:{}", port)});
  server.act(fmt::format("sv datagram {} a; sv bump digit rewrite", port));
  server.act("sv datagram 0 b");
  fail_after({});
  server.act("sv datagram 0 c");
  std::string received;
  for (char letter = 0; read(receiver, &letter, 1) == 1;) received += letter;
  EXPECT_EQ(received, "abc");
}

TEST_F(RecoveryFilesTest, StandardOutputIsNotRepeated) {
  play();
  server.act("sv raw one");
  fail_after({"raw two"});
  server.act("sv raw two");
  EXPECT_EQ(server.count("raw: one"), 1);
  EXPECT_EQ(server.count("raw: two"), 2);
}

TEST_F(RecoveryFilesTest, ARollbackWritesOverNothing) {
  play();
  server.act("sv keep a flush");
  server.act("sv keep b flush");
  server.type("sv fuse 2");
  EXPECT_THAT(recovery(), StartsWith("rung 3"));
  server.act("sv keep c flush");
  EXPECT_EQ(written("kept"), "abc");
}

}  // namespace
}  // namespace bulkhead::testing
