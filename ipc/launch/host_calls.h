// System calls that Linux does not have, and that the host's broker answers.
#pragma once

namespace bulkhead {

// A standby makes this one until it succeeds, and is stopped meanwhile. By then it has taken over, with a new
// socket as kChannelDescriptor. The argument points to HeldLocks, and the result is how many of those it must
// take again.
inline constexpr int kStandByCall = 0x4248;

// The argument points to a CoreRequest. It returns once the host has written the core, or at once if none is
// wanted.
inline constexpr int kCoreCall = 0x4249;

// The argument is the path of one of the mod's libraries, and the result a descriptor for the host's copy of
// it, to which that path leads from then on. The copy can be written to until the path is next opened.
inline constexpr int kPrivateCopyCall = 0x424a;

// Between these two, a new build's Init is run, and what it does to files does not count. The second takes
// that back, except in files that have been opened meanwhile and are still open. Its argument points to
// HeldLocks, and its result is how many locks there were at the first, since closing a file may have lost
// them.
inline constexpr int kBeginRehearsalCall = 0x424b;
inline constexpr int kEndRehearsalCall = 0x424c;

// The arguments are the address and length of a mapping. The thread's next mmap of that length that has
// MAP_DENYWRITE, as only the loader's do, maps nothing and returns that address. The result is 1 if this
// takes the place of an earlier offer, which no mmap has taken.
inline constexpr int kPlaceCall = 0x424d;

}  // namespace bulkhead
