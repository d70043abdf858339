#pragma once

#include <optional>
#include <span>
#include <utility>

#include "gameproc/symbols/elf_file.h"

namespace bulkhead {

// The host's copy of one of the mod's libraries, which stays as it is whatever becomes of the original. It
// takes no descriptor, and until it is read, only a page of the address space.
class PrivateCopy {
 public:
  // The copy is made replaceable and placeable. None if the path is not that of a library of the mod's.
  static std::optional<PrivateCopy> make(const char* path);

  PrivateCopy(PrivateCopy&& other) noexcept
      : start_(std::exchange(other.start_, nullptr)), mapped_(other.mapped_), size_(other.size_) {}
  ~PrivateCopy();

  // Valid until put_away(). Empty if there is no room for them.
  std::span<std::byte> bytes();
  void put_away();

 private:
  PrivateCopy(void* start, std::size_t size) : start_(start), size_(size) {}

  void resize(std::size_t size);

  void* start_;
  std::size_t mapped_ = 1, size_;
};

}  // namespace bulkhead
