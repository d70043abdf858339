#include "gameproc/checkpoint/standby.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gameproc/checkpoint/pages.h"
#include "gameproc/sandbox/sibling.h"
#include "ipc/launch/stand_by.h"

namespace bulkhead {
namespace {

// Without its lock, SQLite would seem to have gone, and the next program to close the database would delete
// its write-ahead log.
void take_again(const HeldLock& held) {
  struct flock range {};
  range.l_type = F_RDLCK;
  range.l_start = held.start;
  range.l_len = held.length;
  if (held.is_flock != 0) {
    flock(held.fd, LOCK_NB | (held.is_exclusive != 0 ? LOCK_EX : LOCK_SH));
  } else {
    fcntl(held.fd, F_SETLK, &range);
  }
}

}  // namespace

bool leave_standby(std::span<std::byte> shared) {
  auto* const kept = static_cast<std::byte*>(
      mmap(nullptr, shared.size() + kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (kept == MAP_FAILED) return false;
  copy_what_differs(kept, shared.data(), shared.size(), true);

  // Part of the heap may lie in the shared pages, so the copy touches only its stack until they are its own.
  // Before it takes over it leaves a copy in turn, for the next attempt.
  bool woken = false;
  while (make_sibling() == 0) {
    HeldLocks locks;
    long count = -1;
    while (count < 0) count = syscall(kStandByCall, &locks);
    for (long i = 0; i < count; i++) take_again(locks[i]);
    woken = true;
  }
  if (woken) copy_what_differs(shared.data(), kept, shared.size(), false);
  munmap(kept, shared.size() + kPage);
  return woken;
}

}  // namespace bulkhead
