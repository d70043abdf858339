#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <array>
#include <span>
#include <vector>
#include "gameproc/symbols/libdw.h"

namespace bulkhead {

// One entry of the debug information.
class Entry {
 public:
  explicit Entry(const Dwarf_Die& die) : die_(die) {}

  const void* id() const { return die_.addr; }
  int tag() const { return LIBDW(dwarf_tag)(&die_); }
  bool has(unsigned attribute) const { return LIBDW(dwarf_hasattr)(&die_, attribute) != 0; }

  // This and type() also look at the declaration that the entry completes.
  std::string_view name() const {
    const char* name = LIBDW(dwarf_diename)(&die_);
    return name != nullptr ? name : "";
  }

  std::optional<Entry> type() const {
    Dwarf_Attribute found;
    return target(LIBDW(dwarf_attr_integrate)(&die_, DW_AT_type, &found));
  }

  std::optional<Entry> reference(unsigned attribute) const {
    Dwarf_Attribute found;
    return target(LIBDW(dwarf_attr)(&die_, attribute, &found));
  }

  std::optional<std::uint64_t> number(unsigned attribute) const {
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    if (LIBDW(dwarf_formudata)(LIBDW(dwarf_attr)(&die_, attribute, &found), &value) != 0) return std::nullopt;
    return value;
  }

  // Where a variable with a lasting place is kept, as the file's symbols give addresses. An optimiser may
  // keep its fields apart, or keep only a flag that says which of two values it has.
  struct Piece {
    std::uint64_t address, offset = 0, size = 0;  // The size is 0 for the whole.
    std::optional<std::array<std::int64_t, 2>> values{};
  };
  std::vector<Piece> pieces() const;

  // Of a field. None for a virtual base, whose place is worked out at run time.
  std::optional<std::uint64_t> offset() const;
  // Of a virtual function, in its class's table.
  std::optional<std::uint64_t> slot() const;

  // The source file that was compiled.
  std::string_view unit() const {
    Dwarf_Die unit;
    return LIBDW(dwarf_diecu)(&die_, &unit, nullptr, nullptr) != nullptr ? Entry(unit).name() : "";
  }

  template <typename Visit>
  void for_each_child(const Visit& visit) const {
    Entry child(die_);
    if (LIBDW(dwarf_child)(&die_, &child.die_) != 0) return;
    do {
      visit(child);
    } while (LIBDW(dwarf_siblingof)(&child.die_, &child.die_) == 0);
  }

 private:
  static std::optional<Entry> target(Dwarf_Attribute* attribute) {
    Dwarf_Die die;
    if (LIBDW(dwarf_formref_die)(attribute, &die) == nullptr) return std::nullopt;
    return Entry(die);
  }

  std::span<const Dwarf_Op> expression(unsigned attribute, Dwarf_Attribute& found) const;

  mutable Dwarf_Die die_;  // libdw keeps a cache in it.
};

}  // namespace bulkhead
