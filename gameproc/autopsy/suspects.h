#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "shared/abi/edict.h"

namespace bulkhead {

// Guesses which entity a mod was running. That one is handed from function to function, so more registers
// and stack slots point into it than into any other. It allocates nothing.
class Suspects {
 public:
  explicit Suspects(const EdictArray& edicts) : edicts_(edicts) {}

  void add_register(std::uintptr_t value) { add(value, 2); }
  // Of a very deep stack, only the two ends are read.
  void add_stack(std::uintptr_t top, std::uintptr_t base);

  // Fills `likeliest` as far as there are edicts in use, leaving the world out, and returns how far.
  std::size_t rank(std::span<std::uint16_t> likeliest);

 private:
  void add(std::uintptr_t value, int weight);
  void add_slots(std::uintptr_t from, std::uintptr_t to);

  EdictArray edicts_;
  std::array<int, kMostEdicts> scores_{};
};

}  // namespace bulkhead
