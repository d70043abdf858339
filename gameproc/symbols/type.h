#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bulkhead {

// A type of C or C++, without its typedefs and qualifiers.
struct Type {
  enum class Kind { kOpaque, kSigned, kUnsigned, kFloat, kEnum, kPointer, kArray, kStruct, kUnion };

  struct Field {
    std::string name;  // A base class goes by its own.
    const Type* type;
    std::size_t offset;
    unsigned first_bit = 0, bits = 0;  // Of a bit field, from that offset.
    bool is_transparent = false;       // Its fields are written as if they were those of the struct.

    bool covers(std::size_t place) const { return place - offset < type->size; }
  };

  struct Enumerator {
    std::string name;
    std::int64_t value;
  };

  Kind kind = Kind::kOpaque;
  std::size_t size = 0;
  std::string name{};            // With its namespaces. A struct without a tag has that of its typedef.
  const Type* target = nullptr;  // What is pointed to, the element, or what an enum is stored as.
  std::size_t count = 0;         // Of elements.
  std::vector<Field> fields{};
  std::vector<Enumerator> enumerators{};
  bool has_virtual_base = false;  // Then its fields tell only whether it has changed.

  bool is_integer() const { return kind == Kind::kSigned || kind == Kind::kUnsigned || kind == Kind::kEnum; }
  bool is_number() const { return is_integer() || kind == Kind::kFloat; }
  bool is_signed() const { return kind == Kind::kEnum ? target->is_signed() : kind == Kind::kSigned; }
  bool is_character() const { return size == 1 && name == "char"; }
  bool is_text() const { return kind == Kind::kArray && target->is_character(); }
  bool is_from_standard_library() const { return name.starts_with("std::"); }

  enum class BitFields { kCount, kSkip };
  // The first that covers the offset, or null.
  const Field* field_at(std::size_t offset, BitFields bit_fields = BitFields::kCount) const {
    for (const Field& field : fields) {
      if (field.covers(offset) && (field.bits == 0 || bit_fields == BitFields::kCount)) return &field;
    }
    return nullptr;
  }
};

}  // namespace bulkhead
