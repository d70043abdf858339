#include "gameproc/sandbox/sandbox.h"

#include <fcntl.h>
#include <kj/io.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "gameproc/sandbox/layers.h"
#include "gameproc/sandbox/policy.h"
#include "ipc/launch/descriptors.h"

#ifdef __SANITIZE_ADDRESS__
// The leak check needs ptrace. A crash or a failed allocation must look as it does in any other build.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
         "allocator_may_return_null=1";
}
#endif

namespace bulkhead {
namespace {

Error system_error(std::string_view doing) { return fail("cannot {}: {}", doing, std::strerror(errno)); }

Result<LayerSet> receive_greeting() {
  LayerSet wanted;
  if (recv(kLaunchDescriptor, &wanted, sizeof wanted, MSG_DONTWAIT) == sizeof wanted) return wanted;
  return fail("this program runs a mod for bulkhead-server, which starts it; run that instead");
}

Status drop_privileges() {
  // The kernel would write a core file itself, at a path that the host never saw.
  const rlimit no_core{0, 0};
  if (setrlimit(RLIMIT_CORE, &no_core) != 0) return system_error("turn core files off");
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return system_error("renounce new privileges");
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3]{};
  if (syscall(SYS_capset, &header, none) != 0) return system_error("drop capabilities");
  return kOk;
}

// A write past the disk quota raises a signal that would be fatal. Asking for more room lets the host say why
// the write failed.
void survive_disk_quota() {
  struct sigaction action {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) {
    const int error = errno;
    syscall(SYS_setrlimit, RLIMIT_FSIZE, nullptr);
    errno = error;
  };
  sigaction(SIGXFSZ, &action, nullptr);
}

// Returns those in force, perhaps in another process.
Result<LayerSet> enter_layers(LayerSet wanted) {
  LayerSet active;
  enter_namespaces(wanted, active);
  if (Status dropped = drop_privileges(); !dropped) return dropped.error();
  enter_landlock(wanted, active);
  if (!active.has(Layer::kPid)) return active;
  if (Status moved = move_into_pid_namespace(); !moved) return moved.error();
  return active;
}

long set_filter(std::vector<sock_filter>& code, unsigned long flags) {
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

// Returns the listener, on which the calls that the policy leaves to the host arrive.
Result<kj::AutoCloseFd> install_filter() {
  auto code = compile_policy();
  if (!code) return code.error();
  // From Linux 5.19 on, a signal need not interrupt, and so repeat, a call that the host has begun to
  // perform.
  long listener =
      set_filter(*code, SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
  if (listener < 0 && errno == EINVAL) listener = set_filter(*code, SECCOMP_FILTER_FLAG_NEW_LISTENER);
  if (listener >= 0) return kj::AutoCloseFd(static_cast<int>(listener));
  if (errno == EBUSY) {
    return fail(
        "another supervisor already intercepts this process's system calls, and Linux allows only one; "
        "turn off the container's system call interception");
  }
  return fail("cannot set a seccomp filter: {}; the sandbox needs Linux 5.14 or later, with seccomp",
              std::strerror(errno));
}

// The listener must not stay here: whoever holds it decides what is allowed.
Status give_to_host(kj::AutoCloseFd listener, LayerSet active) {
  iovec payload{&active, sizeof active};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
  msghdr message{};
  message.msg_iov = &payload;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof(int));
  const int fd = listener.get();
  std::memcpy(CMSG_DATA(header), &fd, sizeof fd);
  const bool sent = sendmsg(kLaunchDescriptor, &message, MSG_NOSIGNAL) > 0;
  const int error = errno;
  listener = nullptr;
  if (!sent) return fail("cannot reach the host: {}", std::strerror(error));
  return kOk;
}

// Also proves that the host can read this process's memory and hand it a file.
Status replace_stdin() {
  const kj::AutoCloseFd null(open("/dev/null", O_RDONLY));
  if (null.get() >= 0 && dup2(null, STDIN_FILENO) >= 0) return kOk;
  return fail(
      "the host cannot open files for the game process: {}; the sandbox needs Linux 5.14 or later, "
      "/proc mounted, and kernel.yama.ptrace_scope at 0 or 1",
      std::strerror(errno));
}

}  // namespace

Status enter_sandbox() {
  const Result<LayerSet> wanted = receive_greeting();
  if (!wanted) return wanted.error();
  // Otherwise each thread's heap reserves 64 MiB of the memory limit.
  mallopt(M_ARENA_MAX, 1);
  const Result<LayerSet> active = enter_layers(*wanted);
  if (!active) return active.error();
  survive_disk_quota();
  auto latch = compile_latch();
  if (!latch) return latch.error();
  auto listener = install_filter();
  if (!listener) return listener.error();
  if (Status given = give_to_host(std::move(*listener), *active); !given) return given;
  if (set_filter(*latch, 0) != 0) return system_error("set the second seccomp filter");
  return replace_stdin();
}

}  // namespace bulkhead
