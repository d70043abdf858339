// What one level may claim, whatever a server names. Past a limit, assets are placeholders and are not read.
#pragma once

#include <cstddef>

namespace bulkhead::render {

class Budget {
 public:
  constexpr Budget(std::size_t bytes, std::size_t count) : bytes_(bytes), count_(count) {}

  constexpr std::size_t bytes_left() const { return bytes_; }
  bool is_spent() const { return bytes_ == 0 || count_ == 0; }

  // For each name, before it is read. It bounds the time that missing and damaged files can take.
  void count_one() { count_ -= count_ > 0 ? 1 : 0; }
  // What does not fit spends the rest, so that no more files are decoded in vain.
  bool claim(std::size_t bytes) {
    const bool fits = bytes <= bytes_;
    bytes_ = fits ? bytes_ - bytes : 0;
    return fits;
  }

 private:
  std::size_t bytes_, count_;
};

inline constexpr Budget kTextureBudget{768 << 20, 8192};  // Walls, skins and sprites.
inline constexpr Budget kPictureBudget{128 << 20, 2048};  // Apart, so that the console can still be read.
inline constexpr Budget kModelBudget{128 << 20, 2048};

}  // namespace bulkhead::render
