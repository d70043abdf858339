#include "host/supervisor/confine/process_facts.h"

#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

std::int64_t status_number(pid_t id, std::string_view label) {
  std::ifstream status(fmt::format("/proc/{}/status", id));
  const std::string start = fmt::format("{}:", label);
  std::int64_t last = 0;
  for (std::string line; std::getline(status, line);) {
    if (!line.starts_with(start)) continue;
    std::istringstream numbers(line.substr(start.size()));
    for (std::int64_t number = 0; numbers >> number;) last = number;
  }
  return last;
}

std::uint64_t address_space(pid_t id) { return status_number(id, "VmSize") << 10; }

// Once the first thread has ended, only the others tell.
std::uint64_t private_memory(pid_t process) {
  std::error_code error;
  std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", process), error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    const pid_t thread = parse_number<pid_t>(entry->path().filename().native()).value_or(0);
    const std::int64_t tables = status_number(thread, "VmPTE");
    if (tables > 0)
      return (tables + status_number(thread, "RssAnon") + status_number(thread, "VmSwap")) << 10;
  }
  return 0;
}

int open_descriptors(pid_t id) {
  std::error_code error;
  std::filesystem::directory_iterator entry(fmt::format("/proc/{}/fd", id), error);
  int count = 0;
  for (; !error && entry != end(entry); entry.increment(error)) ++count;
  return count;
}

pid_t tracer_of(pid_t process) { return static_cast<pid_t>(status_number(process, "TracerPid")); }

std::optional<int> wait_status(pid_t process) {
  constexpr int kNameField = 2, kStatusField = 52;
  std::string line, field;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));  // The name may hold spaces.
  for (int i = kNameField; i < kStatusField; i++) fields >> field;
  return fields ? parse_number<int>(field) : std::nullopt;
}

std::chrono::nanoseconds cpu_time(pid_t process) {
  clockid_t clock{};
  return clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : std::chrono::nanoseconds();
}

std::chrono::nanoseconds own_cpu_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace bulkhead
