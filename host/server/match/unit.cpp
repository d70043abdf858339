#include "host/server/match/unit.h"

#include <algorithm>

#include "host/server/match/mod.h"
#include "shared/base/text.h"

namespace bulkhead {

std::string level_file(std::string_view map) {
  std::string name = to_lower(map);
  std::ranges::replace(name, '/', '_');
  return name.append(kLevelEnding);
}

std::string path_for_mod(const Mod& mod, std::string_view file) {
  return fmt::format("{}/save/current/{}", mod.full_gamedir(), file);
}

std::string stamp_of(std::string_view fingerprint, std::uint64_t placement) {
  return fmt::format("{}@{:x}", fingerprint, placement);
}

std::string stamp_of(const Mod& mod) { return stamp_of(mod.fingerprint(), mod.build->placement); }

}  // namespace bulkhead
