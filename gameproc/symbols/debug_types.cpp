#include "gameproc/symbols/debug_types.h"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include "gameproc/symbols/entry.h"

namespace bulkhead {
namespace {

using Kind = Type::Kind;

bool is_aggregate(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

Kind kind_of_number(std::uint64_t encoding, std::size_t size) {
  if (size > sizeof(std::uint64_t) || encoding == DW_ATE_complex_float) return Kind::kOpaque;
  if (encoding == DW_ATE_float) return size >= sizeof(float) ? Kind::kFloat : Kind::kOpaque;
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? Kind::kSigned : Kind::kUnsigned;
}

// DWARF 2 to 4 count a bit field's place from the most significant bit of its storage.
void place_bits(const Entry& member, Type::Field& field) {
  field.bits = member.number(DW_AT_bit_size).value_or(0);
  if (field.bits == 0) return;
  std::uint64_t bit = field.offset * 8 + member.number(DW_AT_data_bit_offset).value_or(0);
  if (const auto from_top = member.number(DW_AT_bit_offset))
    bit += member.number(DW_AT_byte_size).value_or(field.type->size) * 8 - *from_top - field.bits;
  field.offset = bit / 8;
  field.first_bit = bit % 8;
}

// Null if no field or element is just there.
const Type* part_at(const Type& type, std::size_t offset, std::size_t size, std::vector<std::string>& path) {
  if (offset == 0 && size == type.size && type.kind != Kind::kStruct && type.kind != Kind::kArray)
    return &type;
  if (type.kind == Kind::kArray && type.target->size > 0) {
    path.push_back(std::to_string(offset / type.target->size));
    return part_at(*type.target, offset % type.target->size, size, path);
  }
  const Type::Field* field = type.field_at(offset, Type::BitFields::kSkip);
  if (field == nullptr) return nullptr;
  path.push_back(field->name);
  return size == field->type->size && offset == field->offset
             ? field->type
             : part_at(*field->type, offset - field->offset, size, path);
}

bool is_closure(const Entry& entry) {
  bool has_call = false;
  entry.for_each_child(
      [&](const Entry& member) { has_call = has_call || member.name().starts_with("operator()"); });
  return has_call || (entry.tag() == DW_TAG_class_type && entry.name().empty());
}

bool repeats_fields(const Type& larger, const Type& first) {
  return larger.fields.size() > first.fields.size() &&
         std::equal(first.fields.begin(), first.fields.end(), larger.fields.begin(),
                    [](const auto& a, const auto& b) {
                      return a.name == b.name && a.offset == b.offset && a.type->size == b.type->size;
                    });
}

}  // namespace

// Entries do not know their parents, so all units are walked once for what is in which scope, and only then
// are types made.
class DebugTypes::Reader {
 public:
  explicit Reader(DebugTypes& out) : out_(out) {}

  void read(Dwarf* file) {
    Dwarf_CU* unit = nullptr;
    for (Dwarf_Die top; LIBDW(dwarf_get_units)(file, unit, &unit, nullptr, nullptr, &top, nullptr) == 0;) {
      const std::uint64_t language = Entry(top).number(DW_AT_language).value_or(0);
      is_c_ = language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
              language == DW_LANG_C11;
      walk(Entry(top), nullptr, nullptr);
    }
    for (const Entry& definition : definitions_) type_of(definition);
    for (Found& found : variables_) found.type = type_of(found.entry.type());
    for (const auto& [function, closure] : closures_) {
      for (const Type::Field& field : type_of(closure)->fields)
        out_.captures_[function] += fmt::format("{} {} {} ", field.name, field.offset, field.type->size);
    }
    for (Type& type : out_.types_) complete(type);
    for (const Found& found : variables_) add_variable(found);
  }

 private:
  struct Found {
    Entry entry;
    Entry::Piece piece;
    std::string function;
    const Type* type = nullptr;
  };

  void add_variable(const Found& found) {
    const Entry declared = found.entry.reference(DW_AT_abstract_origin).value_or(found.entry);
    Variable variable{
        definition_of(found.type), found.function, std::string(declared.unit()), {}, found.piece.values};
    if (found.piece.size > 0) {
      variable.path.emplace_back(found.entry.name());
      variable.type = part_at(*variable.type, found.piece.offset, found.piece.size, variable.path);
    }
    if (variable.type != nullptr && found.type != &void_)
      out_.variables_[found.piece.address] = std::move(variable);
  }

