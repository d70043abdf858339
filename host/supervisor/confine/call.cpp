#include "host/supervisor/confine/call.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "ipc/launch/call_host.h"

namespace bulkhead {
namespace {

// Returns 0 or an errno value. One of the host's own signals must not interrupt the exchange: a descriptor
// that is half handed over leaves the caller believing that its open returned 0.
int control(int listener, unsigned long request, void* argument) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int error = ioctl(listener, request, argument) < 0 ? errno : 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

// Gives a call of host_calls.h its own number and argument.
void unwrap_host_call(seccomp_data& call) {
  const int number = static_cast<int>(call.args[1]);
  if (static_cast<int>(call.args[0]) != kHostCallDescriptor || !is_host_call(number)) return;
  if (call.nr != seccomp_syscall_resolve_name_arch(call.arch, "ioctl")) return;
  call.nr = number;
  call.args[0] = call.args[2];
  call.args[1] = call.args[3];
}

}  // namespace

std::optional<Call> Call::receive(int listener) {
  seccomp_notif request{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return std::nullopt;
  unwrap_host_call(request.data);
  return Call(listener, request);
}

Call::Call(int listener, const seccomp_notif& request) : listener_(listener), request_(request) {
  std::ranges::copy(request.data.args, form_.arguments.begin());
  if (word_size() == WordSize::k64) form_.number = request.data.nr;
  if (word_size() == WordSize::k32) {
    form_ = translate_i386(request.data.nr, form_.arguments,
                           [&](std::uint64_t address, auto bytes) { return read(address, bytes) == 0; });
  }
}

std::optional<WordSize> Call::word_size() const {
  if (request_.data.arch == SCMP_ARCH_X86) return WordSize::k32;
  const bool is_native =
      request_.data.arch == SCMP_ARCH_X86_64 && (request_.data.nr & __X32_SYSCALL_BIT) == 0;
  return is_native ? std::optional(WordSize::k64) : std::nullopt;
}

// libseccomp numbers the calls behind socketcall from -101 down.
std::string Call::name() const {
  constexpr std::uint32_t kSocketCallCount = 20;
  const auto selector = static_cast<std::uint32_t>(request_.data.args[0]);
  const bool is_multiplexed =
      selector - 1 < kSocketCallCount && word_size() == WordSize::k32 &&
      request_.data.nr == seccomp_syscall_resolve_name_arch(SCMP_ARCH_X86, "socketcall");
  const int named = is_multiplexed ? -100 - static_cast<int>(selector) : request_.data.nr;
  const std::unique_ptr<char, void (*)(void*)> name(
      seccomp_syscall_resolve_num_arch(request_.data.arch, named), std::free);
  return name ? name.get() : fmt::format("system call {}", request_.data.nr);
}

std::filesystem::path Call::proc(std::string_view entry) const {
  return fmt::format("/proc/{}/{}", request_.pid, entry);
}

std::filesystem::path Call::descriptor(int fd) const { return proc(fmt::format("fd/{}", fd)); }

// If the call is still waiting once the file is open, the thread's id had not passed to another process.
int Call::open_memory() {
  if (memory_.get() >= 0) return 0;
  Opened memory = open_now(proc("mem"), O_RDWR);
  if (!memory) return memory.error;
  if (const int error = control(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &request_.id)) return error;
  memory_ = std::move(memory.fd);
  return 0;
}

int Call::read_path(std::uint64_t address, std::string& path) {
  if (const int error = open_memory()) return error;
  std::array<char, PATH_MAX> buffer;
  const ssize_t got = pread(memory_, buffer.data(), buffer.size(), static_cast<off_t>(address));
  if (got <= 0) return EFAULT;
  path.assign(buffer.data(), strnlen(buffer.data(), got));
  if (std::ssize(path) < got) return 0;
  return got == PATH_MAX ? ENAMETOOLONG : EFAULT;
}

int Call::read(std::uint64_t address, std::span<std::uint8_t> bytes) {
  if (const int error = open_memory()) return error;
  return pread(memory_, bytes.data(), bytes.size(), static_cast<off_t>(address)) == std::ssize(bytes)
             ? 0
             : EFAULT;
}

int Call::write(std::uint64_t address, ByteView bytes) {
  if (const int error = open_memory()) return error;
  return pwrite(memory_, bytes.data(), bytes.size(), static_cast<off_t>(address)) == std::ssize(bytes)
             ? 0
             : EFAULT;
}

int Call::add_descriptor(int ours, int theirs, std::uint32_t flags, bool close_on_exec) {
  seccomp_notif_addfd addition{};
  addition.id = request_.id;
  addition.flags = flags;
  addition.srcfd = ours;
  addition.newfd = theirs;
  addition.newfd_flags = close_on_exec ? O_CLOEXEC : 0;
  return control(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &addition);
}

int Call::replace_descriptor(int theirs, int ours, bool close_on_exec) {
  return add_descriptor(ours, theirs, SECCOMP_ADDFD_FLAG_SETFD, close_on_exec);
}

void Call::finish(int error, std::int64_t value) { send({request_.id, error == 0 ? value : 0, -error, 0}); }

void Call::finish(const Opened& file, bool close_on_exec) {
  const int error = file ? add_descriptor(file.fd, 0, SECCOMP_ADDFD_FLAG_SEND, close_on_exec) : file.error;
  ran_out_of_descriptors_ = file && error == EMFILE;
  if (error != 0) finish(error);
}

void Call::proceed() {
  form_.arguments_may_change ? finish(EPERM) : send({request_.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE});
}

// It fails only if the caller no longer waits.
void Call::send(seccomp_notif_resp response) { control(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response); }

}  // namespace bulkhead
