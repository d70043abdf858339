// What the kernel says about another process. Each fact is 0 or empty once the process has gone.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace bulkhead {

// The last number on a line of /proc/ID/status, such as "Threads". Of the ids on a line such as "NStgid",
// that is the one by which the process knows itself.
std::int64_t status_number(pid_t id, std::string_view label);

// In bytes: what RLIMIT_AS counts.
std::uint64_t address_space(pid_t id);

// In bytes: the pages that it has written and shares with no file, swapped out or not, and its page tables.
std::uint64_t private_memory(pid_t process);

int open_descriptors(pid_t id);

// The debugger that is attached to it.
pid_t tracer_of(pid_t process);

// Of a process that has ended and has not been reaped: the status that waitpid will give.
std::optional<int> wait_status(pid_t process);

// Of all its threads, past and present.
std::chrono::nanoseconds cpu_time(pid_t process);
// Of the caller alone.
std::chrono::nanoseconds own_cpu_time();

}  // namespace bulkhead
