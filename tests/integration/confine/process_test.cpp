#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "host/supervisor/confine/denials.h"
#include "session.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using testing::Session;

bool becomes_readable(int fd, int milliseconds) {
  pollfd entry{fd, POLLIN, 0};
  return poll(&entry, 1, milliseconds) == 1;
}

class Confinement : public ::testing::Test {
 protected:
  testing::Scratch root;
  Session mod{root.path()};
};

TEST_F(Confinement, TheChildInheritsNothingUnasked) {
  setenv("TZ", "UTC0", 1);
  Session second(root.path());
  EXPECT_EQ(second.ask({"environment"}), "TZ=UTC0");
  EXPECT_EQ(second.ask({"descriptors"}), "01234");
  const int pid = second.process->pid();
  EXPECT_EQ(getsid(pid), pid);
  EXPECT_THAT(
      testing::read_file(fmt::format("/proc/{}/status", pid)),
      AllOf(HasSubstr("NoNewPrivs:\t1"), HasSubstr("Seccomp:\t2"), HasSubstr("CapPrm:\t0000000000000000")));
}

TEST_F(Confinement, TheHostsSignalSettingsAreReset) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  Session second(root.path());
  std::signal(SIGPIPE, handler);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  EXPECT_EQ(second.ask({"raise", std::to_string(SIGPIPE)}), "was killed by SIGPIPE");
}

TEST_F(Confinement, WhatTheGameProcessNeedsWorks) {
  EXPECT_EQ(mod.ask({"throw", "caught"}), "caught");
  EXPECT_EQ(mod.ask({"share", "edicts"}), "ok");
  char page[7]{};
  ASSERT_EQ(pread(mod.shared_page, page, 6, 0), 6);
  EXPECT_STREQ(page, "edicts");
  for (const char* name : {"a", "bb", "ccc"}) root.put(fs::path("base/mod") / name, name);
  EXPECT_EQ(mod.ask({"threads", "a", "bb", "ccc"}), "0 wrong");
  EXPECT_THAT(mod.notices, IsEmpty());
}

TEST_F(Confinement, DeniedCallsFailAndAreLoggedOnce) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(mod.ask({"fork"}), "EPERM");
    EXPECT_EQ(mod.ask({"exec", PROBE_PROGRAM}), "EPERM");
    EXPECT_EQ(mod.ask({"socket"}), "EACCES");
    EXPECT_EQ(mod.ask({"datagram_pair"}), "EPERM");
    EXPECT_EQ(mod.ask({"setsid"}), "EPERM");
    EXPECT_EQ(mod.ask({"x32"}), "ENOSYS");
  }
  EXPECT_THAT(mod.notices,
              ElementsAre(HasSubstr("start a process"), HasSubstr("open a socket"),
                          HasSubstr("call socketpair"), HasSubstr("call setsid"), HasSubstr("32-bit")));
  // A kernel without the i386 entry point faults instead.
  EXPECT_THAT(mod.ask({"i386"}), AnyOf("ENOSYS", "was killed by SIGSEGV"));
}

TEST_F(Confinement, NoticesAreFewAndPrintable) {
  for (int i = 0; i < 200; ++i) mod.ask({"read", root.path() / fmt::format("\x1b[2J\n{}", i)});
  EXPECT_EQ(mod.notices.size(), Denials::kMaxReported + 1);
  EXPECT_THAT(mod.notices, Each(Not(AnyOf(HasSubstr("\x1b"), HasSubstr("\n")))));
}

TEST_F(Confinement, ItCanSignalOnlyItself) {
  Session other(root.path());
  const std::string pid = std::to_string(other.process->pid());
  EXPECT_EQ(mod.ask({"kill", pid}), "EPERM");
  EXPECT_EQ(mod.ask({"setown", pid}), "EPERM");
  EXPECT_EQ(other.ask({"kill", pid}), "was killed by SIGKILL");
  EXPECT_EQ(mod.ask({"abort"}), "was killed by SIGABRT");
  EXPECT_EQ(mod.end->signal, SIGABRT);
}

TEST_F(Confinement, TheEndComesOnceAfterAllOutput) {
  EXPECT_EQ(mod.ask({"print", "0123456789", "30000", "3"}), "exited with status 3");
  EXPECT_EQ(mod.end->status, 3);
  EXPECT_EQ(mod.output.size(), 300000);
  EXPECT_FALSE(becomes_readable(mod.process->poll_fd(), 0));
  EXPECT_FALSE(mod.process->service().end);
}

TEST_F(Confinement, AnIdleChildGivesTheHostNoWork) {
  EXPECT_EQ(mod.ask({"stat", "mod"}), "folder");
  EXPECT_FALSE(becomes_readable(mod.process->poll_fd(), 0));
}

TEST_F(Confinement, ServiceReturnsDuringAFlood) {
  EXPECT_EQ(mod.ask({"flood"}), "ok");
  for (int round = 0; round < 20; ++round) EXPECT_EQ(mod.ask({"stat", "mod"}), "folder");
  mod.process->kill();
  EXPECT_EQ(mod.await(), "was killed by SIGKILL");
}

TEST_F(Confinement, NoProcessOrDescriptorIsLeftBehind) {
  const auto descriptors = [] { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); };
  const auto before = descriptors();
  for (int round = 0; round < 4; ++round) {
    auto session = std::make_unique<Session>(root.path());
    const int pid = session->process->pid();
    if (round % 2 == 0) session->ask({"list", "mod"});
    session.reset();
    EXPECT_EQ(waitpid(pid, nullptr, WNOHANG), -1);
  }
  EXPECT_EQ(descriptors(), before);
}

[[noreturn]] void host_a_spinning_probe(const fs::path& root, int report) {
  Session session(root);
  session.ask({"stat", "mod"});
  session.tell({"spin"});
  const int pid = session.process->pid();
  if (write(report, &pid, sizeof pid) == sizeof pid) pause();
  _exit(1);
}

TEST(Lifeline, TheChildDiesWithAHostThatIsKilled) {
  const testing::Scratch root;
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const kj::AutoCloseFd report(ends[0]);
  const pid_t host = fork();
  ASSERT_GE(host, 0);
  if (host == 0) host_a_spinning_probe(root.path(), ends[1]);
  close(ends[1]);
  int pid = 0;
  ASSERT_EQ(read(report, &pid, sizeof pid), sizeof pid);
  const kj::AutoCloseFd child(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  kill(host, SIGKILL);
  waitpid(host, nullptr, 0);
  EXPECT_TRUE(becomes_readable(child, 60'000));
  syscall(SYS_pidfd_send_signal, child.get(), SIGKILL, nullptr, 0);
}

TEST(Launch, AMissingProgramIsNamed) {
  const testing::Scratch root;
  ConfinedProcess::Spec spec;
  spec.program = root.path() / "missing";
  spec.folders = {root.path(), root.path(), "mod"};
  const auto process = ConfinedProcess::start(spec);
  ASSERT_FALSE(process);
  EXPECT_THAT(process.error().message, HasSubstr("missing: No such file"));
}

TEST(Launch, TheProgramRefusesToRunWithoutAHost) {
  EXPECT_EXIT(execl(PROBE_PROGRAM, "probe", nullptr), ::testing::ExitedWithCode(1), "run that instead");
}

}  // namespace
}  // namespace bulkhead
