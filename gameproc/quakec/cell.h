#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>

#include "shared/base/result.h"
#include "shared/math/vec3.h"

namespace bulkhead::quakec {

// QuakeC's one kind of storage. It holds a float, or the number of an entity, a field, a function or a
// string. A vector takes three.
using Cell = std::uint32_t;

// The first globals are for calls.
inline constexpr Cell kReturn = 1, kFirstArgument = 4, kMostArguments = 8, kReservedGlobals = 28;

inline float number_in(Cell cell) { return std::bit_cast<float>(cell); }
inline Cell cell_of(float number) { return std::bit_cast<Cell>(number); }
inline Vec3 vector_in(const Cell* cells) {
  return {number_in(cells[0]), number_in(cells[1]), number_in(cells[2])};
}
inline void store(Cell* cells, const Vec3& vector) {
  for (int axis = 0; axis < 3; axis++) cells[axis] = cell_of(vector[axis]);
}
// Of any type. A float's negative zero is false too.
inline bool is_true(Cell cell) { return (cell & 0x7fffffff) != 0; }

// What a running program has done wrong. It can go no further, so this leaves all of its calls at once, and
// becomes a returned error where the program was entered.
class Trap : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void trap(fmt::format_string<Args...> format, Args&&... args) {
  throw Trap(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace bulkhead::quakec
