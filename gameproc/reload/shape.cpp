#include "gameproc/reload/shape.h"

#include <fmt/format.h>

#include <algorithm>

namespace bulkhead {
namespace {

using Way = Shape::Way;

bool has_fields(const Type& type) {
  return type.kind == Type::Kind::kStruct || (type.kind == Type::Kind::kUnion && type.fields.size() == 1);
}

// A value that is stored keeps its name if the enumerators are renumbered.
bool numbers_mean_the_same(const Type& from, const Type& to) {
  if (from.size != to.size || from.is_integer() != to.is_integer()) return false;
  for (std::size_t i = 0; i < from.enumerators.size() && to.kind == Type::Kind::kEnum; i++) {
    const Type::Enumerator& old = from.enumerators[i];
    const auto kept = i < to.enumerators.size() && to.enumerators[i].name == old.name
                          ? to.enumerators.begin() + static_cast<std::ptrdiff_t>(i)
                          : std::ranges::find(to.enumerators, old.name, &Type::Enumerator::name);
    if (kept != to.enumerators.end() && kept->value != old.value) return false;
  }
  return true;
}

// A struct or union without a name is known by any field that it keeps.
bool is_one_field(const Type::Field& old, const Type::Field& next) {
  if (!old.name.empty() || !next.name.empty()) return old.name == next.name;
  return std::ranges::any_of(old.type->fields, [&](const Type::Field& a) {
    return std::ranges::any_of(next.type->fields, [&](const Type::Field& b) { return is_one_field(a, b); });
  });
}

// How many values a deque has to a block is compiled in.
bool is_deque_of_resized(const Type& from, const Type& to) {
  const auto value_size = [](const Type& type) {
    const bool is_it = type.name.starts_with("std::_Deque_iterator<") && !type.fields.empty() &&
                       type.fields[0].type->target != nullptr;
    return is_it ? type.fields[0].type->target->size : 0;
  };
  return value_size(from) != value_size(to);
}

// Adds a field at its place in an outer struct, or if it is a base or has no name, its own fields.
void lift(Type::Field field, std::size_t offset, std::vector<Type::Field>& list) {
  field.offset += offset;
  if (!field.is_transparent || field.type->kind != Type::Kind::kStruct)
    return list.push_back(std::move(field));
  for (const Type::Field& inner : field.type->fields) lift(inner, field.offset, list);
}

void find_unpaired(const Shape& shape, std::size_t old_offset, std::size_t new_offset,
                   std::vector<Type::Field>& removed, std::vector<Type::Field>& added) {
  for (const Type::Field* field : shape.added) lift(*field, new_offset, added);
  for (const Shape::Part& part : shape.parts) {
    if (part.to == nullptr) lift(*part.from, old_offset, removed);
    if (part.to != nullptr && part.from->is_transparent && !part.shape->same)
      find_unpaired(*part.shape, old_offset + part.from->offset, new_offset + part.to->offset, removed,
                    added);
  }
}

// The last field of a struct that is allocated with room for more of its elements.
const Type::Field* open_end(const Type& type) {
  if (type.kind != Type::Kind::kStruct || type.fields.empty()) return nullptr;
  const Type& last = *type.fields.back().type;
  return last.kind == Type::Kind::kArray && last.count <= 1 && last.target->size > 0 ? &type.fields.back()
                                                                                     : nullptr;
}

}  // namespace

Address word_with_nul(Address text, std::size_t size) {
  constexpr std::size_t kUsedBytes = 6;
  Address end = text;
  while (end < text + size && peek<char>(end) != '\0') end++;
  return end % sizeof(Address) < kUsedBytes ? end - end % sizeof(Address) : 0;
}

bool alike(const Type& a, const Type& b) {
  return a.kind == b.kind && a.name == b.name &&
         (a.size == b.size || (!a.name.empty() && open_end(b) != nullptr));
}

std::string path_within(const Type& type, std::size_t offset, const Type* goal) {
  if (offset == 0 && goal != nullptr && alike(type, *goal)) return "";
  if (type.kind == Type::Kind::kArray && !type.is_text() && type.target->size > 0)
    return fmt::format("[{}]{}", offset / type.target->size,
                       path_within(*type.target, offset % type.target->size, goal));
  const Type::Field* field = has_fields(type) ? type.field_at(offset) : nullptr;
  if (field == nullptr) return "";
  return (field->is_transparent ? "" : "." + field->name) +
         path_within(*field->type, offset - field->offset, goal);
}

const Shape* Shape::target() const {
  if (known_target) return *known_target;
  const Type &before = *from.target, &after = *to.target;
  const Shape* found = before.name != after.name || after.size == 0 ? family.by_name(before) : nullptr;
  if (found == nullptr && before.size > 0 && after.size > 0) found = &family.of(before, after);
  return *(known_target = found);
}

Shape::Spot Shape::follow(std::size_t offset, const Type* pointee) const {
  if (offset == 0 && pointee != nullptr && alike(from, *pointee)) return {0, true};
  if (way == Way::kElements && element->from.size > 0) {
    const std::size_t index = offset / element->from.size, within = offset % element->from.size;
    Spot spot = element->follow(within, pointee);
    if (index > to.count || (index == to.count && (within > 0 || index < from.count))) return {};
    if (spot.offset) *spot.offset += index * element->to.size;
    return spot;
  }
  // The last parts are those that have moved out of another, which would not know them.
  for (std::size_t index = parts.size(); index-- > 0;) {
    const Part& part = parts[index];
    // A pointer may be to just after an array.
    if (!part.from->covers(offset) && !(offset == from.size && part.from->type->kind == Type::Kind::kArray &&
                                        offset == part.from->offset + part.from->type->size))
      continue;
    const bool is_the_field = pointee != nullptr && alike(*part.from->type, *pointee);
    Spot spot =
        part.to != nullptr ? part.shape->follow(offset - part.from->offset, pointee) : Spot{{}, is_the_field};
    if (offset == 0 && !spot.holds_pointee) break;
    if (spot.offset) *spot.offset += part.to->offset;
    return spot;
  }
  // Bytes of no known type may be text.
  if (way == Way::kBytes && same && pointee != nullptr && pointee->is_character()) return {offset, true};
  if (offset == 0 || same || (way == Way::kBytes && offset < to.size)) return {offset};
  return offset == from.size ? Spot{to.size} : Spot{};
}

std::string Shape::describe_change() const {
  constexpr std::size_t kMostNamed = 6;
  std::vector<std::string> changes;
  const auto note = [&](char sign, const Type::Field& field) {
    changes.push_back(sign + (field.name.empty() ? "(unnamed)" : field.name));
  };
  for (const Type::Field* field : added) note('+', *field);
  for (const Part& part : parts) {
    if (part.to == nullptr) note('-', *part.from);
    if (part.to != nullptr && part.from->name.empty()) {
      for (const Type::Field* field : part.shape->added) note('+', *field);
    }
  }
  if (changes.size() > kMostNamed) {
    changes.resize(kMostNamed);
    changes.emplace_back("...");
  }
  return changes.empty() ? from.name : fmt::format("{} ({})", from.name, fmt::join(changes, " "));
}

const Shape& Shapes::of(const Type& from, const Type& to) {
  const auto [place, is_new] = shapes_.try_emplace({&from, &to}, Shape{*this, from, to});
  Shape& shape = place->second;
  if (!is_new) return shape;
  if (from.is_number() && to.is_number()) {
    shape.way = Way::kNumber;
    shape.same = numbers_mean_the_same(from, to);
    shape.has_pointers = shape.same && from.is_integer() && from.size == sizeof(Address);
  } else if (is_deque_of_resized(from, to)) {
    shape.way = Way::kNone;
  } else if (from.has_virtual_base || to.has_virtual_base) {
    pair_fields(shape);
    shape.way = shape.same ? Way::kBytes : Way::kNone;
    shape.parts.clear();
    shape.has_pointers = shape.same;
  } else if (has_fields(from) && has_fields(to)) {
    pair_fields(shape);
    if (!shape.same) pair_strays(shape);
  } else if (from.kind == Type::Kind::kPointer && to.kind == Type::Kind::kPointer) {
    shape.way = Way::kPointer;
    shape.same = shape.has_pointers = true;
  } else if (from.kind == Type::Kind::kArray && to.kind == Type::Kind::kArray) {
    shape.way = Way::kElements;
    shape.element = &of(*from.target, *to.target);
    shape.same = shape.element->same && from.count == to.count;
    shape.has_pointers = shape.element->has_pointers ||
                         (shape.element->same && from.target->size == 1 && from.size >= sizeof(Address));
  } else if (from.kind == Type::Kind::kUnion && to.kind == Type::Kind::kUnion) {
    pair_members(shape);
  } else if (from.size == to.size && from.name == to.name &&
             (from.kind == Type::Kind::kOpaque || to.kind == Type::Kind::kOpaque)) {
    shape.way = Way::kBytes;
    shape.same = shape.has_pointers = true;
  }
  return shape;
}

void Shapes::pair_fields(Shape& shape) {
  const std::vector<Type::Field>& fields = shape.to.fields;
  std::vector<bool> paired(fields.size());
  shape.way = Way::kFields;
  shape.same = shape.from.size == shape.to.size && shape.from.fields.size() == fields.size();
  std::size_t next = 0;  // Fields mostly keep their order.
  for (const Type::Field& old : shape.from.fields) {
    const Type::Field* kept = nullptr;
    for (std::size_t tried = 0; tried < fields.size() && kept == nullptr; tried++, next++) {
      next %= fields.size();
      if (paired[next] || !is_one_field(old, fields[next])) continue;
      paired[next] = true;
      kept = &fields[next];
    }
    const Shape* inner = kept != nullptr ? &of(*old.type, *kept->type) : nullptr;
    shape.parts.push_back({&old, kept, inner});
    shape.has_pointers = shape.has_pointers || (inner != nullptr && inner->has_pointers);
    shape.same = shape.same && inner != nullptr && inner->same && old.offset == kept->offset &&
                 old.first_bit == kept->first_bit && old.bits == kept->bits;
  }
  for (std::size_t i = 0; i < fields.size(); i++) {
    if (!paired[i]) shape.added.push_back(&fields[i]);
  }
}

// For fields that have moved into or out of a base class, or a struct without a name. They are the last
// parts.
void Shapes::pair_strays(Shape& shape) {
  std::vector<Type::Field> removed, added;
  find_unpaired(shape, 0, 0, removed, added);
  for (const Type::Field& old : removed) {
    const auto kept =
        std::ranges::find_if(added, [&](const Type::Field& field) { return is_one_field(old, field); });
    if (kept == added.end()) continue;
    std::erase_if(shape.parts, [&](const Shape::Part& part) {
      return part.to == nullptr && part.from->name == old.name && !old.name.empty();
    });
    std::erase_if(shape.added,
                  [&](const Type::Field* field) { return field->name == old.name && !old.name.empty(); });
    const Shape& inner = of(*old.type, *kept->type);
    shape.parts.push_back({&lifted_.emplace_back(old), &lifted_.emplace_back(*kept), &inner});
    shape.has_pointers = shape.has_pointers || inner.has_pointers;
  }
}

// Nothing says which member of a union is in use, so each that is still there must be as it was.
void Shapes::pair_members(Shape& shape) {
  for (const Type::Field& old : shape.from.fields) {
    const auto kept = std::ranges::find_if(
        shape.to.fields, [&](const Type::Field& field) { return is_one_field(old, field); });
    if (kept != shape.to.fields.end() && !of(*old.type, *kept->type).same) return;
  }
  shape.way = Way::kBytes;
  shape.same = shape.from.size == shape.to.size;
  shape.has_pointers = true;
}

const Shape* Shapes::by_name(const Type& from) {
  const Type* to = from.size > 0 ? to_.named(from.name) : nullptr;
  return to != nullptr ? &of(from, *to) : nullptr;
}

const Type& Shapes::repeated(const Type& type, std::size_t count) {
  return count == 1 ? type
                    : made_.emplace_back(Type{Type::Kind::kArray, type.size * count, "", &type, count});
}

const Type& Shapes::stretched(const Type& type, std::size_t count) {
  Type& longer = made_.emplace_back(type);
  Type::Field& last = longer.fields.back();
  last.type = &made_.emplace_back(
      Type{Type::Kind::kArray, last.type->target->size * count, "", last.type->target, count});
  longer.size = std::max(type.size, last.offset + last.type->size);
  return longer;
}

const Type& Shapes::framed(const Type& type, std::size_t lead, std::size_t tail) {
  const Type* before = &made_.emplace_back(Type{Type::Kind::kOpaque, lead});
  const Type* after = &made_.emplace_back(Type{Type::Kind::kOpaque, tail});
  Type& frame = made_.emplace_back(Type{Type::Kind::kStruct, lead + type.size + tail});
  frame.fields = {{"lead", before, 0, 0, 0, true},
                  {"value", &type, lead, 0, 0, true},
                  {"tail", after, lead + type.size, 0, 0, true}};
  return frame;
}

const Shape& Shapes::filling(const Shape& element, std::size_t lead, std::size_t size) {
  const Shape*& known = fillings_[{&element, lead, size}];
  if (known != nullptr) return *known;
  const std::size_t room = size - lead;
  const Type *from = &element.from, *to = &element.to;
  if (const Type::Field* end = open_end(*from);
      end != nullptr && open_end(*to) != nullptr && room > from->size) {
    const std::size_t count = (room - end->offset) / end->type->target->size;
    from = &stretched(*from, count);
    to = &stretched(*to, count);
  } else if (room % from->size == 0) {
    to = &repeated(*to, room / from->size);
    from = &repeated(*from, room / from->size);
  }
  const std::size_t tail = room - from->size;
  return *(known =
               lead + tail == 0 ? &of(*from, *to) : &of(framed(*from, lead, tail), framed(*to, lead, tail)));
}

std::vector<const Shape*> Shapes::changed() {
  std::vector<const Shape*> found;
  for (const Type& type : from_.all()) {
    const Shape* shape = type.name.empty() || from_.named(type.name) != &type ? nullptr : by_name(type);
    if (shape != nullptr && !shape->same) found.push_back(shape);
  }
  return found;
}

}  // namespace bulkhead
