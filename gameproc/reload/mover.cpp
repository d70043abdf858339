#include "gameproc/reload/mover.h"

#include <sys/stat.h>

#include <algorithm>

#include "gameproc/reload/placing.h"
#include "ipc/launch/descriptors.h"

namespace bulkhead {
namespace {

using Way = Shape::Way;

// Zero is no value of these.
constexpr std::string_view kNeverZero[] = {"std::__cxx11::basic_string<", "std::_Rb_tree<",
                                           "std::__cxx11::_List_base<", "std::_Hashtable<",
                                           "std::_Deque_base<"};

bool needs_constructor(const Type& type) {
  if (type.kind == Type::Kind::kArray) return needs_constructor(*type.target);
  return std::ranges::any_of(kNeverZero,
                             [&](std::string_view name) { return type.name.starts_with(name); }) ||
         std::ranges::any_of(type.fields, [](const Type::Field& field) {
           return field.name.starts_with("_vptr") || needs_constructor(*field.type);
         });
}

void refuse_lost_value(Scene& scene, std::string_view place) {
  scene.refuse("{} holds a value, and its type has changed to one that cannot", place);
}

void refuse_number(Scene& scene, std::string_view place, const Number& value) {
  scene.refuse("{} is {}, which its new type cannot hold", place, value.text());
}

void refuse_lost_element(Scene& scene, Address place, std::size_t count) {
  scene.refuse("{} is in use, and the array now has only {} elements", scene.survey.describe(place), count);
}

// A file, or else two sockets or two pipes.
bool serve_one_purpose(int one, int other) {
  struct stat a {
  }, b{};
  if (one <= kRegionDescriptor || fstat(one, &a) != 0 || fstat(other, &b) != 0) return false;
  return S_ISREG(a.st_mode) ? a.st_dev == b.st_dev && a.st_ino == b.st_ino
                            : (a.st_mode & S_IFMT) == (b.st_mode & S_IFMT);
}

Number number_in(const Type::Field& field, Address value) {
  return {*field.type, value + field.offset, field.first_bit, field.bits};
}

bool has_bits(const Shape::Part& part) { return part.from->bits != 0 || part.to->bits != 0; }

}  // namespace

void Mover::merge_variable(const Region& variable) {
  const Name* successor = variable.names.to;
  // An optimiser makes a constant of a variable that is never written to.
  if (successor == nullptr || !successor->is_variable()) {
    if (variable.names.is_ambiguous && is_state(nullptr, variable.start, variable.start, variable.size))
      scene_.refuse("the variable {} could be one of several in the new build", variable.names.from->text());
    return;
  }
  kept_any_ = false;
  if (variable.names.from->is_flag() || successor->is_flag()) {
    merge_flag(*variable.names.from, *successor);
  } else if (variable.shape != nullptr) {
    pointers_.study_rows(variable);
    merge(*variable.shape, variable.start, variable.destination);
  } else if (variable.size == variable.new_size) {
    merge_words(variable.start, variable.destination, variable.size);
  } else if (is_state(nullptr, variable.start, variable.start, variable.size)) {
    scene_.refuse("the variable {} had {} bytes and now has {}; build with -g to have it moved",
                  variable.names.from->text(), variable.size, variable.new_size);
  }
  if (!kept_any_) return;
  scene_.moved.variables++;
  pointers_.check_rows(variable);
}

void Mover::merge_flag(const Name& from, const Name& to) {
  if (scene_.unchanged(from.start, from.symbol.size)) return;
  kept_any_ = true;
  const bool are_numbers = from.variable != nullptr && to.variable != nullptr &&
                           from.variable->type->is_number() && to.variable->type->is_number();
  if (!are_numbers) return refuse_lost_value(scene_, from.text());
  // The low bytes of each are the value in the variable's own type.
  const Type &old_type = *from.variable->type, &new_type = *to.variable->type;
  std::int64_t converted = 0;
  const Number live{old_type, from.is_flag() ? reinterpret_cast<Address>(
                                                   &(*from.variable->values)[peek<char>(from.start) & 1])
                                             : from.start};
  const Number next{new_type, to.is_flag() ? reinterpret_cast<Address>(&converted) : to.start};
  if (!next.assign(live)) return refuse_number(scene_, from.text(), live);
  if (!to.is_flag()) return;
  for (const int flag : {0, 1}) {
    if (same_bytes(next.place, reinterpret_cast<Address>(&(*to.variable->values)[flag]), new_type.size))
      return poke<char>(to.start, flag);
  }
  scene_.refuse("{} is {}, and the optimiser has left the new build room for two other values only",
                from.text(), live.text());
}

bool Mover::is_state(const Shape* shape, Address live, Address fresh, std::size_t size) {
  if (!scene_.unchanged(live, size)) return true;
  bool leads_to_state = false;
  const auto look = [&](Address place, auto...) {
    leads_to_state = leads_to_state || scene_.points_to_state(peek(place));
  };
  shape != nullptr ? shape->for_each_pointer(live, fresh, look) : scan_words(live, size, look);
  // Where both builds' Init have opened one file, the match goes on with the first.
  return leads_to_state || (size == sizeof(int) && scene_.descriptor_places.contains(fresh) &&
                            !scene_.handover.new_descriptors.contains(peek<int>(live)) &&
                            serve_one_purpose(peek<int>(live), peek<int>(fresh)));
}

void Mover::merge(const Shape& shape, Address live, Address fresh) {
  if (shape.same && same_bytes(live, fresh, shape.from.size)) return;
  if (!is_indivisible(shape))
    return shape.way == Way::kFields ? merge_fields(shape, live, fresh) : merge_elements(shape, live, fresh);
  if (scene_.renewed.contains(live) || !is_state(&shape, live, fresh, shape.from.size)) return;
  kept_any_ = true;
  convert(shape, live, fresh);
}

void Mover::merge_fields(const Shape& shape, Address live, Address fresh) {
  for (const Shape::Part& part : shape.parts) {
    if (part.to == nullptr) continue;
    if (!has_bits(part)) {
      merge(*part.shape, live + part.from->offset, fresh + part.to->offset);
    } else if (!scene_.unchanged(live + part.from->offset, number_in(*part.from, live).size())) {
      kept_any_ = true;
      convert_part(part, live, fresh);
    }
  }
}

void Mover::merge_elements(const Shape& shape, Address live, Address fresh) {
  constexpr std::size_t kRun = 256;  // Long arrays are mostly alike.
  const Shape& element = *shape.element;
  const std::size_t count = std::min(shape.from.count, shape.to.count), step = element.from.size;
  // What Init works out for another length, such as the links of a pool, does not go with the match's
  // elements.
  if (shape.from.count != shape.to.count && !scene_.unchanged(live, shape.from.size) &&
      scene_.starts_as_zeros(live, shape.from.size)) {
    kept_any_ = true;
    return convert_elements(shape, live, fresh);
  }
  for (std::size_t first = 0; first < count; first += kRun) {
    const std::size_t end = std::min(first + kRun, count);
    if (element.same && same_bytes(live + first * step, fresh + first * step, (end - first) * step)) continue;
    for (std::size_t i = first; i < end; i++) merge(element, live + i * step, fresh + i * element.to.size);
  }
  const Address cut = live + count * step;
  if (const std::size_t lost = shape.from.size - count * step;
      !all_zero(cut, lost) && !scene_.unchanged(cut, lost))
    refuse_lost_element(scene_, cut, count);
}

// An aligned pointer is taken whole, and all else four bytes at a time.
void Mover::merge_words(Address live, Address fresh, std::size_t size) {
  for (std::size_t at = 0, length = 0; at < size; at += length) {
    const bool fits_pointer = (live + at) % sizeof(Address) == 0 && size - at >= sizeof(Address);
    const bool is_pointer =
        fits_pointer && (looks_like_pointer(peek(live + at)) || looks_like_pointer(peek(fresh + at)));
    length = is_pointer ? sizeof(Address) : std::min(sizeof(int), size - at);
    if (same_bytes(live + at, fresh + at, length) || !is_state(nullptr, live + at, fresh + at, length))
      continue;
    kept_any_ = true;
    is_pointer ? move_pointer(live + at, fresh + at, nullptr) : copy_bytes(fresh + at, live + at, length);
  }
}

void Mover::move_block(const Region& block) {
  if (block.is_renewed) return;
  if (block.key_offset) check_key(block);
  if (block.shape != nullptr) {
    convert(*block.shape, block.start, block.destination);
  } else {
    copy_bytes(block.destination, block.start, block.size);
  }
  if (!Survey::needs_scan(block) || (block.shape != nullptr && !block.shape->same)) return;
  // Padding, and memory that is not even known to be the mod's, take better evidence. A pointer that has been
  // moved is no longer one into the old build, so it is not moved twice.
  const bool is_doubtful = block.shape != nullptr || (block.referrer == 0 && !block.block->is_mods);
  scan_words(block.destination, block.size, [&](Address place, Address value) {
    if (is_doubtful && !pointers_.is_exact(value)) return;
    const Address moved = pointers_.moved(value, block.start + (place - block.destination), nullptr);
    if (moved != value) poke(place, moved);
  });
}

// Pointers into one array keep their order.
void Mover::check_key(const Region& node) {
  const Address key = peek(node.start + *node.key_offset);
  const Region* target = scene_.survey.region_at(key);
  if (target == nullptr ||
      (target->destination == target->start && (target->shape == nullptr || target->shape->same)))
    return;
  if (!node.is_hashed && target->shape != nullptr && target->shape->way == Way::kElements) return;
  scene_.refuse("a standard {} has the address of {} as a key, and that has moved; use its number as the key",
                node.is_hashed ? "hash table" : "map or set", scene_.survey.describe(key));
}

void Mover::move_pointers_in(Address start, std::size_t size) {
  scan_words(start, size, [&](Address place, Address) { move_pointer(place, place, nullptr); });
}

void Mover::move_pointer(Address from, Address to, const Shape* pointer) {
  const Address moved = pointers_.moved(peek(from), from, pointer);
  if (moved != peek(to)) poke(to, moved);
}

void Mover::convert(const Shape& shape, Address from, Address to) {
  if (shape.same || shape.way == Way::kBytes) {
    if (from != to) copy_bytes(to, from, std::min(shape.from.size, shape.to.size));
    return shape.for_each_pointer(from, to, [&](auto... pointer) { move_pointer(pointer...); });
  }
  if (shape.way == Way::kFields) return convert_fields(shape, from, to);
  if (shape.way == Way::kElements) return convert_elements(shape, from, to);
  if (shape.way == Way::kNumber) {
    const bool holds_address = shape.from.is_integer() && shape.to.is_integer() &&
                               shape.from.size == sizeof(Address) && shape.to.size == sizeof(Address) &&
                               looks_like_pointer(peek(from));
    return holds_address ? move_pointer(from, to, nullptr)
                         : convert_number({shape.from, from}, {shape.to, to});
  }
  if (!all_zero(from, shape.from.size)) return refuse_lost_value(scene_, scene_.survey.describe(from));
  clear_bytes(to, shape.to.size);
}

void Mover::convert_fields(const Shape& shape, Address from, Address to) {
  for (const Type::Field* field : shape.added) {
    if (field->name.starts_with("_vptr") || needs_constructor(*field->type)) {
      scene_.refuse("the new field {} of {} cannot start as zero, since it needs its constructor",
                    field->name, shape.from.name);
    }
  }
  for (const Shape::Part& part : shape.parts) {
    if (part.to != nullptr) convert_part(part, from, to);
  }
  // A base class is copied with its padding, in which a field of the derived one may lie.
  for (const Type::Field* field : shape.added) {
    if (field->bits == 0 && !field->is_transparent) clear_bytes(to + field->offset, field->type->size);
  }
}

void Mover::convert_part(const Shape::Part& part, Address from, Address to) {
  if (!has_bits(part)) return convert(*part.shape, from + part.from->offset, to + part.to->offset);
  if (part.shape->way == Way::kNumber)
    return convert_number(number_in(*part.from, from), number_in(*part.to, to));
  scene_.refuse("{} has changed to or from a bit field", scene_.survey.describe(from + part.from->offset));
}

void Mover::convert_elements(const Shape& shape, Address from, Address to) {
  const Shape& element = *shape.element;
  const std::size_t count = std::min(shape.from.count, shape.to.count), kept = count * element.from.size;
  if (element.same) {
    copy_bytes(to, from, kept);
    shape.for_each_pointer(from, to, [&](auto... pointer) { move_pointer(pointer...); });
  } else {
    for (std::size_t i = 0; i < count; i++)
      convert(element, from + i * element.from.size, to + i * element.to.size);
  }
  const bool text_fits = shape.from.is_text() && scene_.text_at(from).size() < count;
  if (!text_fits && !all_zero(from + kept, shape.from.size - kept))
    refuse_lost_element(scene_, from + kept, count);
}

void Mover::convert_number(const Number& from, const Number& to) {
  if (!to.assign(from)) refuse_number(scene_, scene_.survey.describe(from.place), from);
}

}  // namespace bulkhead
