// The calls about an open descriptor that the kernel cannot answer, because the descriptor may be a listing.
#pragma once

#include <sys/stat.h>

#include <cstdint>

#include "host/supervisor/confine/call.h"

namespace bulkhead {

// Finishes a call of the stat family, with `status` put at `address` in the caller's memory.
void finish_with_status(Call& call, std::uint64_t address, const struct stat& status);

void answer_fstat(Call& call, int fd, std::uint64_t address);
void answer_getdents(Call& call);

}  // namespace bulkhead