  void walk(const Entry& parent, const std::string* scope, const Entry* function) {
    parent.for_each_child([&](const Entry& entry) {
      const int tag = entry.tag();
      const bool is_type = is_aggregate(tag) || tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef;
      if (is_type && scope != nullptr) scope_of_[entry.id()] = scope;
      if (tag == DW_TAG_variable) {
        for (const Entry::Piece& piece : entry.pieces())
          variables_.push_back({entry, piece, std::string(function != nullptr ? function->name() : "")});
      } else if (tag == DW_TAG_subprogram) {
        walk(entry, scope, &entry);
      } else if (tag == DW_TAG_lexical_block) {
        walk(entry, scope, function);
      } else if (tag == DW_TAG_typedef) {
        const std::optional<Entry> named = entry.reference(DW_AT_type);
        if (named && is_aggregate(named->tag()) && !named->has(DW_AT_name)) definitions_.push_back(entry);
      } else if (tag == DW_TAG_namespace || (is_aggregate(tag) && !entry.has(DW_AT_declaration))) {
        const std::string_view name = entry.name();
        if (tag != DW_TAG_namespace && !name.empty()) definitions_.push_back(entry);
        if (is_c_) return;
        if (function != nullptr && name.empty() && is_closure(entry))
          closures_.emplace_back(function->name(), entry);
        scopes_.push_back((scope != nullptr ? *scope : "") +
                          std::string(name.empty() ? "(anonymous namespace)" : name) + "::");
        walk(entry, &scopes_.back(), function);
      }
    });
  }

  std::string full_name(const Entry& entry) const {
    const std::string_view name = entry.name();
    if (name.empty() || scope_of_.empty()) return std::string(name);
    const auto scope = scope_of_.find(entry.reference(DW_AT_specification).value_or(entry).id());
    return (scope != scope_of_.end() ? *scope->second : "") + std::string(name);
  }

  Type& add(Type type) { return out_.types_.emplace_back(std::move(type)); }

  const Type* type_of(const std::optional<Entry>& entry, const Entry* alias = nullptr) {
    if (!entry) return &void_;
    if (const auto known = made_.find(entry->id()); known != made_.end()) return known->second;
    return made_[entry->id()] = make(*entry, alias);
  }

  const Type* make(const Entry& entry, const Entry* alias) {
    const int tag = entry.tag();
    if (const auto elsewhere = entry.reference(DW_AT_signature)) return type_of(elsewhere, alias);
    if (is_aggregate(tag) || tag == DW_TAG_enumeration_type) return make_named(entry, alias);
    const std::size_t size = entry.number(DW_AT_byte_size).value_or(0);
    switch (tag) {
      case DW_TAG_typedef:
        // On i386 these are ints, and it would be lost that they are meant for addresses.
        if (entry.name() == "intptr_t") return make_number(Kind::kSigned, sizeof(long), "long int");
        if (entry.name() == "uintptr_t")
          return make_number(Kind::kUnsigned, sizeof(long), "long unsigned int");
        return type_of(entry.type(), &entry);
      case DW_TAG_const_type:
      case DW_TAG_volatile_type:
      case DW_TAG_restrict_type:
      case DW_TAG_atomic_type:
        return type_of(entry.type(), alias);
      case DW_TAG_base_type:
        return make_number(kind_of_number(entry.number(DW_AT_encoding).value_or(0), size), size,
                           entry.name());
      case DW_TAG_pointer_type:
      case DW_TAG_reference_type:
      case DW_TAG_rvalue_reference_type: {
        const Type* target = type_of(entry.type());
        const Type*& pointer = pointers_[target];
        return pointer != nullptr ? pointer : pointer = &add({Kind::kPointer, sizeof(void*), "", target});
      }
      case DW_TAG_ptr_to_member_type:
        return make_member_pointer(entry);
      case DW_TAG_array_type:
        return make_array(entry);
      default:
        return &void_;
    }
  }

