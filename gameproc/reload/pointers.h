#pragma once

#include <unordered_map>

#include "gameproc/reload/scene.h"

namespace bulkhead {

// Tells where a pointer of the old build has to point in the new. Every region must have its destination.
class Pointers {
 public:
  explicit Pointers(Scene& scene) : scene_(scene) {}

  // `place` is where the old build has it. `pointer` is its shape, or null for a word that only looks like a
  // pointer. One that cannot be moved is refused in the scene, unless nothing leads to it any more.
  Address moved(Address value, Address place, const Shape* pointer);

  // For one that the engine, the kernel or the C library holds, which is known to be no number.
  Address moved_for_system(Address value);

  // Whether it is the address of a function, a variable, a block or an element, and not of some place within.
  bool is_exact(Address value);

  // The first must come before the new build's table is written to. The second refuses it if its rows have
  // shifted.
  void study_rows(const Region& table) { shifted_row(table); }
  void check_rows(const Region& table);

 private:
  Address accept(Address value, Address place, const Result<Address>& found);
  Result<Address> find(Address value, const Shape* pointer);
  Result<Address> find_untyped(Address value, Address place);
  Result<Address> find_unnamed(Address value, const Shape* pointer, Succession& library);
  Result<Address> find_within(const Region& region, std::size_t offset, const Shape* pointer);
  const std::optional<std::string>& shifted_row(const Region& table);

  Scene& scene_;
  std::unordered_map<Address, Address> literals_;
  std::unordered_map<const Region*, std::optional<std::string>> shifted_rows_;
};

}  // namespace bulkhead
