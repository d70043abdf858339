#include "gameproc/sandbox/policy.h"

#include <fcntl.h>
#include <kj/io.h>
#include <linux/net.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>

#include "ipc/launch/descriptors.h"

namespace bulkhead {
namespace {

// clang-format off
constexpr int kAllowed[] = {
    // Descriptors that it holds
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_lseek, SYS_fsync, SYS_fdatasync, SYS_fadvise64, SYS_flock,
    SYS_close, SYS_close_range, SYS_dup, SYS_dup2, SYS_dup3, SYS_poll, SYS_ppoll, SYS_select, SYS_pselect6,
    SYS_recvmsg, SYS_recvfrom, SYS_shutdown, SYS_getsockopt, SYS_getsockname, SYS_getpeername,
    // Descriptors that lead back to itself
    SYS_pipe, SYS_pipe2, SYS_eventfd2,
    // Memory
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync,
    // Threads
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_exit, SYS_exit_group,
    // Its own signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_pause, SYS_restart_syscall, SYS_alarm, SYS_getitimer, SYS_setitimer,
    // Time and chance
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_time, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_times, SYS_getrusage, SYS_getrandom,
    // Facts about itself and the machine
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgrp, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getrlimit, SYS_umask, SYS_uname, SYS_sysinfo, SYS_getcpu,
    SYS_sched_getaffinity,
#ifdef __i386__
    // The same, with wider or older arguments
    SYS__llseek, SYS_fadvise64_64, SYS__newselect, SYS_ppoll_time64, SYS_pselect6_time64, SYS_futex_time64,
    SYS_sigaction, SYS_sigprocmask, SYS_sigreturn, SYS_rt_sigtimedwait_time64, SYS_clock_gettime64,
    SYS_clock_getres_time64, SYS_clock_nanosleep_time64, SYS_getuid32, SYS_geteuid32, SYS_getgid32,
    SYS_getegid32, SYS_getresuid32, SYS_getresgid32, SYS_ugetrlimit,
    // Where its thread-local variables are
    SYS_set_thread_area, SYS_get_thread_area,
#endif
};
// clang-format on

#ifdef __i386__
constexpr int kMapCall = SYS_mmap2;  // The arguments of the older one are in memory.
constexpr int kFcntlCall = SYS_fcntl64;
constexpr int kNarrowGetLock = 5;  // Here F_GETLK is the one with 64-bit offsets.
#else
constexpr int kMapCall = SYS_mmap;
constexpr int kFcntlCall = SYS_fcntl;
#endif

constexpr int kOnlyForSettingUp[] = {SYS_sendmsg, SYS_seccomp};

// The host hears of mappings from this size on, so that it can tell the admin when one is over the limit.
constexpr std::uint64_t kLargeMapping = 4 << 20;

struct SocketOption {
  int level;
  int name;
};

// With SO_REUSEPORT, a socket could come to share the server's port.
constexpr SocketOption kSocketOptions[] = {{SOL_SOCKET, SO_KEEPALIVE},
                                           {SOL_SOCKET, SO_RCVTIMEO},
                                           {SOL_SOCKET, SO_SNDTIMEO},
                                           {IPPROTO_TCP, TCP_NODELAY}};

// F_SETOWN and F_SETSIG would signal other processes, F_SETLEASE stall them, and F_SETPIPE_SZ take memory.
// The host counts locks.
constexpr int kFcntlCommands[] = {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD,
                                  F_GETFL, F_SETFL,         F_GETLK, F_GET_SEALS};

constexpr int kMemoryAdvice[] = {MADV_NORMAL,   MADV_RANDOM, MADV_SEQUENTIAL,    MADV_WILLNEED,
                                 MADV_DONTNEED, MADV_FREE,   MADV_HUGEPAGE,      MADV_NOHUGEPAGE,
                                 MADV_DONTDUMP, MADV_DODUMP, MADV_POPULATE_WRITE};

struct Refusal {
  int call;
  int error;
};

// Libraries make these calls as a matter of course and do well without them, so they earn no log line.
constexpr Refusal kQuietRefusals[] = {
    // The C library falls back on older calls, which the host answers.
    {SYS_clone3, ENOSYS},
    {SYS_statx, ENOSYS},
    {SYS_openat2, ENOSYS},
    {SYS_faccessat2, ENOSYS},
    {SYS_sendfile, ENOSYS},
    {SYS_copy_file_range, ENOSYS},
    {SYS_fallocate, EOPNOTSUPP},
    // These would work even on a file that is open only for reading. A copy of a file fails unless the first
    // seems to succeed.
    {SYS_fchmod, 0},
    {SYS_fchown, EPERM},
    // A process that made itself undumpable would hide its memory from the host.
    {SYS_prctl, EINVAL},
#ifdef __i386__
    {SYS_sendfile64, ENOSYS},
    {SYS_fchown32, EPERM},
#endif
};

scmp_arg_cmp equal(unsigned argument, std::uint64_t value) { return {argument, SCMP_CMP_EQ, value, 0}; }

scmp_arg_cmp masked(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

// Keeps the first failure, so that the rules read as a list.
class Filter {
 public:
  explicit Filter(std::uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    check(seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, otherwise));
  }

  void allow(int call, std::initializer_list<scmp_arg_cmp> all_of = {}) { add(SCMP_ACT_ALLOW, call, all_of); }

  void refuse(int call, int error, std::initializer_list<scmp_arg_cmp> all_of = {}) {
    add(SCMP_ACT_ERRNO(error), call, all_of);
  }

  Result<std::vector<sock_filter>> compile() {
    const kj::AutoCloseFd file(memfd_create("policy", MFD_CLOEXEC));
    check(file.get() < 0 ? -errno : seccomp_export_bpf(context_.get(), file));
    std::vector<sock_filter> program(BPF_MAXINSNS);
    const ssize_t size = pread(file, program.data(), program.size() * sizeof(sock_filter), 0);
    if (size < 0) check(-errno);
    if (error_ != 0) return fail("libseccomp cannot build the filter: {}", std::strerror(error_));
    program.resize(size / sizeof(sock_filter));
    return program;
  }

 private:
  void add(std::uint32_t action, int call, std::initializer_list<scmp_arg_cmp> all_of) {
    check(seccomp_rule_add_array(context_.get(), action, call, all_of.size(), all_of.begin()));
  }

  void check(int result) {
    if (error_ == 0) error_ = -result;
  }

  std::unique_ptr<void, void (*)(scmp_filter_ctx)> context_;
  int error_ = 0;
};

#ifdef __i386__
// For each rule on a socket call, libseccomp adds one for socketcall, in which the conditions on the
// arguments are lost. So that call never gets as far as those.
void put_socketcall_rule_first(std::vector<sock_filter>& program) {
  constexpr std::uint32_t kHarmless[] = {SYS_RECV,       SYS_RECVFROM,    SYS_RECVMSG,    SYS_SHUTDOWN,
                                         SYS_GETSOCKOPT, SYS_GETSOCKNAME, SYS_GETPEERNAME};
  constexpr std::uint8_t kCount = std::size(kHarmless);
  constexpr std::uint16_t kLoad = BPF_LD | BPF_W | BPF_ABS, kIfEqual = BPF_JMP | BPF_JEQ | BPF_K;
  std::vector<sock_filter> rule = {
      BPF_STMT(kLoad, offsetof(seccomp_data, arch)), BPF_JUMP(kIfEqual, SCMP_ARCH_X86, 0, kCount + 5),
      BPF_STMT(kLoad, offsetof(seccomp_data, nr)),   BPF_JUMP(kIfEqual, SYS_socketcall, 0, kCount + 3),
      BPF_STMT(kLoad, offsetof(seccomp_data, args)),
  };
  std::uint8_t to_allow = kCount;
  for (const std::uint32_t call : kHarmless) rule.push_back(BPF_JUMP(kIfEqual, call, to_allow--, 0));
  rule.push_back(BPF_STMT(BPF_RET | BPF_K, SCMP_ACT_NOTIFY));
  rule.push_back(BPF_STMT(BPF_RET | BPF_K, SCMP_ACT_ALLOW));
  program.insert(program.begin(), rule.begin(), rule.end());
}
#endif

}  // namespace

Result<std::vector<sock_filter>> compile_policy() {
  Filter filter(SCMP_ACT_NOTIFY);
  for (const int call : kOnlyForSettingUp) filter.allow(call);
  for (const int call : kAllowed) filter.allow(call);
  for (const int command : kFcntlCommands) filter.allow(kFcntlCall, {equal(1, command)});
  for (const int advice : kMemoryAdvice) filter.allow(SYS_madvise, {equal(2, advice)});
  for (const Refusal& refusal : kQuietRefusals) filter.refuse(refusal.call, refusal.error);

  // Other writes are safe too, but the host notes what they change, so that it can undo a step that failed.
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
    filter.allow(SYS_write, {equal(0, output)});
    filter.allow(SYS_writev, {equal(0, output)});
  }
  // A shared mapping is a way to write to a file, or if it has none, to hold memory that no limit counts.
  // The loader's first mapping of a library may be one that kPlaceCall has provided for.
  const scmp_arg_cmp is_small{1, SCMP_CMP_LT, kLargeMapping, 0};
  filter.allow(kMapCall, {is_small, masked(3, MAP_SHARED | MAP_DENYWRITE, 0)});
  filter.allow(kMapCall, {is_small, masked(3, MAP_SHARED | MAP_FIXED, MAP_FIXED)});
  // Without an address, it reaches only the socket's peer.
  filter.allow(SYS_sendto, {equal(0, kChannelDescriptor), equal(4, 0)});
  for (const SocketOption& option : kSocketOptions) {
    filter.allow(SYS_setsockopt, {equal(1, option.level), equal(2, option.name)});
  }
  constexpr std::uint64_t kSocketType = ~std::uint64_t{SOCK_CLOEXEC | SOCK_NONBLOCK};
  filter.allow(SYS_socketpair, {equal(0, AF_UNIX), masked(1, kSocketType, SOCK_STREAM)});
  // Reading its own limits.
  filter.allow(SYS_prlimit64, {equal(0, 0), equal(2, 0)});
  filter.allow(SYS_ioctl, {equal(1, FIONREAD)});
  filter.allow(SYS_ioctl, {equal(1, FIONBIO)});
  filter.refuse(SYS_ioctl, ENOTTY, {equal(1, TCGETS)});  // isatty
#ifdef __i386__
  filter.allow(kFcntlCall, {equal(1, kNarrowGetLock)});
  Result<std::vector<sock_filter>> program = filter.compile();
  if (program) put_socketcall_rule_first(*program);
  return program;
#else
  return filter.compile();
#endif
}

Result<std::vector<sock_filter>> compile_latch() {
  Filter filter(SCMP_ACT_ALLOW);
  for (const int call : kOnlyForSettingUp) filter.refuse(call, EPERM);
  return filter.compile();
}

}  // namespace bulkhead