  const Type* make_number(Kind kind, std::size_t size, std::string_view name) {
    const Type*& known = shared_[std::string(name)];
    return known != nullptr ? known : known = &add({kind, size, std::string(name)});
  }

  // It holds a field's offset or a virtual function's, and so keeps its meaning as an enum does: by name. For
  // any other function it holds the address.
  const Type* make_member_pointer(const Entry& entry) {
    const std::optional<Entry> member = entry.type(), owner = entry.reference(DW_AT_containing_type);
    const bool to_function = member && member->tag() == DW_TAG_subroutine_type;
    const Type* word = make_number(Kind::kSigned, sizeof(void*), "ptrdiff_t");
    Type& place = add({Kind::kEnum, sizeof(void*), "", word});
    if (owner) {
      owner->for_each_child([&](const Entry& each) {
        const bool is_field = each.tag() == DW_TAG_member && !each.has(DW_AT_declaration);
        const auto found = to_function ? each.slot() : is_field ? each.offset() : std::nullopt;
        if (found)
          place.enumerators.push_back(
              {std::string(each.name()),
               static_cast<std::int64_t>(to_function ? 1 + *found * sizeof(void*) : *found)});
      });
    }
    if (!to_function) return &place;
    Type& pair = add({Kind::kStruct, 2 * sizeof(void*)});
    pair.fields = {{"function", &place, 0}, {"adjustment", word, sizeof(void*)}};
    return &pair;
  }

  const Type* make_array(const Entry& entry) {
    std::vector<std::size_t> counts;
    entry.for_each_child([&](const Entry& range) {
      const auto last = range.number(DW_AT_upper_bound);
      counts.insert(counts.begin(), last ? *last + 1 : range.number(DW_AT_count).value_or(0));
    });
    const Type* type = type_of(entry.type());
    for (const std::size_t count : counts) type = &add({Kind::kArray, type->size * count, "", type, count});
    return type;
  }

  const Type* make_named(const Entry& entry, const Entry* alias) {
    std::string name = full_name(entry);
    if (name.empty() && alias != nullptr) name = full_name(*alias);
    const std::optional<std::uint64_t> size = entry.number(DW_AT_byte_size);
    const std::string key = name + ' ' + (size ? std::to_string(*size) : "") + ' ' +
                            std::to_string(entry.number(DW_AT_decl_line).value_or(0));
    if (const auto known = shared_.find(key); known != shared_.end() && !name.empty()) return known->second;

    // It can be found from here on, since its fields may point back to it.
    Type& type = add({Kind::kOpaque, static_cast<std::size_t>(size.value_or(0)), std::move(name)});
    made_[entry.id()] = shared_[key] = &type;
    if (!size) return &type;
    if (!type.name.empty()) out_.by_name_.emplace(type.name, &type);
    entry.tag() == DW_TAG_enumeration_type ? read_enumerators(entry, type) : read_fields(entry, type);
    return &type;
  }

  void read_enumerators(const Entry& entry, Type& type) {
    const Type* stored_as = type_of(entry.type());
    type.kind = Kind::kEnum;
    type.target = stored_as->is_integer() ? stored_as : &add({Kind::kSigned, type.size});
    entry.for_each_child([&](const Entry& each) {
      if (const auto value = each.number(DW_AT_const_value))
        type.enumerators.push_back({std::string(each.name()), static_cast<std::int64_t>(*value)});
    });
  }

  void read_fields(const Entry& entry, Type& type) {
    // The nodes of the standard containers keep their values in these, which are declared as bytes.
    const bool is_storage = type.name.starts_with("__gnu_cxx::__aligned_");
    type.kind = entry.tag() == DW_TAG_union_type ? Kind::kUnion : Kind::kStruct;
    entry.for_each_child([&](const Entry& member) {
      const int tag = member.tag();
      if (is_storage) {
        if (tag == DW_TAG_template_type_parameter) type.fields = {{"value", type_of(member.type()), 0}};
        return;
      }
      if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || member.has(DW_AT_declaration)) return;
      const std::optional<std::uint64_t> offset = member.offset();

      Type::Field field{std::string(member.name()), type_of(member.type()),
                        static_cast<std::size_t>(offset.value_or(0))};
      if (!offset || (tag == DW_TAG_inheritance && field.type->has_virtual_base))
        type.has_virtual_base = true;
      place_bits(member, field);
      field.is_transparent = field.name.empty();
      if (tag == DW_TAG_inheritance) field.name = field.type->name;

      type.fields.push_back(std::move(field));
    });
    if (type.has_virtual_base) type.kind = Kind::kOpaque;
  }

