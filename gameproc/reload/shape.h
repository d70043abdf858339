#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>

#include "gameproc/heap/words.h"
#include "gameproc/symbols/debug_types.h"

namespace bulkhead {

class Shapes;

// The aligned word in which a text ends, where the rest of an old pointer may follow it. 0 if it ends where a
// whole pointer has its zeros.
Address word_with_nul(Address text, std::size_t size);

// A type in the old build and its counterpart in the new, and how a value gets from one to the other.
struct Shape {
  enum class Way {
    kNone,  // Only zero does.
    kBytes,
    kNumber,
    kPointer,
    kElements,
    kFields,
  };

  struct Part {
    const Type::Field* from;
    const Type::Field* to;  // Null if it was removed, and then so is the shape.
    const Shape* shape;
  };

  // Where a pointer into a value has to point afterwards.
  struct Spot {
    std::optional<std::size_t> offset;  // None if what it pointed to is gone.
    bool holds_pointee = false;         // There is a value of the pointer's type there.
  };

  Shapes& family;
  const Type& from;
  const Type& to;
  Way way = Way::kNone;
  bool same = false;          // A copy of the bytes will do, once the pointers in them have moved.
  bool has_pointers = false;  // Or bytes and integers that might be some.
  const Shape* element = nullptr;
  std::vector<Part> parts{};
  std::vector<const Type::Field*> added{};
  mutable std::optional<const Shape*> known_target{};

  // Of a pointer. Null if nothing is known of what it points to.
  const Shape* target() const;
  // `pointee` may be null. It tells a struct from its first field.
  Spot follow(std::size_t offset, const Type* pointee) const;
  // "edict_s (+armor -flags)"
  std::string describe_change() const;

  // Calls visit(old place, new place, pointer's shape) for each pointer that both types have, unless it is
  // null. For a word that only looks like one, the shape is null.
  template <typename Visit>
  void for_each_pointer(Address old_value, Address new_value, const Visit& visit) const {
    if (!has_pointers || all_zero(old_value, from.size)) return;
    if (way == Way::kPointer) return visit(old_value, new_value, this);
    if (way == Way::kFields) {
      for (const Part& part : parts) {
        if (part.shape != nullptr && part.shape->has_pointers && part.from->bits == 0)
          part.shape->for_each_pointer(old_value + part.from->offset, new_value + part.to->offset, visit);
      }
    } else if (way == Way::kElements && !element->from.is_number()) {
      for (std::size_t i = 0; i < std::min(from.count, to.count); i++)
        element->for_each_pointer(old_value + i * element->from.size, new_value + i * element->to.size,
                                  visit);
    } else {
      const Address end_of_text = from.is_text() ? word_with_nul(old_value, from.size) : 0;
      scan_words(old_value, std::min(from.size, to.size), [&](Address place, Address) {
        if (place != end_of_text) visit(place, new_value + (place - old_value), nullptr);
      });
    }
  }
};

// The shapes between two builds of a library. Fields are paired by name, and so are the structs that pointers
// lead to.
class Shapes {
 public:
  Shapes(const DebugTypes& from, const DebugTypes& to) : from_(from), to_(to) {}

  const DebugTypes& old_types() const { return from_; }

  const Shape& of(const Type& from, const Type& to);
  // Null if the new build has no single type of that name.
  const Shape* by_name(const Type& from);
  // For a block of `size` bytes in which values of `element` begin after `lead`: as many as fit, or else one,
  // and whatever follows it.
  const Shape& filling(const Shape& element, std::size_t lead, std::size_t size);

  // Of the structs and enums that both builds have.
  std::vector<const Shape*> changed();

 private:
  void pair_fields(Shape& shape);
  void pair_strays(Shape& shape);
  void pair_members(Shape& shape);
  const Type& repeated(const Type& type, std::size_t count);
  const Type& stretched(const Type& type, std::size_t count);
  const Type& framed(const Type& type, std::size_t lead, std::size_t tail);

  const DebugTypes &from_, &to_;
  std::map<std::pair<const Type*, const Type*>, Shape> shapes_;
  std::map<std::tuple<const Shape*, std::size_t, std::size_t>, const Shape*> fillings_;
  std::deque<Type> made_;
  std::deque<Type::Field> lifted_;
};

// Whether two types, perhaps of two libraries, are one to a programmer. The first may have more elements at
// its end.
bool alike(const Type& a, const Type& b);

// The way from a value to the innermost field at that offset, or to a `goal` there: ".client.weapons[3]".
std::string path_within(const Type& type, std::size_t offset, const Type* goal);

}  // namespace bulkhead
