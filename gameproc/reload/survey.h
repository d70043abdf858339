#pragma once

#include <span>

#include "gameproc/heap/block.h"
#include "gameproc/reload/succession.h"

namespace bulkhead {

// A function, a variable or a block of the old build.
struct Region {
  enum class Kind { kFunction, kConstant, kVariable, kBlock };

  Address start;
  std::size_t size;
  Kind kind;
  const Shape* shape = nullptr;  // Of all of it. Null if its type is not known.
  Address destination = 0;       // 0 if it has none.
  std::size_t new_size = 0;

  // Of all but blocks.
  Succession* succession = nullptr;
  Succession::Pair names{};

  const Block* block = nullptr;
  Address referrer = 0;            // The pointer by which it was found. 0 if none leads to it.
  const Shape* element = nullptr;  // What that pointer is to.
  std::size_t certainty = 0;       // A pointer to a larger type tells more about it.
  bool is_accounted_for = false;   // Whatever it holds, that has not changed.
  const Shape* may_be = nullptr;   // A type that has changed, and is one of several that it could have.
  bool is_renewed = false;         // The new build's counterpart takes its place as it is.
  bool awaits_visit = false;
  // For a node of a standard map or set whose key is a pointer.
  std::optional<std::size_t> key_offset{};
  bool is_hashed = false;
};

// All of the old build's memory by address, and what type each part has. A block gets its type from the
// pointers that lead to it from the variables. Nothing is written to.
class Survey {
 public:
  // Both must outlive it.
  Survey(std::span<const std::unique_ptr<Succession>> libraries, std::span<const Block> blocks);

  std::span<Region> regions() { return regions_; }
  // Null if there is none. `pointee` may be null; it tells the end of an array from the start of its
  // neighbour.
  Region* region_at(Address address, const Type* pointee = nullptr);

  // As a programmer would get there: "g_edicts[12].think". It goes no further in than a `pointee`.
  std::string describe(Address address, const Type* pointee = nullptr) {
    return describe(address, pointee, 0);
  }

  // Calls visit(place, pointer's shape or null) for all that may be a pointer in it. Some come twice.
  template <typename Visit>
  static void for_each_pointer(const Region& region, const Visit& visit) {
    if (region.shape != nullptr)
      region.shape->for_each_pointer(
          region.start, region.start,
          [&](Address place, Address, const Shape* pointer) { visit(place, pointer); });
    if (needs_scan(region))
      scan_words(region.start, region.size, [&](Address place, Address) { visit(place, nullptr); });
  }

  // Whether its type is unknown, or so small that the block may be a multiple of it by chance.
  static bool needs_scan(const Region& region);

 private:
  void add_names(Succession& library);
  void visit_later(Region& region);
  void follow(Address place, const Shape* pointer);
  void claim(Region& region, Address referrer, std::size_t offset, const Shape& pointee);
  void settle(Region& region, Address referrer, std::size_t lead, const Shape& element);
  void claim_by_virtual_table(Region& region);
  std::string describe(Address address, const Type* pointee, int depth);

  std::vector<Region> regions_;
  std::deque<Region*> unvisited_;
};

}  // namespace bulkhead
