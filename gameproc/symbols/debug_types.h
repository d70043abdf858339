#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>

#include "gameproc/symbols/type.h"

namespace bulkhead {

// The types of a library's variables, and all of its structs, from DWARF. A struct that many source files
// share is there once.
class DebugTypes {
 public:
  struct Variable {
    const Type* type;
    std::string function;  // For a static variable of one.
    std::string unit;      // The source file.
  };

  // It is empty for a file without debug information. The file is written to if that is compressed.
  explicit DebugTypes(std::span<std::byte> file);
  DebugTypes(const DebugTypes&) = delete;
  DebugTypes& operator=(const DebugTypes&) = delete;

  bool empty() const { return variables_.empty(); }

  // `offset` is the symbol's value. Null if there is none.
  const Variable* variable_at(std::uint64_t offset) const;
  // Null unless exactly one struct, union or enum has the name.
  const Type* named(std::string_view name) const;
  // The structs that have `first` as their first base or field, at any depth, and are larger.
  std::vector<const Type*> extending(const Type& first) const;
  const std::deque<Type>& all() const { return types_; }

 private:
  class Reader;

  std::deque<Type> types_;
  std::deque<Type> stand_ins_;  // For fields of a class that only another library defines.
  std::unordered_map<std::uint64_t, Variable> variables_;
  std::unordered_multimap<std::string_view, const Type*> by_name_;
  std::unordered_multimap<const Type*, const Type*> by_first_field_;
};

}  // namespace bulkhead
