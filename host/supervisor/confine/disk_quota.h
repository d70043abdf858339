// The quotas of bytes and of files, over every folder that the mod can write to.
//
// Names are counted as the host makes them. Writes go straight to the kernel, which knows one limit: the size
// that no file may pass (RLIMIT_FSIZE). So the host watches the files that the mod can still write, and moves
// that limit to share out the room that is left. A file is charged its length, holes included, so neither
// filling a hole nor writing through a mapping adds to the charge.
//
// Functions that return an int return 0 or an errno value.
#pragma once

#include <kj/io.h>
#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "host/supervisor/confine/denials.h"
#include "host/supervisor/confine/descriptors.h"
#include "host/supervisor/confine/tally.h"
#include "host/supervisor/confine/terms.h"
#include "host/supervisor/confine/watched_file.h"

namespace bulkhead {

// The size that each of the files being written may reach. `sizes` are theirs, and `room` is what the quota
// has left. If all of them reach it, they have grown by at most `room` + `slack`. The slack is used only as
// far as it takes to give the largest its share of the room, since the others could then catch up with it.
std::uint64_t file_size_limit(std::vector<std::uint64_t> sizes, std::uint64_t room, std::uint64_t slack);

class DiskQuota {
 public:
  // Each costs the host a descriptor.
  static constexpr std::size_t kMaxWatched = 256;

  DiskQuota(const Limits& limits, Denials& denials);

  // What the folder holds is counted when that is first needed.
  void cover(const std::filesystem::path& real_folder);
  // The process to limit, or 0 once it has ended.
  void bind(pid_t pid);
  // For when the files have been changed behind its back.
  void count();

  // Whether there is room for one more name, and this many bytes.
  int admit(std::uint64_t bytes = 0);
  void count_folders(int change) { settled_.names += change; }

  // A file must be watched before the mod can write to it, and before it loses its name: a deleted file keeps
  // its space for as long as it is open or mapped.
  int watch_new(int fd);
  int watch_existing(int fd);
  bool watches(const struct stat& file) const;

  // Readable twice a second while files are watched, which keeps a growing log from using up the slack.
  int timer_fd() const { return timer_; }
  // A process that does not run writes nothing, so the timer rests while it is still.
  void review_if_due(bool process_is_still);
  // Catches up with what the mod has written and closed.
  void review();
  // The part of a review that does not ask what has been closed.
  int limit_file_size();
  // The kernel has refused a write.
  void note_refused_write();
  Tally used();

 private:
  int watch(int fd, bool is_counted);
  void set_timer(bool running);
  void count_again_if_due();
  void release_finished();
  Tally total() const;
  int refuse_bytes();

  std::int64_t max_bytes_;
  std::int64_t max_names_;
  Denials& denials_;
  std::vector<std::filesystem::path> folders_;
  pid_t pid_ = 0;
  std::optional<std::chrono::steady_clock::time_point> counted_at_;
  Tally settled_;  // All but the watched files.
  std::vector<WatchedFile> watched_;
  std::optional<std::uint64_t> size_limit_;
  kj::AutoCloseFd timer_;
  bool timer_runs_ = false;
};

}  // namespace bulkhead
