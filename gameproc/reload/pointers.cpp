#include "gameproc/reload/pointers.h"

#include "gameproc/reload/literals.h"
#include "gameproc/reload/tables.h"

namespace bulkhead {
namespace {

using Kind = Region::Kind;

constexpr std::string_view kRowAdvice = "numbers of rows may be stored anywhere, so add rows at the end";

// A long is where a programmer would keep an address, and so counts as anything.
enum class Declared { kAnything, kInt, kInts };

Declared declaration_at(Survey& survey, Address place) {
  const Region* holder = survey.region_at(place);
  if (holder == nullptr || holder->shape == nullptr) return Declared::kAnything;
  const Type* type = &holder->shape->from;
  bool is_element = false;
  for (std::size_t offset = place - holder->start; !type->is_number();) {
    is_element = type->kind == Type::Kind::kArray && type->target->size > 0;
    const Type::Field* field = type->kind == Type::Kind::kStruct ? type->field_at(offset) : nullptr;
    if (!is_element && field == nullptr) return Declared::kAnything;
    type = is_element ? type->target : field->type;
    offset = is_element ? offset % type->size : offset - field->offset;
  }
  if (type->size == 1 || type->name.find("long") != std::string::npos) return Declared::kAnything;
  return is_element ? Declared::kInts : Declared::kInt;
}

bool is_virtual_table(const Region& region) {
  return region.kind == Kind::kConstant && region.names.from->symbol.name.starts_with("_ZTV");
}

// An object points just after the run-time type in one of the tables that its class's symbol holds.
std::optional<std::size_t> follow_virtual_table(Survey& survey, const Region& table, std::size_t offset) {
  constexpr std::size_t kWord = sizeof(Address), kFirst = 2 * kWord;
  if (offset <= kFirst) return offset;
  const Region* type = survey.region_at(peek(table.start + offset - kWord));
  if (type == nullptr) return table.size == table.new_size ? std::optional(offset) : std::nullopt;
  int earlier = 0;
  for (std::size_t at = kWord; at + kWord < offset; at += kWord)
    earlier += peek(table.start + at) == type->start ? 1 : 0;
  for (std::size_t at = kWord; at < table.new_size; at += kWord) {
    if (peek(table.destination + at) == type->destination && earlier-- == 0) return at + kWord;
  }
  return std::nullopt;
}

}  // namespace

Address Pointers::moved(Address value, Address place, const Shape* pointer) {
  if (!looks_like_pointer(value)) return value;
  return accept(value, place, pointer != nullptr ? find(value, pointer) : find_untyped(value, place));
}

Address Pointers::moved_for_system(Address value) { return accept(value, 0, find(value, nullptr)); }

// A number is very seldom the very address at which something starts, but now and then it lies within.
Result<Address> Pointers::find_untyped(Address value, Address place) {
  Result<Address> found = find(value, nullptr);
  if (!kNumbersPassForPointers || (found && *found == value)) return found;
  const Declared declared = declaration_at(scene_.survey, place);
  if (declared == Declared::kInts || (declared == Declared::kInt && !is_exact(value))) return value;
  if (!found || is_exact(value)) return found;
  const Region* region = scene_.survey.region_at(value);
  // A library's handle, and an object's pointer to its virtual table.
  if (region == nullptr ? scene_.library_at(value) == nullptr : is_virtual_table(*region)) return found;
  return fail(
      "into something that moves, unless it is a number, which in a 32-bit mod only a type can tell; declare "
      "it as a pointer or an int, build with -g, and install libdw1:i386");
}

Address Pointers::accept(Address value, Address place, const Result<Address>& found) {
  if (found) {
    scene_.moved.pointers += *found != value ? 1 : 0;
    return *found;
  }
  const Region* holder = scene_.survey.region_at(place);
  const bool is_lost = holder != nullptr && holder->kind == Kind::kBlock && holder->referrer == 0;
  if (!is_lost && !scene_.misfit())
    scene_.refuse("{} points {}", scene_.survey.describe(place), found.error().message);
  return value;
}

bool Pointers::is_exact(Address value) {
  const Region* region = scene_.survey.region_at(value);
  if (region == nullptr) return scene_.library_at(value - 1) != nullptr && peek<char>(value - 1) == '\0';
  const Shape* element = region->shape != nullptr ? region->shape->element : nullptr;
  const bool has_rows = element != nullptr && element->way == Shape::Way::kFields && element->from.size > 0;
  return has_rows ? (value - region->start) % element->from.size == 0 : value == region->start;
}

Result<Address> Pointers::find(Address value, const Shape* pointer) {
  const Region* region = scene_.survey.region_at(value, pointer != nullptr ? pointer->from.target : nullptr);
  if (region == nullptr) {
    for (const auto& library : scene_.libraries) {
      if (value == reinterpret_cast<Address>(library->from.handle()))
        return reinterpret_cast<Address>(library->to.handle());
    }
    Succession* library = scene_.library_at(value);
    return library != nullptr ? find_unnamed(value, pointer, *library) : value;
  }
  const std::size_t offset = value - region->start;
  if (region->kind == Kind::kFunction && offset > 0) {
    // Without a type, it is a return address that was left over on a stack.
    if (pointer == nullptr) return value;
    return fail("into the middle of the function {}", region->names.from->text());
  }
  if (region->destination == 0) {
    return fail("to the {} {}, {}", region->kind == Kind::kFunction ? "function" : "variable",
                region->names.from->text(),
                region->names.is_ambiguous ? "which cannot be told for sure in the new build"
                                           : "which the new build lacks");
  }
  return region->kind == Kind::kFunction ? region->destination : find_within(*region, offset, pointer);
}

Result<Address> Pointers::find_unnamed(Address value, const Shape* pointer, Succession& library) {
  if (const auto known = literals_.find(value); known != literals_.end()) return known->second;
  const std::string_view literals = library.from.literals();
  const bool is_text = pointer != nullptr && pointer->from.target->is_character();
  if (value - reinterpret_cast<Address>(literals.data()) >= literals.size()) {
    if (pointer == nullptr) return value;
    return fail("to something that has no symbol, such as a compound literal; give it a name");
  }
  if (const Shape* pointee = pointer != nullptr ? pointer->target() : nullptr;
      pointee != nullptr && !pointee->same)
    return fail("to a constant of the type {}, which has changed, and it has no symbol", pointee->from.name);
  return literals_[value] = move_literal(value, is_text, literals, library.to.literals());
}

Result<Address> Pointers::find_within(const Region& region, std::size_t offset, const Shape* pointer) {
  const auto name = [&] {
    return scene_.survey.describe(region.start + offset, pointer != nullptr ? pointer->from.target : nullptr);
  };
  const Shape* pointee = pointer != nullptr ? pointer->target() : nullptr;
  const bool pointee_changed = pointee != nullptr && !pointee->same;
  Shape::Spot spot{offset};
  if (is_virtual_table(region)) {
    spot.offset = follow_virtual_table(scene_.survey, region, offset);
  } else if (region.shape != nullptr && (!region.shape->same || pointee_changed)) {
    spot = region.shape->follow(offset, pointer != nullptr ? pointer->from.target : nullptr);
  } else if (region.shape == nullptr && region.kind != Kind::kBlock && region.size != region.new_size) {
    return fail("into {}, whose size has changed; build with -g to have it moved", region.names.from->text());
  }

  if (region.kind != Kind::kBlock || region.is_renewed) {
    if (const auto& row = shifted_row(region)) return fail("to {}, and {}; {}", name(), *row, kRowAdvice);
  }
  if (region.shape != nullptr && region.shape->from.has_virtual_base && !region.shape->same)
    return fail("into a {}, which has changed and has a virtual base", region.shape->from.name);
  if (!spot.offset) return fail("to {}, which the new build lacks", name());
  if (pointee_changed && !spot.holds_pointee)
    return fail("to a {} at {}, which is not declared as one, and that type has changed", pointee->from.name,
                name());
  const bool is_text = pointer != nullptr && pointer->from.target->is_character();
  if (is_text && offset > 0 && region.element != nullptr && !region.shape->same && !spot.holds_pointee)
    return fail(
        "to text at {}, so that block is not the array of {} that it seems, and that type has changed",
        name(), region.element->from.name);
  return region.destination + *spot.offset;
}

const std::optional<std::string>& Pointers::shifted_row(const Region& table) {
  const auto [known, is_new] = shifted_rows_.try_emplace(&table);
  if (is_new) known->second = find_shifted_row(scene_, table);
  return known->second;
}

void Pointers::check_rows(const Region& table) {
  if (const std::optional<std::string>& row = shifted_row(table))
    scene_.refuse("{} holds state of the match, and {}; {}", table.names.from->text(), *row, kRowAdvice);
}

}  // namespace bulkhead
