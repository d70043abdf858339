#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "gameproc/quakec/cell.h"

namespace bulkhead::quakec {

// All of a program's data. A number that the program supplies is checked here, and traps if it is out of
// range.
//
// A string that is made at run time lasts for as long as any cell holds it.
class Memory {
 public:
  static constexpr Cell kMostEntities = 4096;
  static constexpr std::size_t kLongestText = 16 << 10, kMostTexts = 1 << 16, kMostTextBytes = 16 << 20;

  // `constants` holds strings that end in NUL, and the first is empty. There is one entity, the world.
  Memory(std::vector<Cell> globals, Cell field_cells, std::string constants);

  // Neither ever moves.
  Cell* globals() { return globals_.data(); }
  Cell* entities() { return entities_.get(); }

  Cell field_cells() const { return field_cells_; }
  Cell add_entity();

  Cell* entity(Cell number) {
    if (number >= entity_count_) trap("uses entity {}, which does not exist", number);
    return entities() + std::size_t{number} * field_cells_;
  }
  // Where a field of `width` cells is, as a pointer of QuakeC's.
  Cell address_of(Cell number, Cell field, Cell width) {
    if (std::uint64_t{field} + width > field_cells_) trap("uses field {}, which does not exist", field);
    return static_cast<Cell>(entity(number) - entities()) + field;
  }
  Cell* at(Cell address, Cell width) {
    if (std::uint64_t{address} + width > entity_count_ * field_cells_) trap("writes outside its entities");
    return entities() + address;
  }

  // Good until the next make_text().
  std::string_view text(Cell cell) const;
  // Cut to kLongestText. The empty string is always the null one.
  Cell make_text(std::string text);

  // Where the Interpreter keeps the variables of the functions that wait for a call to return.
  std::vector<Cell> saved_locals;

 private:
  struct Free {
    void operator()(Cell* cells) const { std::free(cells); }
  };

  void collect_texts();

  std::vector<Cell> globals_;
  Cell field_cells_, entity_count_ = 1;
  std::unique_ptr<Cell, Free> entities_;
  std::string constants_;
  std::vector<std::string> texts_;  // Empty where it is free.
  std::vector<Cell> free_texts_;
  std::size_t text_bytes_ = 0, collect_at_ = 0;
};

}  // namespace bulkhead::quakec
