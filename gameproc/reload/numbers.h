#pragma once

#include <string>

#include "gameproc/heap/words.h"
#include "gameproc/symbols/type.h"

namespace bulkhead {

// An integer, an enum, a bit field or a floating-point number in the mod's memory.
struct Number {
  const Type& type;
  Address place;
  unsigned first_bit = 0, bits = 0;  // Of a bit field.

  long double read() const;  // Which holds each of them exactly.
  std::size_t size() const { return bits != 0 ? (first_bit + bits + 7) / 8 : type.size; }
  // With its enumerator's name, if it has one.
  std::string text() const;

  // Gives it the value of `from`, by name between enums. False if the value does not fit.
  [[nodiscard]] bool assign(const Number& from) const;
};

}  // namespace bulkhead
