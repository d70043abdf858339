#include "gameproc/checkpoint/locks.h"

#include <fcntl.h>
#include <sys/file.h>

namespace bulkhead {

void take_locks_again(std::span<const HeldLock> locks) {
  for (const HeldLock& held : locks) {
    struct flock range {};
    range.l_type = held.is_exclusive != 0 ? F_WRLCK : F_RDLCK;
    range.l_start = held.start;
    range.l_len = held.length;
    if (held.is_flock != 0) {
      flock(held.fd, LOCK_NB | (held.is_exclusive != 0 ? LOCK_EX : LOCK_SH));
    } else {
      fcntl(held.fd, F_SETLK, &range);
    }
  }
}

}  // namespace bulkhead
