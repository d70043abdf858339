#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "shared/abi/state.h"

namespace bulkhead {

// Entities by number, from 0 to kMaxEdicts - 1. Unlike a bitset, it can be walked a word at a time.
class EntitySet {
 public:
  bool contains(unsigned number) const { return (words_[number / 64] >> number % 64 & 1) != 0; }
  void insert(unsigned number) { insert_if(true, number); }
  void erase(unsigned number) { words_[number / 64] &= ~(std::uint64_t{1} << number % 64); }
  void insert_if(bool wanted, unsigned number) {
    words_[number / 64] |= std::uint64_t{wanted} << number % 64;
  }

  EntitySet operator|(EntitySet other) const {
    other.insert(*this);
    return other;
  }

  void insert(const EntitySet& other) {
    for (std::size_t i = 0; i < words_.size(); i++) words_[i] |= other.words_[i];
  }
  void keep_only(const EntitySet& other) {
    for (std::size_t i = 0; i < words_.size(); i++) words_[i] &= other.words_[i];
  }
  void remove(const EntitySet& other) {
    for (std::size_t i = 0; i < words_.size(); i++) words_[i] &= ~other.words_[i];
  }

  // By rising number.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (unsigned i = 0; i < words_.size(); i++) {
      for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
        visit(64 * i + std::countr_zero(rest));
    }
  }

 private:
  std::array<std::uint64_t, kMaxEdicts / 64> words_{};
};

}  // namespace bulkhead
