// Where things go in an ELF core file for x86-64 or i386:
//
//   the ELF header, a program header for the notes, and one for each range of memory
//   the notes: one thread's registers, and the auxiliary vector, by which a debugger finds the program
//   from the next page on, the content of the ranges
#pragma once

#include <cstdint>
#include <istream>
#include <span>
#include <vector>

#include "ipc/memory/core_request.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/base/word_size.h"

namespace bulkhead {

struct MemoryRange {
  std::uint64_t address = 0, size = 0;
  bool writable = false, executable = false;
  bool blank = false;  // It was never written, and takes no room in the file.
};

// From /proc/PID/smaps: all that a debugger cannot get from the program's and the libraries' files.
Result<std::vector<MemoryRange>> ranges_to_dump(std::istream& smaps);

// All that comes before the content. That follows in the order of `ranges`, without the blank ones.
Bytes core_head(WordSize word_size, const CoreRequest& request, ByteView auxiliary_vector,
                std::span<const MemoryRange> ranges);

}  // namespace bulkhead
