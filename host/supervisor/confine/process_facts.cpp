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

// The kernel composes all of it at each opening.
std::string status_of(pid_t id) {
  std::string text;
  std::getline(std::ifstream(fmt::format("/proc/{}/status", id)), text, '\0');
  return text;
}

// The first line is the name, in which the kernel escapes any line break.
std::int64_t number_labelled(std::string_view status, std::string_view label) {
  const std::size_t start = status.find(fmt::format("\n{}:", label));
  if (start == status.npos) return 0;
  std::string_view line = status.substr(start, status.find('\n', start + 1) - start);
  if (line.ends_with(" kB")) line.remove_suffix(3);
  return parse_number<std::int64_t>(line.substr(line.find_last_of(" \t") + 1)).value_or(0);
}

std::uint64_t private_memory_told_by(pid_t thread) {
  const std::string status = status_of(thread);
  const std::int64_t tables = number_labelled(status, "VmPTE");
  return tables > 0 ? (tables + number_labelled(status, "RssAnon") + number_labelled(status, "VmSwap")) << 10
                    : 0;
}

}  // namespace

std::int64_t status_number(pid_t id, std::string_view label) { return number_labelled(status_of(id), label); }

std::uint64_t address_space(pid_t id) { return status_number(id, "VmSize") << 10; }

// Once the first thread has ended, only the others tell.
std::uint64_t private_memory(pid_t process) {
  if (const std::uint64_t bytes = private_memory_told_by(process)) return bytes;
  std::error_code error;
  std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", process), error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    const pid_t thread = parse_number<pid_t>(entry->path().filename().native()).value_or(0);
    if (const std::uint64_t bytes = private_memory_told_by(thread)) return bytes;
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
