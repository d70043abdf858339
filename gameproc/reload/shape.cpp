#include "gameproc/reload/shape.h"

#include <fmt/format.h>

#include <algorithm>

namespace bulkhead {
namespace {

using Kind = Type::Kind;
using Way = Shape::Way;

bool covers(const Type::Field& field, std::size_t offset) { return offset - field.offset < field.type->size; }

bool has_fields(const Type& type) {
  return type.kind == Kind::kStruct || (type.kind == Kind::kUnion && type.fields.size() == 1);
}

// A value that is stored keeps its name if the enumerators are renumbered.
bool numbers_mean_the_same(const Type& from, const Type& to) {
  if (from.size != to.size || from.is_integer() != to.is_integer()) return false;
  for (std::size_t i = 0; i < from.enumerators.size() && to.kind == Kind::kEnum; i++) {
    const Type::Enumerator& old = from.enumerators[i];
    const auto kept = i < to.enumerators.size() && to.enumerators[i].name == old.name
                          ? to.enumerators.begin() + static_cast<std::ptrdiff_t>(i)
                          : std::ranges::find(to.enumerators, old.name, &Type::Enumerator::name);
    if (kept != to.enumerators.end() && kept->value != old.value) return false;
  }
  return true;
}

// The last field of a struct that is allocated with room for more of its elements.
const Type::Field* open_end(const Type& type) {
  if (type.kind != Kind::kStruct || type.fields.empty()) return nullptr;
  const Type& last = *type.fields.back().type;
  return last.kind == Kind::kArray && last.count <= 1 && last.target->size > 0 ? &type.fields.back()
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
  if (type.kind == Kind::kArray && !type.is_text() && type.target->size > 0)
    return fmt::format("[{}]{}", offset / type.target->size,
                       path_within(*type.target, offset % type.target->size, goal));
  for (const Type::Field& field : type.fields) {
    if (has_fields(type) && covers(field, offset))
      return (field.is_transparent ? "" : "." + field.name) +
             path_within(*field.type, offset - field.offset, goal);
  }
  return "";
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
  for (const Part& part : parts) {
    // A pointer may be to just after an array.
    if (!covers(part.from, offset) && !(offset == from.size && part.from.type->kind == Kind::kArray &&
                                        offset == part.from.offset + part.from.type->size))
      continue;
    const bool is_the_field = pointee != nullptr && alike(*part.from.type, *pointee);
    Spot spot =
        part.to != nullptr ? part.shape->follow(offset - part.from.offset, pointee) : Spot{{}, is_the_field};
    if (offset == 0 && !spot.holds_pointee) break;
    if (spot.offset) *spot.offset += part.to->offset;
    return spot;
  }
  if (offset == 0 || same || (way == Way::kBytes && offset < to.size)) return {offset};
  return offset == from.size ? Spot{to.size} : Spot{};
}

std::string Shape::describe_change() const {
  constexpr std::size_t kMostNamed = 6;
  std::vector<std::string> changes;
  for (const Type::Field* field : added) changes.push_back("+" + field->name);
  for (const Part& part : parts) {
    if (part.to == nullptr) changes.push_back("-" + part.from.name);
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
  } else if (has_fields(from) && has_fields(to)) {
    pair_fields(shape);
  } else if (from.kind == Kind::kPointer && to.kind == Kind::kPointer) {
    shape.way = Way::kPointer;
    shape.same = shape.has_pointers = true;
  } else if (from.kind == Kind::kArray && to.kind == Kind::kArray) {
    shape.way = Way::kElements;
    shape.element = &of(*from.target, *to.target);
    shape.same = shape.element->same && from.count == to.count;
    shape.has_pointers = shape.element->has_pointers ||
                         (shape.element->same && from.target->size == 1 && from.size >= sizeof(Address));
  } else if (from.kind == Kind::kUnion && to.kind == Kind::kUnion) {
    pair_members(shape);
  } else if (from.size == to.size && from.name == to.name &&
             (from.kind == Kind::kOpaque || to.kind == Kind::kOpaque)) {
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
      if (paired[next] || fields[next].name != old.name) continue;
      paired[next] = true;
      kept = &fields[next];
    }
    const Shape* inner = kept != nullptr ? &of(*old.type, *kept->type) : nullptr;
    shape.parts.push_back({old, kept, inner});
    shape.has_pointers = shape.has_pointers || (inner != nullptr && inner->has_pointers);
    shape.same = shape.same && inner != nullptr && inner->same && old.offset == kept->offset &&
                 old.first_bit == kept->first_bit && old.bits == kept->bits;
  }
  for (std::size_t i = 0; i < fields.size(); i++) {
    if (!paired[i]) shape.added.push_back(&fields[i]);
  }
}

// Nothing says which member of a union is in use, so each that is still there must be as it was.
void Shapes::pair_members(Shape& shape) {
  for (const Type::Field& old : shape.from.fields) {
    const auto kept = std::ranges::find(shape.to.fields, old.name, &Type::Field::name);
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
  return count == 1 ? type : made_.emplace_back(Type{Kind::kArray, type.size * count, "", &type, count});
}

const Type& Shapes::stretched(const Type& type, std::size_t count) {
  Type& longer = made_.emplace_back(type);
  Type::Field& last = longer.fields.back();
  last.type =
      &made_.emplace_back(Type{Kind::kArray, last.type->target->size * count, "", last.type->target, count});
  longer.size = std::max(type.size, last.offset + last.type->size);
  return longer;
}

const Type& Shapes::framed(const Type& type, std::size_t lead, std::size_t tail) {
  const Type* before = &made_.emplace_back(Type{Kind::kOpaque, lead});
  const Type* after = &made_.emplace_back(Type{Kind::kOpaque, tail});
  Type& frame = made_.emplace_back(Type{Kind::kStruct, lead + type.size + tail});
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
