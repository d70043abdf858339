// Which entities are left out of a frame that is too full.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace bulkhead {

// An entity of the frame, in one word that sorts by remoteness and then by number.
class Contender {
 public:
  Contender() = default;
  Contender(float remoteness, unsigned number) {
    const auto bits = std::bit_cast<std::uint32_t>(remoteness);
    const std::uint64_t rank = remoteness < 0 ? ~bits : bits | 1U << 31;
    word_ = rank << 32 | number << 16;
  }

  unsigned number() const { return word_ >> 16 & 0xffff; }

  // The bytes that it takes to show it, less those that it takes to remove it.
  int cost() const { return static_cast<std::int16_t>(word_); }
  void set_cost(int cost) { word_ = (word_ & ~std::uint64_t{0xffff}) | static_cast<std::uint16_t>(cost); }

  bool operator<(const Contender& other) const { return word_ < other.word_; }

 private:
  std::uint64_t word_ = 0;
};

// Both reorder the list, and return the first part of it, which stays.
std::span<Contender> keep_nearest(std::span<Contender> contenders, std::size_t most);
// The most remote go until that many bytes are saved, but for those that would save nothing.
std::span<Contender> save_bytes(std::span<Contender> contenders, std::ptrdiff_t excess);

}  // namespace bulkhead
