#pragma once

#include "gameproc/reload/numbers.h"
#include "gameproc/reload/pointers.h"

namespace bulkhead {

// Writes the state of the match into the new build's variables, and into the blocks' destinations.
class Mover {
 public:
  Mover(Scene& scene, Pointers& pointers) : scene_(scene), pointers_(pointers) {}

  // Each field keeps the new build's value, unless the match has changed it or it leads to the match's state.
  void merge_variable(const Region& variable);
  void move_block(const Region& block);
  // For memory that stays where it is, and whose type is not known.
  void move_pointers_in(Address start, std::size_t size);

 private:
  void merge_flag(const Name& from, const Name& to);
  void merge(const Shape& shape, Address live, Address fresh);
  void merge_fields(const Shape& shape, Address live, Address fresh);
  void merge_elements(const Shape& shape, Address live, Address fresh);
  void merge_words(Address live, Address fresh, std::size_t size);
  bool is_state(const Shape* shape, Address live, Address fresh, std::size_t size);

  void convert(const Shape& shape, Address from, Address to);
  void convert_fields(const Shape& shape, Address from, Address to);
  void convert_elements(const Shape& shape, Address from, Address to);
  void convert_part(const Shape::Part& part, Address from, Address to);
  void convert_number(const Number& from, const Number& to);
  void check_key(const Region& node);
  void move_pointer(Address from, Address to, const Shape* pointer);

  Scene& scene_;
  Pointers& pointers_;
  bool kept_any_ = false;  // Of the variable being merged.
};

}  // namespace bulkhead
