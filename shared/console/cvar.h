// One cvar's value, and Quake II's rules for changing it. The host and the game process both go by these.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shared/abi/cvar.h"
#include "shared/base/result.h"

namespace bulkhead {

inline constexpr std::size_t kMaxCvars = 8192;
inline constexpr std::size_t kMaxCvarName = 255;
inline constexpr std::size_t kMaxCvarValue = 4096;

enum class SetMode {
  kInGame,  // Respects kCvarNoSet and kCvarLatch.
  kNoGame,  // Respects kCvarNoSet. With no game running, a latched cvar has nothing to wait for.
  kForced,
};

struct Cvar {
  std::string name;
  std::string value;
  std::optional<std::string> latched;
  int flags = 0;
  bool withheld = false;  // In the game process only: the true value is a secret.

  bool operator==(const Cvar&) const = default;

  // As C's atof, so 0 for a word.
  float number() const;
  int integer() const;
  bool is_on() const { return value != std::string_view("0") && number() != 0; }

  // Refuses a name or value that is too long, or that would break the info string which the flags put it in.
  Status check() const;

  // Changes `value` or `latched`. A refusal changes nothing.
  Status set(std::string_view text, SetMode mode);
};

}  // namespace bulkhead
