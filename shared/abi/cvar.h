#pragma once

#include <cstdint>

namespace bulkhead {

inline constexpr int kCvarArchive = 1;     // Worth saving between runs.
inline constexpr int kCvarUserinfo = 2;    // Part of a client's userinfo.
inline constexpr int kCvarServerinfo = 4;  // Part of the answer to `status`.
inline constexpr int kCvarNoSet = 8;       // Only a forced set changes it.
inline constexpr int kCvarLatch = 16;      // While a game runs, a new value waits for `map`.
inline constexpr int kCvarFlags = 31;

// A cvar as a mod sees it. Mods keep the pointer for life, and write `modified` and `value` themselves.
struct GameCvar {
  char* name;
  char* string;
  char* latched_string;
  std::int32_t flags, modified;
  float value;
  GameCvar* next;
};

}  // namespace bulkhead
