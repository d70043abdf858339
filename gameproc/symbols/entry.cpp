#include "gameproc/symbols/entry.h"

namespace bulkhead {
namespace {

std::optional<std::uint64_t> address_in(const Dwarf_Op& operation, Dwarf_Attribute& location) {
  if (operation.atom == DW_OP_addr) return operation.number;
  Dwarf_Attribute indexed;
  Dwarf_Addr address = 0;
  if (operation.atom != DW_OP_addrx || LIBDW(dwarf_getlocation_attr)(&location, &operation, &indexed) != 0 ||
      LIBDW(dwarf_formaddr)(&indexed, &address) != 0)
    return std::nullopt;
  return address;
}

// The operations that follow a flag's address only scale it and add to it.
std::int64_t value_for(std::uint64_t flag, std::span<const Dwarf_Op> operations) {
  std::uint64_t value = flag, operand = 0;
  for (const Dwarf_Op& each : operations) {
    if (each.atom >= DW_OP_lit0 && each.atom <= DW_OP_lit31) operand = each.atom - DW_OP_lit0;
    if (each.atom >= DW_OP_const1u && each.atom <= DW_OP_consts) operand = each.number;
    if (each.atom == DW_OP_not) operand = ~operand;
    if (each.atom == DW_OP_mul) value *= operand;
    if (each.atom == DW_OP_plus) value += operand;
    if (each.atom == DW_OP_plus_uconst) value += each.number;
  }
  return static_cast<std::int64_t>(value);
}

}  // namespace

// Most locations are those of local variables, so the first byte is looked at before the whole is parsed.
std::span<const Dwarf_Op> Entry::expression(unsigned attribute, Dwarf_Attribute& found) const {
  if (LIBDW(dwarf_attr)(&die_, attribute, &found) == nullptr) return {};
  if (found.form != DW_FORM_exprloc && found.form != DW_FORM_block1) return {};
  if (found.valp[0] == 0 || found.valp[1] == DW_OP_fbreg) return {};
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (LIBDW(dwarf_getlocation)(&found, &operations, &count) != 0) return {};
  return {operations, count};
}

std::vector<Entry::Piece> Entry::pieces() const {
  Dwarf_Attribute location;
  std::vector<Piece> found;
  std::uint64_t offset = 0;
  for (std::span<const Dwarf_Op> rest = expression(DW_AT_location, location); !rest.empty();) {
    std::size_t count = 0;
    while (count < rest.size() && rest[count].atom != DW_OP_piece) count++;
    const std::uint64_t size = count < rest.size() ? rest[count].number : 0;
    const auto address = count > 0 ? address_in(rest[0], location) : std::nullopt;
    if (address && count == 1) found.push_back({*address, offset, size});
    if (address && count > 2 && rest[1].atom == DW_OP_deref_size && rest[1].number == 1)
      found.push_back(
          {*address, offset, size, {{value_for(0, rest.first(count)), value_for(1, rest.first(count))}}});
    offset += size;
    rest = rest.subspan(std::min(count + 1, rest.size()));
  }
  return found;
}

std::optional<std::uint64_t> Entry::offset() const {
  if (!has(DW_AT_data_member_location)) return 0;
  if (const auto constant = number(DW_AT_data_member_location)) return constant;
  Dwarf_Attribute location;
  const std::span<const Dwarf_Op> operations = expression(DW_AT_data_member_location, location);
  if (operations.size() != 1 || operations[0].atom != DW_OP_plus_uconst) return std::nullopt;
  return operations[0].number;
}

std::optional<std::uint64_t> Entry::slot() const {
  Dwarf_Attribute location;
  const std::span<const Dwarf_Op> operations = expression(DW_AT_vtable_elem_location, location);
  if (operations.size() != 1 || operations[0].atom != DW_OP_constu) return std::nullopt;
  return operations[0].number;
}

}  // namespace bulkhead
