#include "gameproc/reload/placing.h"

#include <algorithm>

namespace bulkhead {
namespace {

using Kind = Region::Kind;

constexpr std::string_view kContainers[] = {"vector<",        "map<",         "set<",      "list<",
                                            "deque<",         "multimap<",    "multiset<", "unordered_map<",
                                            "unordered_set<", "basic_string<"};

bool is_container(const Type& type) {
  std::string_view name = type.name;
  for (const std::string_view scope : {"std::", "__cxx11::"})
    name.remove_prefix(name.starts_with(scope) ? scope.size() : 0);
  return type.is_from_standard_library() &&
         std::ranges::any_of(kContainers, [&](std::string_view kind) { return name.starts_with(kind); });
}

class Placing {
 public:
  explicit Placing(Scene& scene) : scene_(scene) {}

  void run() {
    // A wrapper holds pointers to the blocks of the library within it, which knows best what they are.
    std::for_each(scene_.libraries.rbegin(), scene_.libraries.rend(),
                  [&](const auto& library) { compare_library(*library); });
    for (Region& region : scene_.survey.regions()) {
      if (region.kind == Kind::kBlock && !region.is_renewed) place(region);
    }
    for (const auto& [region, twin] : twins_) scene_.twins.emplace(twin->start, region->destination);
  }

 private:
  Region* old_block_at(Address value) {
    Region* region = looks_like_pointer(value) ? scene_.survey.region_at(value) : nullptr;
    return region != nullptr && region->kind == Kind::kBlock ? region : nullptr;
  }

  void compare_library(Succession& library) {
    has_types_ = library.has_types();
    for (const Region& region : scene_.survey.regions()) {
      if (region.kind == Kind::kVariable && region.destination != 0 && region.succession == &library)
        compare_variable(region);
    }
    for (; !unvisited_.empty(); unvisited_.pop_front()) compare_block(*unvisited_.front());
  }

  void compare_variable(const Region& region) {
    if (region.shape != nullptr) return compare(*region.shape, region.start, region.destination);
    if (region.size == region.new_size) compare_words(region.start, region.destination, region.size);
  }

  void compare_block(Region& region) {
    const Block& twin = *twins_.at(&region);
    if (region.shape != nullptr && region.shape->to.size <= twin.size) {
      region.shape->for_each_pointer(region.start, twin.start,
                                     [&](Address live, Address fresh, auto) { pair(live, fresh); });
    } else if (region.shape == nullptr && region.size == twin.size) {
      compare_words(region.start, twin.start, region.size);
    }
  }

  void compare_words(Address live, Address fresh, std::size_t size) {
    scan_words(live, size, [&](Address place, Address) { pair(place, fresh + (place - live)); });
  }

  void compare(const Shape& shape, Address live, Address fresh) {
    if (!shape.has_pointers) return;
    if (is_container(shape.from)) {
      try_to_renew(shape, live, fresh);
    } else if (shape.way == Shape::Way::kFields && !is_indivisible(shape)) {
      for (const Shape::Part& part : shape.parts) {
        if (part.to != nullptr && part.from->bits == 0)
          compare(*part.shape, live + part.from->offset, fresh + part.to->offset);
      }
    } else if (shape.way == Shape::Way::kElements && !shape.element->from.is_number()) {
      for (std::size_t i = 0; i < std::min(shape.from.count, shape.to.count); i++)
        compare(*shape.element, live + i * shape.element->from.size, fresh + i * shape.element->to.size);
    } else {
      shape.for_each_pointer(live, fresh,
                             [&](Address old_place, Address new_place, auto) { pair(old_place, new_place); });
    }
  }

  // Two blocks are twins if the same pointer leads to each.
  void pair(Address old_place, Address new_place) {
    const Address live = peek(old_place), fresh = peek(new_place);
    const Block* twin = looks_like_pointer(fresh) ? item_at(scene_.new_blocks, fresh) : nullptr;
    Region* region = twin != nullptr ? old_block_at(live) : nullptr;
    if (region == nullptr || live - region->start != fresh - twin->start ||
        !twins_.emplace(region, twin).second)
      return;
    if (!was_made_by_init(*region)) return;
    unvisited_.push_back(region);
    if (!has_types_ && region->size != twin->size) {
      scene_.refuse("the block at {} had {} bytes and now has {}; build with -g to have it moved",
                    scene_.survey.describe(old_place), region->size, twin->size);
    }
  }

