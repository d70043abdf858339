// The life of a child process: started with nothing of the host's but what is named, and never left behind.
#pragma once

#include <kj/io.h>
#include <sys/types.h>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/core/events/event.h"
#include "shared/base/result.h"

namespace bulkhead {

class Child {
 public:
  // The child gets `descriptors` as 0, 1, 2 and so on, a session of its own, default signal handling, and
  // `environment` with the host's TZ. It dies with the host, however the host dies. An empty `argument` is
  // none.
  static Result<std::unique_ptr<Child>> spawn(const std::filesystem::path& program,
                                              std::span<const int> descriptors,
                                              std::vector<std::string> environment,
                                              std::string argument = {});

  // Kills and reaps.
  ~Child() noexcept;

  pid_t pid() const { return pid_; }
  // The process group of the child and its siblings.
  pid_t group() const { return group_; }

  // From now on the child is `successor`: itself, or a sibling that it made to go on in its place. On
  // failure, errno says why.
  bool follow(pid_t successor);

  // Readable once the child has ended.
  int end_fd() const { return pidfd_; }

  // To the child, and not to its siblings.
  void signal(int number) const;
  void kill_group();

  // Never waits. The child is not reaped, so that its group's id cannot pass to another.
  std::optional<ProcessEnd> end() const;

  // Kills and reaps the child and its siblings.
  void end_group();

 private:
  explicit Child(pid_t pid) : group_(pid), pid_(pid) {}

  bool open_pidfd();
  bool tie_to_host();
  void reap(pid_t which);

  pid_t group_;
  pid_t pid_;
  bool reaped_ = false;
  bool was_traced_ = false;  // It, or one that it followed, when that was to be reaped.
  kj::AutoCloseFd pidfd_;
  std::array<kj::AutoCloseFd, 2> lifeline_;
};

// "was killed by SIGSEGV"
ProcessEnd killed_by(int signal);

}  // namespace bulkhead
