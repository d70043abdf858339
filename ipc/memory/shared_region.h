// The memory that the game process writes and the host reads: one sealed memfd, of which only the pages in
// use cost anything.
//
//   0            the Board
//   kEdictPages  the pages that hold the mod's edict array, which the game process maps in their place
#pragma once

#include <kj/io.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <stdexcept>

#include "ipc/memory/board.h"
#include "ipc/memory/unchecked.h"

namespace bulkhead {

inline constexpr std::size_t kEdictPages = 128 << 10;
inline constexpr std::size_t kMaxEdictSize = 128 << 10;
inline constexpr std::size_t kRegionSize = 2 * kEdictPages + kMaxEdicts * kMaxEdictSize;
static_assert(sizeof(Board) <= kEdictPages);

// Unmaps itself.
class Mapping {
 public:
  // A shared mapping of part of a file. Throws if the system refuses.
  Mapping(int fd, std::size_t offset, std::size_t size, int protection);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::byte* data() const { return data_; }

 private:
  std::byte* data_;
  std::size_t size_;
};

// The host's side. The mod may write at any time, so nothing is ever read in place, and its seals keep the
// mod from shrinking it under a reader.
class SharedRegion {
 public:
  SharedRegion();

  int fd() const { return fd_.get(); }

  // While no game process runs.
  void clear_progress() const;

  template <typename T>
  Unchecked<T> copy(std::size_t offset) const {
    if (offset > kRegionSize - sizeof(T)) throw std::out_of_range("a read beyond the shared region");
    T value;
    std::memcpy(&value, view_.data() + offset, sizeof value);
    std::atomic_signal_fence(std::memory_order_seq_cst);  // Or the compiler may read the original again.
    return Unchecked<T>(value);
  }

  void prefetch(std::size_t offset) const {
    __builtin_prefetch(view_.data() + std::min(offset, kRegionSize));
  }

 private:
  kj::AutoCloseFd fd_;
  Mapping view_;
};

}  // namespace bulkhead
