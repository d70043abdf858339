#include "gameproc/checkpoint/standby.h"

#include <sys/mman.h>
#include <unistd.h>

#include "gameproc/checkpoint/locks.h"
#include "gameproc/checkpoint/pages.h"
#include "gameproc/sandbox/sibling.h"
#include "ipc/launch/call_host.h"
#include "shared/base/page.h"

namespace bulkhead {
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
    while (count < 0) count = call_host(kStandByCall, &locks);
    take_locks_again(std::span(locks).first(count));
    woken = true;
  }
  if (woken) copy_what_differs(shared.data(), kept, shared.size(), false);
  munmap(kept, shared.size() + kPage);
  return woken;
}

}  // namespace bulkhead