  // It may share its place with another, though its size is 1.
  static bool is_empty(const Type::Field& field) {
    return field.type->kind == Kind::kStruct && std::ranges::all_of(field.type->fields, is_empty);
  }

  // A source file may know a struct only by name, while another defines it.
  const Type* definition_of(const Type* type) const {
    const Type* defined = type->kind == Kind::kOpaque && type->size == 0 ? out_.named(type->name) : nullptr;
    return defined != nullptr ? defined : type;
  }

  void complete(Type& type) {
    if (type.kind == Kind::kPointer) type.target = definition_of(type.target);
    std::erase_if(type.fields, is_empty);
    if (type.kind == Kind::kStruct && !type.name.empty() && !type.fields.empty() &&
        !type.is_from_standard_library())
      out_.by_first_name_.emplace(type.fields.front().name, &type);
    for (std::size_t i = 0; i < type.fields.size(); i++) {
      Type::Field& field = type.fields[i];
      field.type = definition_of(field.type);
      const bool is_last = i + 1 == type.fields.size() || type.kind == Kind::kUnion;
      const std::size_t end = std::max(field.offset, is_last ? type.size : type.fields[i + 1].offset);
      if (field.type->size == 0 && (field.type->kind == Kind::kOpaque || field.type->count > 0))
        field.type = &out_.stand_ins_.emplace_back(Type{Kind::kOpaque, end - field.offset, field.type->name});
      if (type.kind == Kind::kStruct && field.offset == 0 && field.type->kind == Kind::kStruct)
        out_.by_first_field_.emplace(field.type, &type);
    }
  }

  DebugTypes& out_;
  const Type& void_ = add({});
  bool is_c_ = false;
  std::deque<std::string> scopes_;
  std::unordered_map<const void*, const std::string*> scope_of_;
  std::vector<Entry> definitions_;
  std::vector<Found> variables_;
  std::vector<std::pair<std::string, Entry>> closures_;
  std::unordered_map<const void*, const Type*> made_;
  std::unordered_map<const Type*, const Type*> pointers_;
  std::unordered_map<std::string, const Type*> shared_;
};

DebugTypes::DebugTypes(std::span<std::byte> file) {
  if (libdw() == nullptr) return;
  LIBDW(elf_version)(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(
      LIBDW(elf_memory)(reinterpret_cast<char*>(file.data()), file.size()), LIBDW(elf_end));
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      elf ? LIBDW(dwarf_begin_elf)(elf.get(), DWARF_C_READ, nullptr) : nullptr, LIBDW(dwarf_end));
  if (dwarf) Reader(*this).read(dwarf.get());
}

const DebugTypes::Variable* DebugTypes::variable_at(std::uint64_t offset) const {
  const auto found = variables_.find(offset);
  return found != variables_.end() ? &found->second : nullptr;
}

const Type* DebugTypes::named(std::string_view name) const {
  return by_name_.count(name) == 1 ? by_name_.find(name)->second : nullptr;
}

std::vector<const Type*> DebugTypes::extending(const Type& first) const {
  std::vector<const Type*> found{&first};
  for (std::size_t i = 0; i < found.size(); i++) {
    for (auto [each, end] = by_first_field_.equal_range(found[i]); each != end; ++each)
      found.push_back(each->second);
  }
  if (!first.fields.empty() && !first.fields.front().is_transparent) {
    for (auto [each, end] = by_first_name_.equal_range(first.fields.front().name); each != end; ++each) {
      if (repeats_fields(*each->second, first)) found.push_back(each->second);
    }
  }
  // The container itself begins with such a base too, but it is the nodes that are blocks.
  const bool is_link = first.is_from_standard_library() && first.name.ends_with("_node_base");
  std::erase_if(found, [&](const Type* type) {
    return type->size <= first.size ||
           (is_link && !type->name.substr(0, type->name.find('<')).ends_with("_node"));
  });
  return found;
}

}  // namespace bulkhead
