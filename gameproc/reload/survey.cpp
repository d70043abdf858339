#include "gameproc/reload/survey.h"

#include "gameproc/symbols/debug_file.h"

namespace bulkhead {
namespace {

using Kind = Region::Kind;

constexpr std::size_t kSmallType = 64;
// What new[] or an allocator of the mod's own may put before the values.
constexpr std::size_t kLongestLead = 32;

// Text is compared by what it says.
void note_pointer_key(Region& region, const Type& node) {
  const bool is_hashed = node.name.starts_with("std::__detail::_Hash_node<");
  if (!is_hashed && !node.name.starts_with("std::_Rb_tree_node<")) return;
  const std::size_t offset = (is_hashed ? 1 : 4) * sizeof(Address);
  const Type* type = &node;
  for (std::size_t within = offset; type->kind == Type::Kind::kStruct;) {
    const Type::Field* field = type->field_at(within);
    if (field == nullptr) return;
    within -= field->offset;
    type = field->type;
  }
  if (type->kind != Type::Kind::kPointer || type->target->is_character()) return;
  region.key_offset = offset;
  region.is_hashed = is_hashed;
}

bool holds_at(const Region& region, std::size_t offset, const Type& pointee) {
  return region.shape != nullptr && region.shape->follow(offset, &pointee).holds_pointee;
}

}  // namespace

Survey::Survey(std::span<const std::unique_ptr<Succession>> libraries, std::span<const Block> blocks) {
  for (const auto& library : libraries) add_names(*library);
  for (const Block& block : blocks)
    regions_.push_back({.start = block.start, .size = block.size, .kind = Kind::kBlock, .block = &block});
  std::ranges::stable_sort(regions_, {}, &Region::start);

  // Two names for one address are one region. If they have parted, nothing tells which a pointer meant.
  const auto aliases = std::unique(regions_.begin(), regions_.end(), [](Region& first, Region& other) {
    if (first.start != other.start) return false;
    if (first.destination == 0 && !first.names.is_ambiguous) first = other;
    if (other.destination != 0 && other.destination != first.destination) {
      first.names = {first.names.from, nullptr, true};
      first.destination = 0;
    }
    return true;
  });
  regions_.erase(aliases, regions_.end());

  for (Region& region : regions_) {
    if (region.kind == Kind::kVariable && region.destination != 0) visit_later(region);
  }
  // Breadth first, so that a block is described by the shortest way to it.
  for (; !unvisited_.empty(); unvisited_.pop_front()) {
    Region& region = *unvisited_.front();
    region.awaits_visit = false;
    for_each_pointer(region, [&](Address place, const Shape* pointer) { follow(place, pointer); });
  }
}

void Survey::visit_later(Region& region) {
  if (!std::exchange(region.awaits_visit, true)) unvisited_.push_back(&region);
}

void Survey::add_names(Succession& library) {
  for (const Succession::Pair& pair : library.pairs) {
    const Name& name = *pair.from;

    const Shape* shape = library.shape_of(pair);
    regions_.push_back({name.start, shape != nullptr ? shape->from.size : name.symbol.size,
                        name.is_function()   ? Kind::kFunction
                        : name.is_variable() ? Kind::kVariable
                                             : Kind::kConstant,
                        shape, pair.to != nullptr ? pair.to->start : 0,
                        pair.to != nullptr ? pair.to->symbol.size : 0, &library, pair});
  }
}

bool Survey::needs_scan(const Region& region) {
  return region.shape == nullptr || (region.element != nullptr && region.element->from.size <= kSmallType &&
                                     region.size > region.element->from.size);
}

Region* Survey::region_at(Address address, const Type* pointee) {
  Region* const region = item_at(regions_, address);
  if (region == nullptr) return nullptr;
  const auto ends_array = [&](const Region& each) {
    return pointee != nullptr && each.start + each.size == address && holds_at(each, each.size, *pointee);
  };
  if (region->start == address && region != regions_.data() && ends_array(region[-1]) &&
      !holds_at(*region, 0, *pointee) && region->shape != nullptr)
    return region - 1;
  // A literal may follow a constant directly.
  const bool is_inside = address < region->start + region->size;
  const bool is_state = region->kind == Kind::kBlock || region->kind == Kind::kVariable;
  return is_inside || is_state || (ends_array(*region) && !pointee->is_character()) ? region : nullptr;
}

void Survey::follow(Address place, const Shape* pointer) {
  const Address value = peek(place);
  Region* const region = looks_like_pointer(value) ? item_at(regions_, value) : nullptr;
  if (region == nullptr || region->kind != Kind::kBlock) return;
  if (region->referrer == 0) {
    region->referrer = place;
    visit_later(*region);
    claim_by_virtual_table(*region);
  }
  if (const Shape* pointee = pointer != nullptr ? pointer->target() : nullptr)
    claim(*region, place, value - region->start, *pointee);
}

void Survey::claim_by_virtual_table(Region& region) {
  constexpr std::string_view kPrefix = "vtable for ";
  const Region* table = region.size >= sizeof(Address) ? item_at(regions_, peek(region.start)) : nullptr;
  if (table == nullptr || table->succession == nullptr || !table->names.from->symbol.name.starts_with("_ZTV"))
    return;
  Shapes& shapes = table->succession->shapes;
  const Type* type = shapes.old_types().named(table->names.from->text().substr(kPrefix.size()));
  const Shape* shape = type != nullptr && type->size <= region.size ? shapes.by_name(*type) : nullptr;
  if (shape != nullptr) settle(region, region.referrer, 0, *shape);
}

// A pointer to a struct may be to the first of many, or to the start of a larger struct.
void Survey::claim(Region& region, Address referrer, std::size_t offset, const Shape& pointee) {
  const Type& type = pointee.from;
  if (type.is_number() && (pointee.same || type.size == 1)) {
    region.is_accounted_for = region.is_accounted_for || offset == 0;
    return;
  }
  if (offset > kLongestLead || offset + type.size > region.size) return;
  const bool fills = (region.size - offset) % type.size == 0;
  if (offset > 0) {
    if (fills && region.certainty == 0 && type.kind == Type::Kind::kStruct && type.size > offset)
      settle(region, referrer, offset, pointee);
    return;
  }
  if (type.size < region.certainty) return;

  std::vector<const Shape*> options;
  for (const Type* larger : pointee.family.old_types().extending(type)) {
    const Shape* shape = larger->size == region.size ? pointee.family.by_name(*larger) : nullptr;
    if (shape != nullptr) options.push_back(shape);
  }
  for (const Shape* option : options) note_pointer_key(region, option->from);
  if (options.empty() || (fills && !type.is_from_standard_library())) options.push_back(&pointee);
  if (options.size() == 1) return settle(region, referrer, 0, *options.front());

  const auto changed = std::ranges::find(options, false, &Shape::same);
  region.certainty = type.size + 1;
  region.shape = region.element = nullptr;
  region.is_accounted_for = changed == options.end();
  region.may_be = changed != options.end() ? *changed : nullptr;
  visit_later(region);
}

void Survey::settle(Region& region, Address referrer, std::size_t lead, const Shape& element) {
  region.certainty = lead > 0 ? 1 : element.from.size + 1;
  region.referrer = referrer;
  region.element = &element;
  region.shape = &element.family.filling(element, lead, region.size);
  region.may_be = nullptr;
  visit_later(region);
}

std::string Survey::describe(Address address, const Type* pointee, int depth) {
  constexpr int kDeepest = 4;
  const Region* region = item_at(regions_, address);
  if (region == nullptr) return "the engine or a signal's action";
  const std::size_t offset = address - region->start;
  std::string path = region->shape != nullptr ? path_within(region->shape->from, offset, pointee)
                     : offset > 0             ? fmt::format("+{}", offset)
                                              : "";
  if (region->kind != Kind::kBlock) return region->names.from->text() + path;
  if (path.starts_with('.')) path.replace(0, 1, "->");
  if (region->referrer == 0 || depth >= kDeepest) return "(a block)" + path;
  const std::string way = describe(region->referrer, nullptr, depth + 1);
  return region->shape != nullptr ? way + path : fmt::format("(the block at {}){}", way, path);
}

}  // namespace bulkhead
