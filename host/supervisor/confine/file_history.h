// Keeps a replay from writing to the mod's files twice.
//
// The host hears of each change before it is made, and notes how to take it back. After a fault the changes
// since the newest standby are undone, and the replay makes them again. That is avoided for the commonest
// kind, since others may be following a log: a step that completes and has only added to the ends of files is
// settled. Its changes stay, and its appends are discarded when it is repeated.
#pragma once

#include <kj/io.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <set>
#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/disk_quota.h"
#include "host/supervisor/confine/step_role.h"

namespace bulkhead {

class FileHistory {
 public:
  using FileId = std::pair<dev_t, ino_t>;

  // Past these, nothing can be undone until the next standby.
  static constexpr std::size_t kMaxBytes = 64 << 20, kMaxFiles = 64;

  explicit FileHistory(DiskQuota& quota) : quota_(quota) {}

  // Nothing is noted unless there is a standby to go back to.
  void begin_step(const StepRole& step, bool has_standby);
  void complete_step();

  // Answers the call, or returns false if it does not write to a descriptor.
  bool answer_write(Call& call);
  // The call is about to map a file that others share.
  void note_mapping(Call& call);

  // For what the host does in the mod's name. `path` is real.
  void before_naming(const std::filesystem::path& path);
  void before_resizing(int fd, off_t size);

  // Whether a replay would have to change files again. A new standby ends that.
  bool unsettled() const { return overflowed_in_ || !only_growth(); }
  void forget_through(StepId step);
  void undo();

  // What is changed between these two is taken back at once, but in the `adopted` files.
  void begin_rehearsal();
  void end_rehearsal(const std::set<FileId>& adopted);

 private:
  using File = std::shared_ptr<kj::AutoCloseFd>;  // It pins the file, and cannot read or write it.

  struct Overwrite {
    StepId step;
    File file;
    off_t size_before, size_after, offset;
    Bytes bytes;
    bool is_growth;
  };

  struct Naming {
    StepId step;
    std::filesystem::path path;
    File file;  // Null if nothing had the name.
    off_t size;
  };

  // What was noted before a rehearsal.
  struct Aside {
    std::vector<Overwrite> overwrites;
    std::vector<Naming> namings;
    std::size_t bytes;
    std::optional<StepId> overflowed_in;
  };

  bool may_undo() const { return has_standby_ || aside_; }
  bool noting() const { return may_undo() && !overflowed_in_ && !repeating_settled(); }
  bool repeating_settled() const { return step_.repeated && step_.id <= settled_ && !aside_; }
  bool only_growth() const;
  File pin(kj::AutoCloseFd path_only, const struct stat& status);
  bool make_room(std::size_t bytes);
  void note_overwrite(const File& file, off_t offset, off_t count, off_t size_after, bool is_growth);
  void note_mapped_files();
  static void undo(const Overwrite& change);
  static void undo(const Naming& change);

  DiskQuota& quota_;
  StepRole step_;
  bool has_standby_ = false;
  StepId settled_{}, mapped_noted_in_{};
  std::optional<StepId> overflowed_in_;
  std::vector<Overwrite> overwrites_;
  std::vector<Naming> namings_;
  std::size_t bytes_ = 0;
  std::map<FileId, std::weak_ptr<kj::AutoCloseFd>> pins_;
  std::vector<File> mapped_;
  std::optional<Aside> aside_;
};

}  // namespace bulkhead
