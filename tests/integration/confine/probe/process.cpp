#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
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

std::string getpid_as_i386(const Words&) {
  long result = 20;
  asm volatile("int $0x80" : "+a"(result) : : "memory", "r8", "r9", "r10", "r11");
  errno = static_cast<int>(-result);
  return outcome(result);
}

// print TEXT COUNT STATUS: and exits
std::string print(const Words& w) {
  for (int i = std::stoi(w[2]); i > 0; --i) std::fputs(w[1].c_str(), stdout);
  std::exit(std::stoi(w[3]));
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
      {"i386", getpid_as_i386},
      {"print", print},
      {"spin", spin},
      {"x32", [](const Words&) { return outcome(syscall(SYS_getpid | __X32_SYSCALL_BIT)); }},
      {"exec", [](const Words& w) { return outcome(execl(w[1].c_str(), "probe", nullptr)); }},
      {"socket", [](const Words&) { return outcome(socket(AF_INET, SOCK_DGRAM, 0)); }},
      {"setsid", [](const Words&) { return outcome(setsid()); }},
      {"kill", [](const Words& w) { return outcome(kill(std::stoi(w[1]), SIGKILL)); }},
      {"setown", [](const Words& w) { return outcome(fcntl(STDOUT_FILENO, F_SETOWN, std::stoi(w[1]))); }},
      {"raise", [](const Words& w) { return outcome(raise(std::stoi(w[1]))); }},
      {"abort", [](const Words&) -> std::string { std::abort(); }},
  };
}

}  // namespace bulkhead::probe
