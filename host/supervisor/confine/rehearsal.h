#pragma once

#include <optional>
#include <set>

#include "host/supervisor/confine/file_history.h"
#include "ipc/launch/stand_by.h"

namespace bulkhead {

// The host's side of a new build's Init, as ipc/launch/host_calls.h describes it.
class Rehearsal {
 public:
  explicit Rehearsal(FileHistory& history) : history_(history) {}

  // For one, in the step that is sent next.
  void allow() { allowed_ = true; }
  // The step is over, however it ended.
  void call_off();

  // Answers the call, or returns false if it is not one of the two, or is out of turn.
  bool answer(Call& call);

 private:
  FileHistory& history_;
  bool allowed_ = false;
  std::optional<std::set<FileHistory::FileId>> open_before_;
  std::vector<HeldLock> locks_;
};

}  // namespace bulkhead
