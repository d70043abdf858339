#include "host/client/menu/browser/address_book.h"

#include <algorithm>

namespace bulkhead::menu {

AddressBook::AddressBook(CvarTable& cvars) : cvars_(cvars) {
  for (int i = 0; i < kSize; i++) {
    slots_.push_back(&cvars.declare({.name = fmt::format("adr{}", i),
                                     .help = "A server that the Join menu lists, as HOST or HOST:PORT.",
                                     .flags = kCvarArchive}));
  }
}

std::vector<std::string> AddressBook::addresses() const {
  std::vector<std::string> all;
  for (const Cvar* slot : slots_) {
    if (!slot->value.empty() && std::ranges::find(all, slot->value) == all.end()) all.push_back(slot->value);
  }
  return all;
}

Status AddressBook::add(std::string_view address) {
  if (std::ranges::find(slots_, address, &Cvar::value) != slots_.end()) return kOk;
  const auto free = std::ranges::find(slots_, "", &Cvar::value);
  if (free == slots_.end()) return fail("The address book holds {} servers. Remove one first.", kSize);
  return cvars_.set(Rights::kLocal, (*free)->name, address);
}

void AddressBook::remove(std::string_view address) {
  for (const Cvar* slot : slots_) {
    if (slot->value == address) cvars_.force(*slot, "");
  }
}

}  // namespace bulkhead::menu
