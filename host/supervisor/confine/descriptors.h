// The ways in which the broker comes by a descriptor. Failures are errno values, since they go to the mod.
#pragma once

#include <fcntl.h>
#include <kj/io.h>
#include <sys/types.h>

#include <filesystem>

#include "shared/base/bytes.h"

namespace bulkhead {

struct Opened {
  kj::AutoCloseFd fd;
  int error = 0;

  explicit operator bool() const { return error == 0; }

  static Opened failed(int error) { return {nullptr, error}; }
  // From what a system call returned, and errno.
  static Opened from(long result);
};

// Whether an open with these flags could alter the file.
bool changes_content(int flags);

// Never waits for a FIFO, a device or a lease.
Opened open_now(const std::filesystem::path& path, int flags);

// The same, but fails if any part of the path is a link at that moment. A new file gets mode 0644.
Opened open_without_links(const std::filesystem::path& path, int flags);

// Passes on a regular file, and closes anything else. What is in /proc or /sys only looks like one, wherever
// those are mounted.
Opened only_regular(Opened opened);

// A file in memory that nobody can change.
Opened sealed_file(const char* name, ByteView content);
// The same in two steps. The second returns 0 or an errno value.
Opened fixed_size_file(const char* name, ByteView content);
int seal(int fd);
bool is_sealed(int fd);

// Another descriptor for the same file, with its own position.
Opened reopen(int fd, int flags = O_RDONLY);

// A path that leads to the file behind one of the host's descriptors.
std::string path_of(int fd);

// As much as there is. It leaves the position alone.
Bytes read_part(int fd, off_t offset, std::size_t count);

// From one's position to the other's. Returns 0 or an errno value.
int copy_content(int from, int to, off_t size);

}  // namespace bulkhead
