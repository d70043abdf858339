// The life of a child process: started with nothing of the host's but what is named, and never left behind.
#pragma once

#include <kj/io.h>
#include <sys/types.h>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "host/supervisor/confine/confined_process.h"
#include "shared/base/result.h"

namespace bulkhead {

class Child {
 public:
  // The child gets `descriptors` as 0, 1, 2 and so on, a session of its own, default signal handling, and of
  // the environment only TZ. It dies with the host, however the host dies.
  static Result<std::unique_ptr<Child>> spawn(const std::filesystem::path& program,
                                              std::span<const int> descriptors);

  // Kills and reaps.
  ~Child();

  pid_t pid() const { return pid_; }

  // From now on the child is `successor`: itself, or a sibling that it made to go on in its place. On
  // failure, errno says why.
  bool follow(pid_t successor);

  // Readable once the child has ended.
  int end_fd() const { return pidfd_; }

  void kill();

  // Never waits for the child to end. Gives the end once, and ends its siblings.
  std::optional<ProcessEnd> reap();

 private:
  explicit Child(pid_t pid) : group_(pid), pid_(pid) {}

  bool open_pidfd();
  bool tie_to_host();
  void end_group();

  pid_t group_;  // Holds the child and its siblings.
  pid_t pid_;
  bool reaped_ = false;
  kj::AutoCloseFd pidfd_;
  std::array<kj::AutoCloseFd, 2> lifeline_;
};

}  // namespace bulkhead
