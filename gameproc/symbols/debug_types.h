#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>

#include <array>
#include <map>
#include <optional>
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
    // For a part that is kept by itself: the variable's name, and then the way to the part. The type is the
    // part's.
    std::vector<std::string> path{};
    // If it is kept as a flag, what it is for 0 and for 1.
    std::optional<std::array<std::int64_t, 2>> values{};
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
  // The larger structs that begin with `first`, as a base or a field at any depth, or with a copy of its
  // fields.
  std::vector<const Type*> extending(const Type& first) const;
  const std::deque<Type>& all() const { return types_; }
  // For each function with lambdas that capture, a text that differs if what they capture does.
  const std::map<std::string, std::string>& captures() const { return captures_; }

 private:
  class Reader;

  std::deque<Type> types_;
  std::deque<Type> stand_ins_;  // For fields of a class that only another library defines.
  std::unordered_map<std::uint64_t, Variable> variables_;
  std::unordered_multimap<std::string_view, const Type*> by_name_;
  std::unordered_multimap<const Type*, const Type*> by_first_field_;
  std::unordered_multimap<std::string_view, const Type*> by_first_name_;
  std::map<std::string, std::string> captures_;
};

}  // namespace bulkhead
