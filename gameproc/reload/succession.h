#pragma once

#include <memory>

#include "gameproc/image/image.h"
#include "gameproc/reload/shape.h"

namespace bulkhead {

// Two builds of one library, and which of the new one's functions and variables each of the old one's is.
class Succession {
 public:
  struct Pair {
    const Name* from;
    const Name* to = nullptr;  // Null if there is none.
    bool is_ambiguous =
        false;  // There is none because several could be, or because a lambda's captures differ.
  };

  // The error is for a library whose symbols are stripped. One that has not changed needs none.
  static Result<std::unique_ptr<Succession>> make(Image& from, Image& to);

  Image& from;
  Image& to;
  Shapes shapes;
  std::vector<Pair> pairs;

  bool has_types() const { return !from.types().empty() && !to.types().empty(); }
  // Null unless both have a type.
  const Shape* shape_of(const Pair& pair);

 private:
  Succession(Image& old, Image& next) : from(old), to(next), shapes(old.types(), next.types()) {}

  void pair_segments();
  void pair_names();

  std::vector<const Name*> names_of(Image& image, Image& other);

  std::deque<Name> made_names_;
  std::deque<DebugTypes::Variable> made_variables_;
};

// "game.so", or an inner library's path.
std::string title_of(const Image& image);

}  // namespace bulkhead
