#include "gameproc/sandbox/sibling.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ipc/launch/stand_by.h"

namespace bulkhead {
namespace {

// Where the C library keeps the first thread's id, or null. A copy gets by with its parent's id there.
pid_t* thread_id_address() {
  static pid_t* const address = [] {
    std::uint64_t found = 0;  // The kernel writes a pointer of its own size.
    return prctl(PR_GET_TID_ADDRESS, &found) == 0 ? reinterpret_cast<pid_t*>(found) : nullptr;
  }();
  return address;
}

}  // namespace

bool can_make_siblings() { return thread_id_address() != nullptr; }

// The address is the fourth argument on x86-64, and the fifth on i386. With these flags the other is not
// read.
long make_sibling() {
  return syscall(SYS_clone, kSiblingFlags, nullptr, nullptr, thread_id_address(), thread_id_address());
}

}  // namespace bulkhead
