#include "gameproc/image/private_copy.h"

#include <kj/io.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ipc/launch/call_host.h"

namespace bulkhead {

std::optional<PrivateCopy> PrivateCopy::make(const char* path) {
  const kj::AutoCloseFd file(static_cast<int>(call_host(kPrivateCopyCall, path)));
  const off_t size = lseek(file, 0, SEEK_END);
  if (size < 0) return std::nullopt;
  if (void* draft = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0); draft != MAP_FAILED) {
    ElfFile elf({static_cast<std::byte*>(draft), static_cast<std::size_t>(size)});
    if (elf.check()) {
      elf.make_replaceable();
      elf.make_placeable();
    }
    munmap(draft, size);
  }
  void* const start = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) return std::nullopt;
  return PrivateCopy(start, size);
}

PrivateCopy::~PrivateCopy() {
  if (start_ != nullptr) munmap(start_, mapped_);
}

void PrivateCopy::resize(std::size_t size) {
  void* const moved = size != mapped_ ? mremap(start_, mapped_, size, MREMAP_MAYMOVE) : MAP_FAILED;
  if (moved == MAP_FAILED) return;
  start_ = moved;
  mapped_ = size;
}

std::span<std::byte> PrivateCopy::bytes() {
  resize(size_);
  return {static_cast<std::byte*>(start_), mapped_ == size_ ? size_ : 0};
}

void PrivateCopy::put_away() { resize(1); }

}  // namespace bulkhead