  bool was_made_by_init(const Region& region) const {
    return region.block->is_mods && region.block->serial <= scene_.handover.last_of_first_init;
  }

  // A table in a container takes the new build's rows if the match has changed none. Pointers from outside
  // can follow only into a vector.
  void try_to_renew(const Shape& shape, Address live, Address fresh) {
    if (!scene_.unchanged(live, shape.from.size)) return;
    std::vector<Region*> owned;
    std::map<const Region*, int> inner_pointers;
    const auto take_in = [&](Address, Address value) {
      Region* region = old_block_at(value);
      if (region != nullptr && inner_pointers[region]++ == 0) owned.push_back(region);
    };
    scan_words(live, shape.from.size, take_in);
    for (std::size_t i = 0; i < owned.size(); i++) {  // NOLINT(modernize-loop-convert)
      if (!scene_.handover.from.unchanged(*owned[i]->block)) return;
      scan_words(owned[i]->start, owned[i]->size, take_in);
    }

    const bool is_vector = shape.from.name.starts_with("std::vector<");
    const Block* rows = is_vector && !owned.empty() ? item_at(scene_.new_blocks, peek(fresh)) : nullptr;
    const auto can_follow = [&](const Region* region) {
      return region == owned.front() && rows != nullptr && region->shape != nullptr &&
             region->shape->to.size <= rows->size;
    };
    if (!std::ranges::all_of(owned, [&](const Region* each) {
          return pointers_into(*each) <= inner_pointers[each] || can_follow(each);
        }))
      return;
    scene_.renewed.insert(live);
    for (Region* region : owned) {
      region->is_renewed = true;
      region->destination = can_follow(region) ? rows->start : region->start;
      region->new_size = can_follow(region) ? rows->size : region->size;
    }
  }

  int pointers_into(const Region& target) {
    if (pointers_into_.empty()) {
      for (const Region& region : scene_.survey.regions()) {
        if (region.kind == Kind::kVariable || region.referrer != 0)
          scan_words(region.start, region.size,
                     [&](Address, Address value) { pointers_into_[old_block_at(value)]++; });
      }
    }
    return pointers_into_[&target];
  }

  void place(Region& region) {
    const std::size_t own_size = region.shape != nullptr ? region.shape->to.size : region.size;
    const auto twin = twins_.find(&region);
    const bool grows = twin != twins_.end() && was_made_by_init(region) && twin->second->size > own_size;
    region.new_size = grows ? twin->second->size : own_size;
    region.destination = region.start;
    if (!grows && (region.shape == nullptr || region.shape->same)) return;

    void* const block = scene_.handover.heap.allocate_like(*region.block, region.new_size);
    if (block == nullptr)
      return scene_.refuse("there is no memory for a copy of {}; raise sv_game_memory",
                           scene_.survey.describe(region.start));
    region.destination = reinterpret_cast<Address>(block);
    if (grows)
      copy_bytes(region.destination + own_size, twin->second->start + own_size, region.new_size - own_size);
  }

  Scene& scene_;
  bool has_types_ = true;
  std::map<Region*, const Block*> twins_;
  std::deque<Region*> unvisited_;
  std::map<const Region*, int> pointers_into_;
};

}  // namespace

void place_blocks(Scene& scene) { Placing(scene).run(); }

bool is_indivisible(const Shape& shape) {
  if (shape.way == Shape::Way::kElements) return shape.element->from.size == 1;
  if (shape.way != Shape::Way::kFields) return true;
  const std::string& name = shape.from.name;
  return shape.from.is_from_standard_library() && !name.starts_with("std::array<") &&
         !name.starts_with("std::pair<");
}

}  // namespace bulkhead
