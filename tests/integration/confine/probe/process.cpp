#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "probe.h"

namespace bulkhead::probe {
namespace {

std::string descriptors(const Words&) {
  std::string open;
  for (int fd = 0; fd < 1024; ++fd) {
    if (fcntl(fd, F_GETFD) >= 0) open += std::to_string(fd);
  }
  return open;
}

std::string environment(const Words&) {
  std::string all;
  for (char** entry = environ; *entry != nullptr; ++entry) all += *entry;
  return all;
}

// threads PATH...: each thread asks for the size of its own file, over and over.
std::string threads(const Words& w) {
  std::atomic<int> wrong = 0;
  const auto ask = [&](const std::string& path) {
    for (int round = 0; round < 50; ++round) {
      struct stat status {};
      const int fd = open(path.c_str(), O_RDONLY);
      if (fstat(fd, &status) != 0 || status.st_size != std::ssize(path)) ++wrong;
      close(fd);
    }
  };
  std::vector<std::thread> running;
  for (std::size_t i = 1; i < w.size(); ++i) running.emplace_back(ask, w[i]);
  for (std::thread& thread : running) thread.join();
  return std::to_string(wrong) + " wrong";
}

std::string flood(const Words&) {
  const auto ask = [] {
    while (access("mod", F_OK) == 0) continue;
  };
  for (int i = 0; i < 4; ++i) std::thread(ask).detach();
  return "ok";
}

// As the game process does with the edicts: a file from the host goes over memory that is in use.
std::string share(const Words& w) {
  void* block = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  block = mremap(block, 4096, 8192, MREMAP_MAYMOVE);
  if (mmap(block, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, 4, 0) == MAP_FAILED)
    return last_error();
  w[1].copy(static_cast<char*>(block), w[1].size());
  return outcome(msync(block, 4096, MS_ASYNC) | munmap(block, 8192));
}

std::string throw_and_catch(const Words& w) {
  try {
    throw std::runtime_error(w[1]);
  } catch (const std::exception& error) {
    return error.what();
  }
}

std::string try_fork(const Words&) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return outcome(child);
}

std::string datagram_pair(const Words&) {
  int ends[2];
  return outcome(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
}

std::string kernels_answer(long result) {
  errno = static_cast<int>(-result);
  return outcome(result);
}

#ifdef __i386__
// Calls into Linux's 64-bit code segment, in which the bytes are `syscall` and `lret`.
std::string call_as_64_bit(long number) {
  asm volatile("push $0x23; call 1f; jmp 3f; 1: push $0x33; call 2f; .byte 0x0f, 0x05, 0xcb; 2: lret; 3:"
               : "+a"(number)
               :
               : "memory", "ecx");
  return kernels_answer(number);
}

constexpr long kGetpid64 = 39, kX32Bit = 0x40000000;
std::string getpid_as_other_word_size(const Words&) { return call_as_64_bit(kGetpid64); }
std::string getpid_as_x32(const Words&) { return call_as_64_bit(kGetpid64 | kX32Bit); }

std::string multiplexed(const Words& w) {
  const auto call = [](int number, auto... first) {
    return [=](std::vector<long> arguments) { return outcome(syscall(number, first..., arguments.data())); };
  };
  constexpr int kSocketpair = 8, kSendto = 11, kSendmsg = 16, kShmget = 23;
  long room[8]{};
  const auto at = reinterpret_cast<long>(room);
  if (w[1] == "datagram_pair") return call(SYS_socketcall, kSocketpair)({AF_UNIX, SOCK_DGRAM, 0, at});
  if (w[1] == "sendto") return call(SYS_socketcall, kSendto)({3, at, 1, 0, 0, 0});
  if (w[1] == "sendmsg") return call(SYS_socketcall, kSendmsg)({3, at, 0});
  if (w[1] == "shmget") return outcome(syscall(SYS_ipc, kShmget, 0, 4096, 0600));
  return call(SYS_mmap)({0, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0});
}
#else
std::string getpid_as_other_word_size(const Words&) {
  long result = 20;
  asm volatile("int $0x80" : "+a"(result) : : "memory", "r8", "r9", "r10", "r11");
  return kernels_answer(result);
}

std::string getpid_as_x32(const Words&) { return outcome(syscall(SYS_getpid | __X32_SYSCALL_BIT)); }
#endif

// print TEXT COUNT STATUS: and exits
std::string print(const Words& w) {
  for (int i = std::stoi(w[2]); i > 0; --i) std::fputs(w[1].c_str(), stdout);
  std::exit(std::stoi(w[3]));
}

// allocate MIB [TIMES]
std::string allocate(const Words& w) {
  static std::vector<void*> held;
  for (int times = w.size() > 2 ? std::stoi(w[2]) : 1; times > 0; --times) {
    void* block = std::malloc(std::stoul(w[1]) << 20);
    if (block == nullptr) return last_error();
    held.push_back(block);
  }
  return "ok";
}

// hold_threads COUNT: says how many it got.
std::string hold_threads(const Words& w) {
  const auto rest = [](void*) -> void* {
    [[maybe_unused]] const std::string on_the_heap(100, ' ');
    while (true) pause();
  };
  int count = 0;
  for (pthread_t thread{}; count < std::stoi(w[1]) && pthread_create(&thread, nullptr, rest, nullptr) == 0;)
    ++count;
  return std::to_string(count);
}

std::string hold_descriptors(const Words&) {
  while (open("/dev/null", O_RDONLY) >= 0) continue;
  return last_error();
}

std::string raise_limits(const Words&) {
  const rlimit none{RLIM_INFINITY, RLIM_INFINITY};
  return outcome(setrlimit(RLIMIT_AS, &none));
}

std::string map_shared(const Words&) {
  return mmap(nullptr, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == MAP_FAILED ? last_error()
                                                                                         : "ok";
}

std::string peek(const Words& w) {
  char byte = 0;
  const iovec place{&byte, 1};
  return outcome(process_vm_readv(std::stoi(w[1]), &place, 1, &place, 1, 0));
}

std::string spin(const Words&) {
  while (true) sched_yield();
}

}  // namespace

Commands process_commands() {
  return {
      {"descriptors", descriptors},
      {"environment", environment},
      {"threads", threads},
      {"flood", flood},
      {"share", share},
      {"throw", throw_and_catch},
      {"fork", try_fork},
      {"datagram_pair", datagram_pair},
      {"word_size", [](const Words&) { return std::to_string(8 * sizeof(void*)); }},
      {"other_word_size", getpid_as_other_word_size},
#ifdef __i386__
      {"multiplexed", multiplexed},
#endif
      {"print", print},
      {"spin", spin},
      {"x32", getpid_as_x32},
      {"exec", [](const Words& w) { return outcome(execl(w[1].c_str(), "probe", nullptr)); }},
      {"allocate", allocate},
      {"hold_threads", hold_threads},
      {"hold_descriptors", hold_descriptors},
      {"raise_limits", raise_limits},
      {"map_shared", map_shared},
      {"pid", [](const Words&) { return std::to_string(getpid()); }},
      {"trace", [](const Words& w) { return outcome(ptrace(PTRACE_SEIZE, std::stoi(w[1]), 0, 0)); }},
      {"peek", peek},
      {"type", [](const Words&) { return outcome(ioctl(STDOUT_FILENO, TIOCSTI, "x")); }},
      {"unshare", [](const Words&) { return outcome(unshare(CLONE_NEWUSER)); }},
      {"setsid", [](const Words&) { return outcome(setsid()); }},
      {"kill", [](const Words& w) { return outcome(kill(std::stoi(w[1]), SIGKILL)); }},
      {"setown", [](const Words& w) { return outcome(fcntl(STDOUT_FILENO, F_SETOWN, std::stoi(w[1]))); }},
      {"raise", [](const Words& w) { return outcome(raise(std::stoi(w[1]))); }},
      {"abort", [](const Words&) -> std::string { std::abort(); }},
  };
}

}  // namespace bulkhead::probe
