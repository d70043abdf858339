// The system calls of a 32-bit process, put in the terms of x86-64, so that one broker decides for both.
#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "shared/base/bytes.h"

namespace bulkhead {

// How the caller lays out a struct stat.
enum class StatLayout { kNative, kI386, kI386Wide };

struct CallForm {
  static constexpr int kUnknown = -1;

  int number = kUnknown;
  std::array<std::uint64_t, 6> arguments{};
  StatLayout stat_layout = StatLayout::kNative;
  // They were read from the caller's memory, where the kernel might find others. So the call must not
  // proceed.
  bool arguments_may_change = false;
};

// Returns whether all of the bytes could be read from that address of the caller's.
using MemoryReader = std::function<bool(std::uint64_t, std::span<std::uint8_t>)>;

// kUnknown for a call that the broker has no answer to.
CallForm translate_i386(int number, const std::array<std::uint64_t, 6>& registers, const MemoryReader& read);

// Empty if the size does not fit.
Bytes encode_status(const struct stat& status, StatLayout layout);

// A 32-bit C library fails stat() and readdir() for a file whose number is larger.
constexpr std::uint32_t narrow_inode(std::uint64_t inode) {
  const auto folded = static_cast<std::uint32_t>(inode ^ inode >> 32);
  return folded != 0 ? folded : 1;
}

}  // namespace bulkhead
