#include "ipc/memory/shared_region.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace bulkhead {
namespace {

kj::AutoCloseFd make_sealed_file() {
  kj::AutoCloseFd fd(memfd_create("bulkhead-edicts", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (fd.get() < 0 || ftruncate(fd, kRegionSize) != 0 ||
      fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make the shared memory");
  }
  return fd;
}

}  // namespace

Mapping::Mapping(int fd, std::size_t offset, std::size_t size, int protection)
    : data_(static_cast<std::byte*>(
          mmap(nullptr, size, protection, MAP_SHARED, fd, static_cast<off_t>(offset)))),
      size_(size) {
  if (data_ == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map the shared memory");
}

Mapping::~Mapping() { munmap(data_, size_); }

SharedRegion::SharedRegion() : fd_(make_sealed_file()), view_(fd_, 0, kRegionSize, PROT_READ) {}

void SharedRegion::clear_progress() const {
  static_assert(offsetof(Board, progress) == 0);
  if (fallocate(fd_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, sizeof(Board::Progress)) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot clear the shared memory");
}

}  // namespace bulkhead
