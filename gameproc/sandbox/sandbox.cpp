#include "gameproc/sandbox/sandbox.h"

#include <fcntl.h>
#include <kj/io.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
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

Status check_started_by_host() {
  int type = 0;
  socklen_t size = sizeof type;
  if (getsockopt(kLaunchDescriptor, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_SEQPACKET)
    return kOk;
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

// Returns the listener, on which the calls that the policy leaves to the host arrive.
Result<kj::AutoCloseFd> install_filter() {
  auto code = compile_policy();
  if (!code) return code.error();
  const sock_fprog program{static_cast<unsigned short>(code->size()), code->data()};
  const auto install = [&](unsigned long flags) {
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program);
  };
  // From Linux 5.19 on, a signal need not interrupt, and so repeat, a call that the host has begun to
  // perform.
  long listener = install(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
  if (listener < 0 && errno == EINVAL) listener = install(0);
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
Status give_to_host(kj::AutoCloseFd listener) {
  char byte = 0;
  iovec payload{&byte, 1};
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
  const bool sent = sendmsg(kLaunchDescriptor, &message, MSG_NOSIGNAL) == 1;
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
  if (Status started = check_started_by_host(); !started) return started;
  if (Status dropped = drop_privileges(); !dropped) return dropped;
  survive_disk_quota();
  auto listener = install_filter();
  if (!listener) return listener.error();
  if (Status given = give_to_host(std::move(*listener)); !given) return given;
  return replace_stdin();
}

}  // namespace bulkhead
