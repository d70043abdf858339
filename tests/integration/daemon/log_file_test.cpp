#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "tests/harness/test_server.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class LogFileTest : public ::testing::Test {
 protected:
  // A second command, since the file is written after the first has printed.
  std::string logged(const std::string& name = "console.log") {
    server.run("");
    return read_file(logs / name);
  }

  TestServer server;
  const fs::path logs = server.folder().path() / "home/puppet/logs";
};

TEST_F(LogFileTest, HasEveryLineFromTheFirstToTheLastWithItsTime) {
  server.folder().put("base/puppet/late.cfg", "map one\nset logfile 1\nset logfile_name mine.log");
  server.folder().put(logs / "mine.log", "stale\n");
  server.start({"+exec late.cfg"});
  server.run("");
  kill(server.pid(), SIGTERM);
  ASSERT_EQ(server.wait_for_exit(), 0);

  std::istringstream lines(read_file(logs / "mine.log"));
  std::string bare;
  for (std::string line; std::getline(lines, line); bare += line.substr(line.find("] ") + 2) + "\n")
    ASSERT_THAT(line, ContainsRegex("^\\[20[0-9]{2}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}\\] "));
  EXPECT_EQ(bare, server.output());
  EXPECT_FALSE(fs::exists(logs / "console.log"));
}

TEST_F(LogFileTest, ReopensForLogrotateAndIsNotKilledWithoutOne) {
  server.start({});
  kill(server.pid(), SIGUSR1);
  server.run("echo unlogged");
  server.run("logfile 1");
  server.run("echo before");
  logged();
  fs::rename(logs / "console.log", logs / "console.log.1");
  kill(server.pid(), SIGUSR1);
  server.until([&] { return server.count("Logging to") == 2; });
  server.run("echo after");
  kill(server.pid(), SIGUSR1);
  server.until([&] { return server.count("Logging to") == 3; });
  EXPECT_THAT(logged(), AllOf(HasSubstr("after"), Not(HasSubstr("before"))));
  EXPECT_THAT(logged("console.log.1"), AllOf(HasSubstr("before"), Not(HasSubstr("after"))));
}

TEST_F(LogFileTest, TheModCanNeitherReadNorSteerNorForgeIt) {
  server.play({"+set logfile 2", "+set logfile_prefix @%n>", "+set rcon_password hunter2"});
  server.run("rcon_password");
  ASSERT_THAT(logged(), HasSubstr("hunter2"));
  server.run("sv read puppet/logs/console.log");
  EXPECT_EQ(server.wait_for("read: "), "unreadable");
  server.run("sv command \"logfile_name other\"");
  server.wait_for("may not change logfile_name");

  server.join("Eve\r[then]");
  server.run("echo \"a\x8a[then] b\"");
  std::istringstream lines(logged());
  for (std::string line; std::getline(lines, line);)
    EXPECT_THAT(line, AllOf(::testing::StartsWith("A >"), Not(HasSubstr("\r"))));
}

TEST_F(LogFileTest, AStrangersPackageOverwritesNothing) {
  const fs::path precious = server.folder().put("precious", "mine");
  server.folder().put(logs / "old.log", "history\n");
  fs::create_symlink(precious, logs / "soft.log");
  fs::create_hard_link(precious, logs / "hard.log");
  mkfifo((logs / "fifo.log").c_str(), 0600);
  server.folder().put("base/puppet/autoexec.cfg", "set logfile 1; set logfile_name old; set logfile_limit 0");
  server.start({});
  EXPECT_THAT(logged("old.log"),
              AllOf(::testing::StartsWith("history\n"), HasSubstr("logfile_limit can be set only")));

  EXPECT_THAT(server.run("logfile_name ../../../precious"), HasSubstr("without a folder"));
  for (const std::string name : {"soft", "hard", "fifo"}) {
    server.type("logfile 1; logfile_name " + name);
    EXPECT_THAT(server.wait_for(name + ".log: "), HasSubstr("a link or a special file"));
  }
  fs::remove_all(logs);
  fs::create_directory_symlink(server.folder().path(), logs);
  server.type("logfile_name outside");
  server.wait_for("logs is a link");
  EXPECT_EQ(read_file(precious), "mine");
  EXPECT_EQ(server.count("left out of the log"), 4);
}

TEST_F(LogFileTest, AFullDiskIsToldOnceAndTheLogGoesOnAfterIt) {
  server.start({"+set logfile 2", "+set logfile_prefix >"});
  rlimit room{logged().size() + 5, RLIM_INFINITY};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, &room, nullptr), 0);
  for (int i = 0; i < 3; i++) server.run("echo much too long");
  room.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, &room, nullptr), 0);
  server.run("echo again");
  EXPECT_THAT(logged(), HasSubstr("\n>again\n"));
  EXPECT_EQ(server.count("left out of the log"), 1);
}

TEST_F(LogFileTest, StopsAtItsLimit) {
  server.start({"+set logfile 2", "+set logfile_limit 1", "+set long " + std::string(4000, 'x')});
  std::string flood;
  for (int i = 0; i < 500; i++) flood += "echo $long\n";
  server.run(flood);
  EXPECT_LT(logged().size(), 1300000);
  EXPECT_EQ(server.count("logfile_limit has been reached"), 1);
}

// Nothing else wakes this server: it has no map, and no more input.
TEST_F(LogFileTest, OutputThatWasNotReadAtOnceStillArrives) {
  server.start({"+set long " + std::string(4000, 'x')});
  std::string flood;
  for (int i = 0; i < 300; i++) flood += "echo $long;";
  EXPECT_EQ(server.run(flood).size(), 300 * 4001);
}

}  // namespace
}  // namespace bulkhead::testing
