#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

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

  // Of a variable that has one place for the whole run, as the file's symbols give it.
  std::optional<std::uint64_t> address() const {
    Dwarf_Attribute location, indexed;
    const Dwarf_Op* operation = only_operation(DW_AT_location, location);
    if (operation != nullptr && operation->atom == DW_OP_addr) return operation->number;
    Dwarf_Addr address = 0;
    if (operation == nullptr || operation->atom != DW_OP_addrx ||
        LIBDW(dwarf_getlocation_attr)(&location, operation, &indexed) != 0 ||
        LIBDW(dwarf_formaddr)(&indexed, &address) != 0)
      return std::nullopt;
    return address;
  }

  // Of a field. None for a virtual base, whose place is worked out at run time.
  std::optional<std::uint64_t> offset() const {
    if (!has(DW_AT_data_member_location)) return 0;
    if (const auto constant = number(DW_AT_data_member_location)) return constant;
    Dwarf_Attribute location;
    const Dwarf_Op* operation = only_operation(DW_AT_data_member_location, location);
    if (operation == nullptr || operation->atom != DW_OP_plus_uconst) return std::nullopt;
    return operation->number;
  }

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

  // Most locations are those of local variables, so the first byte is looked at before the whole is parsed.
  const Dwarf_Op* only_operation(unsigned attribute, Dwarf_Attribute& found) const {
    if (LIBDW(dwarf_attr)(&die_, attribute, &found) == nullptr) return nullptr;
    if (found.form != DW_FORM_exprloc && found.form != DW_FORM_block1) return nullptr;
    if (found.valp[0] == 0 || found.valp[1] == DW_OP_fbreg) return nullptr;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    return LIBDW(dwarf_getlocation)(&found, &operations, &count) == 0 && count == 1 ? operations : nullptr;
  }

  mutable Dwarf_Die die_;  // libdw keeps a cache in it.
};

}  // namespace bulkhead
