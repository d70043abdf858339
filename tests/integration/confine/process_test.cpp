#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/process_facts.h"
#include "session.h"
#include "shared/base/text.h"
#include "tests/support/scratch.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::AnyOf;
using testing::becomes_readable;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using testing::Session;

// The parameter says whether the layers on top of the floor are on.
class Confinement : public ::testing::TestWithParam<bool> {
 protected:
  testing::Scratch root;
  Terms terms = testing::terms_with_layers(GetParam());
  Session mod{root.path(), terms};
};

INSTANTIATE_TEST_SUITE_P(, Confinement, ::testing::Bool(), testing::layers_name);

TEST_P(Confinement, TheLayersThatItNamesAreInForce) {
  const std::string own_pid = mod.ask({"pid"});
  const std::vector<std::string> layers = mod.process->layers();
  ASSERT_THAT(layers, Contains("seccomp"));
  EXPECT_TRUE(GetParam() || layers.size() == 1);
  const auto has = [&](const std::string& name) { return std::ranges::count(layers, name) == 1; };
  const fs::path proc = fmt::format("/proc/{}", mod.process->pid());
  const std::pair<std::string, std::string> namespaces[] = {
      {"user", "user"}, {"PID", "pid"}, {"network", "net"}, {"IPC", "ipc"}};
  for (const auto& [name, link] : namespaces) {
    EXPECT_NE(has(name + " namespace"), fs::equivalent(proc / "ns" / link, "/proc/self/ns/" + link)) << name;
  }
  EXPECT_EQ(has("mount namespace"), fs::is_empty(proc / "root"));
  EXPECT_EQ(own_pid, std::to_string(has("PID namespace") ? 2 : mod.process->pid()));
  EXPECT_EQ(status_number(mod.process->pid(), "PPid"), getpid());
}

TEST_P(Confinement, TheChildInheritsNothingUnasked) {
  setenv("TZ", "UTC0", 1);
  Session second(root.path(), terms);
  EXPECT_EQ(second.ask({"environment"}), "TZ=UTC0");
  EXPECT_EQ(second.ask({"descriptors"}), "01234");
  const int pid = second.process->pid();
  EXPECT_NE(getsid(pid), getsid(0));
  EXPECT_THAT(
      testing::read_file(fmt::format("/proc/{}/status", pid)),
      AllOf(HasSubstr("NoNewPrivs:\t1"), HasSubstr("Seccomp:\t2"), HasSubstr("CapPrm:\t0000000000000000")));
}

TEST_P(Confinement, TheHostsSignalSettingsAreReset) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  Session second(root.path(), terms);
  std::signal(SIGPIPE, handler);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  EXPECT_EQ(second.ask({"raise", std::to_string(SIGPIPE)}), "was killed by SIGPIPE");
}

TEST_P(Confinement, WhatTheGameProcessNeedsWorks) {
  EXPECT_EQ(mod.ask({"throw", "caught"}), "caught");
  EXPECT_EQ(mod.ask({"share", "edicts"}), "ok");
  char page[7]{};
  ASSERT_EQ(pread(mod.shared_page, page, 6, 0), 6);
  EXPECT_STREQ(page, "edicts");
  for (const char* name : {"a", "bb", "ccc"}) root.put(fs::path("base/mod") / name, name);
  EXPECT_EQ(mod.ask({"threads", "a", "bb", "ccc"}), "0 wrong");
  EXPECT_THAT(mod.notices, IsEmpty());
}

TEST_P(Confinement, DeniedCallsFailAndAreLoggedOnce) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(mod.ask({"fork"}), "EPERM");
    EXPECT_EQ(mod.ask({"exec", testing::probe_file("confine_probe")}), "EPERM");
    EXPECT_EQ(mod.ask({"datagram_pair"}), "EPERM");
    EXPECT_EQ(mod.ask({"setsid"}), "EPERM");
    EXPECT_EQ(mod.ask({"x32"}), "ENOSYS");
  }
  EXPECT_THAT(mod.notices, ElementsAre(HasSubstr("start a process"), HasSubstr("call socketpair"),
                                       HasSubstr("call setsid"), HasSubstr("-bit system calls")));
  // A kernel without the i386 entry point faults instead.
  EXPECT_THAT(mod.ask({"other_word_size"}), AnyOf("ENOSYS", "was killed by SIGSEGV"));
}

// The filter cannot see the arguments of these, and the direct calls would be refused for theirs.
TEST_P(Confinement, CallsWithArgumentsInMemoryGainNothing) {
  if (mod.ask({"word_size"}) != "32") GTEST_SKIP() << "only i386 has such calls";
  for (const char* call : {"datagram_pair", "sendto", "sendmsg", "shared_mmap", "shmget"})
    EXPECT_EQ(mod.ask({"multiplexed", call}), "EPERM") << call;
}

TEST_P(Confinement, NoticesAreFewAndPrintable) {
  for (int i = 0; i < 200; ++i) mod.ask({"read", root.path() / fmt::format("\x1b[2J\n{}", i)});
  EXPECT_EQ(mod.notices.size(), Denials::kMaxReported + 1);
  EXPECT_THAT(mod.notices, Each(Not(AnyOf(HasSubstr("\x1b"), HasSubstr("\n")))));
}

