#include "host/supervisor/confine/descriptor_calls.h"

#include <fcntl.h>

#include <cerrno>

#include "host/supervisor/confine/descriptor_state.h"
#include "host/supervisor/confine/listing.h"

namespace bulkhead {

void finish_with_status(Call& call, std::uint64_t address, const struct stat& status) {
  const Bytes encoded = encode_status(status, call.stat_layout());
  call.finish(encoded.empty() ? EOVERFLOW : call.write(address, encoded));
}

void answer_fstat(Call& call, int fd, std::uint64_t address) {
  struct stat status {};
  if (stat(call.descriptor(fd).c_str(), &status) != 0) return call.finish(EBADF);
  if (Listing::is_listing(status)) {
    status.st_mode = S_IFDIR | 0755;
    status.st_nlink = 2;
  }
  finish_with_status(call, address, status);
}

// The host cannot move the caller's position, so it swaps the descriptor for one that stands further on.
void answer_getdents(Call& call) {
  const int fd = call.int_argument(0);
  const auto state = state_of(call, fd);
  if (!state) return call.finish(EBADF);
  const auto listing = Listing::open(call.descriptor(fd));
  if (!listing) return call.finish(ENOTDIR);
  const auto records = listing->read(state->position, static_cast<unsigned>(call.argument(2)),
                                     call.word_size() == WordSize::k32);
  if (!records) return call.finish(EINVAL);
  if (records->empty()) return call.finish(0);
  if (const int error = call.write(call.argument(1), *records)) return call.finish(error);
  const Opened further = listing->handle_at(state->position + std::ssize(*records));
  if (!further) return call.finish(further.error);
  call.finish(call.replace_descriptor(fd, further.fd, (state->flags & O_CLOEXEC) != 0), std::ssize(*records));
}

}  // namespace bulkhead
