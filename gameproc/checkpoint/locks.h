#pragma once

#include <span>

#include "ipc/launch/stand_by.h"

namespace bulkhead {

// For those that a fork, or the closing of another descriptor, has lost. Without its lock, SQLite would seem
// to have gone, and the next program to close the database would delete its write-ahead log.
void take_locks_again(std::span<const HeldLock> locks);

}  // namespace bulkhead
