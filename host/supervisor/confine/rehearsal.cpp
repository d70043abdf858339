#include "host/supervisor/confine/rehearsal.h"

#include <utility>

#include "host/supervisor/confine/descriptor_state.h"
#include "ipc/launch/host_calls.h"

namespace bulkhead {
namespace {

std::set<FileHistory::FileId> files_open_in(const Call& call, std::vector<HeldLock>& locks) {
  std::set<FileHistory::FileId> files;
  for (const auto& [fd, state] : descriptors_of(call)) {
    if (struct stat status{}; stat(call.descriptor(fd).c_str(), &status) == 0)
      files.emplace(status.st_dev, status.st_ino);
    locks.insert(locks.end(), state.locks.begin(), state.locks.end());
  }
  locks.resize(std::min(locks.size(), std::tuple_size_v<HeldLocks>));
  return files;
}

}  // namespace

void Rehearsal::call_off() {
  allowed_ = false;
  if (std::exchange(open_before_, std::nullopt)) history_.end_rehearsal({});
}

bool Rehearsal::answer(Call& call) {
  if (call.number() == kBeginRehearsalCall && std::exchange(allowed_, false)) {
    locks_.clear();
    open_before_ = files_open_in(call, locks_);
    history_.begin_rehearsal();
    call.finish(0);
    return true;
  }
  if (call.number() != kEndRehearsalCall || !open_before_) return false;
  std::vector<HeldLock> ignored;
  std::set<FileHistory::FileId> adopted = files_open_in(call, ignored);
  for (const FileHistory::FileId& file : *open_before_) adopted.erase(file);
  open_before_.reset();
  history_.end_rehearsal(adopted);
  call.finish(tell_locks(call, locks_), std::ssize(locks_));
  return true;
}

}  // namespace bulkhead
