#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shared/console/cvar_table.h"

namespace bulkhead::menu {

// The servers that the player has saved, in the cvars adr0 to adr15.
class AddressBook {
 public:
  static constexpr int kSize = 16;

  explicit AddressBook(CvarTable& cvars);

  // Each once.
  std::vector<std::string> addresses() const;
  Status add(std::string_view address);
  void remove(std::string_view address);

 private:
  CvarTable& cvars_;
  std::vector<const Cvar*> slots_;
};

}  // namespace bulkhead::menu
