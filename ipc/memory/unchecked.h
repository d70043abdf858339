#pragma once

#include <utility>

namespace bulkhead {

// A private copy of something that the game process wrote. The mod controls every bit of it, so the only way
// to the value is through a function that makes something safe of it.
template <typename T>
class Unchecked {
 public:
  explicit Unchecked(T value) : value_(std::move(value)) {}

  template <typename Check>
  auto check(const Check& check) const {
    return check(value_);
  }

 private:
  T value_;
};

}  // namespace bulkhead