TEST_P(Confinement, ItCanSignalOnlyItself) {
  Session other(root.path(), terms);
  const std::string own_pid = other.ask({"pid"});
  const std::string pid = std::to_string(other.process->pid());
  EXPECT_EQ(mod.ask({"kill", pid}), "EPERM");
  EXPECT_EQ(mod.ask({"setown", pid}), "EPERM");
  EXPECT_EQ(other.ask({"kill", own_pid}), "was killed by SIGKILL");
  EXPECT_EQ(mod.ask({"abort"}), "was killed by SIGABRT");
  EXPECT_EQ(mod.end->signal, SIGABRT);
}

TEST_P(Confinement, ItCannotReachIntoAnotherProcessOrATerminal) {
  Session other(root.path(), terms);
  other.ask({"pid"});
  const std::string pid = std::to_string(other.process->pid());
  EXPECT_EQ(mod.ask({"trace", pid}), "EPERM");
  EXPECT_EQ(mod.ask({"peek", pid}), "EPERM");
  EXPECT_EQ(mod.ask({"type"}), "EPERM");
  EXPECT_EQ(mod.ask({"unshare"}), "EPERM");
  EXPECT_THAT(mod.notices, ElementsAre(HasSubstr("ptrace"), HasSubstr("process_vm_readv"), HasSubstr("ioctl"),
                                       HasSubstr("unshare")));
  EXPECT_EQ(mod.ask({"read", "/dev/tty"}), "ENOENT");
}

TEST_P(Confinement, TheEndComesOnceAfterAllOutput) {
  EXPECT_EQ(mod.ask({"print", "0123456789", "30000", "3"}), "exited with status 3");
  EXPECT_EQ(mod.end->status, 3);
  EXPECT_EQ(mod.output.size(), 300000);
  EXPECT_FALSE(becomes_readable(mod.process->poll_fd(), 0));
  EXPECT_FALSE(mod.process->service().end);
}

TEST_P(Confinement, AnIdleChildGivesTheHostNoSteadyWork) {
  EXPECT_EQ(mod.ask({"stat", "mod"}), "folder");
  int rounds = 0;
  for (; rounds < 10 && becomes_readable(mod.process->poll_fd(), 0); ++rounds) mod.process->service();
  EXPECT_LT(rounds, 10);
}

TEST_P(Confinement, ServiceReturnsDuringAFlood) {
  EXPECT_EQ(mod.ask({"flood"}), "ok");
  for (int round = 0; round < 20; ++round) EXPECT_EQ(mod.ask({"stat", "mod"}), "folder");
  mod.process->kill();
  EXPECT_EQ(mod.await(), "was killed by SIGKILL");
}

TEST_P(Confinement, NoProcessOrDescriptorIsLeftBehind) {
  const auto descriptors = [] { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); };
  const auto before = descriptors();
  for (int round = 0; round < 4; ++round) {
    auto session = std::make_unique<Session>(root.path(), terms);
    const int group = session->process->pid();
    if (round % 2 == 0) session->ask({"list", "mod"});
    session.reset();
    EXPECT_EQ(waitpid(-group, nullptr, WNOHANG), -1);
  }
  EXPECT_EQ(descriptors(), before);
}

// Reports the probe's id.
[[noreturn]] void host_a_spinning_probe(const fs::path& root, const Terms& terms, int report) {
  Session session(root, terms);
  session.ask({"stat", "mod"});
  session.tell({"spin"});
  const int pid = session.process->pid();
  if (write(report, &pid, sizeof pid) == sizeof pid) pause();
  _exit(1);
}

// The probe comes first: a namespace's first process ends only once the others have been reaped.
std::vector<kj::AutoCloseFd> pidfds_of_group(pid_t probe) {
  std::vector<kj::AutoCloseFd> members;
  const auto add = [&](pid_t pid) {
    members.emplace_back(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  };
  add(probe);
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const pid_t pid = parse_number<pid_t>(entry.path().filename().native()).value_or(0);
    if (pid > 0 && pid != probe && getpgid(pid) == getpgid(probe)) add(pid);
  }
  return members;
}

TEST_P(Confinement, NothingOutlivesAHostThatIsKilled) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const kj::AutoCloseFd report(ends[0]);
  const pid_t host = fork();
  ASSERT_GE(host, 0);
  if (host == 0) host_a_spinning_probe(root.path(), terms, ends[1]);
  close(ends[1]);
  int pid = 0;
  ASSERT_EQ(read(report, &pid, sizeof pid), sizeof pid);
  const std::vector<kj::AutoCloseFd> members = pidfds_of_group(pid);
  // The test takes the orphans, since the first process of a container may never reap them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  kill(host, SIGKILL);
  waitpid(host, nullptr, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  for (const kj::AutoCloseFd& member : members) {
    EXPECT_TRUE(becomes_readable(member, 60'000));
    syscall(SYS_pidfd_send_signal, member.get(), SIGKILL, nullptr, 0);
    siginfo_t end{};
    waitid(P_PIDFD, member.get(), &end, WEXITED);
  }
}

TEST(Launch, AMissingProgramIsNamed) {
  const testing::Scratch root;
  ConfinedProcess::Spec spec;
  spec.program = root.path() / "missing";
  spec.folders = {root.path(), root.path(), "mod"};
  spec.build = Build::of("", {});
  const auto process = ConfinedProcess::start(spec);
  ASSERT_FALSE(process);
  EXPECT_THAT(process.error().message, HasSubstr("missing: No such file"));
}

TEST(Launch, TheProgramRefusesToRunWithoutAHost) {
  EXPECT_EXIT(execl(testing::probe_file("confine_probe").c_str(), "probe", nullptr),
              ::testing::ExitedWithCode(1), "run that instead");
}

}  // namespace
}  // namespace bulkhead
