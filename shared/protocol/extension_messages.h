// What a server tells a client whose Dialect has extensions. After the opcode comes a byte for the kind:
//
//   0  Program       the checksum, as a string
//   1  TimeScale     a float
//   2  CustomEntity  2 bytes number, 1 life, 1 revision, 2 size, the data
//   3  CustomValue   2 bytes index, 4 bits
//
// The first two are reliable. The others follow a frame, and are repeated until such a frame is acknowledged.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "shared/protocol/wire.h"

namespace bulkhead {

inline constexpr std::size_t kMaxCustomBytes = 512;  // Of one entity.
// Custom values are the stats from kMaxStats on, and then a score for each slot.
inline constexpr int kFirstScore = 128, kCustomValues = kFirstScore + kMaxClients;
inline constexpr int kStatsInString = 4;
inline constexpr float kFastestTimeScale = 10;

struct Score {
  std::int16_t frags = 0;
  std::int16_t ping = 0;  // Negative for an empty slot.

  // An empty slot's is 0.
  std::uint32_t packed() const {
    return ping < 0 ? 0 : (ping + 1U) << 16 | static_cast<std::uint16_t>(frags);
  }
  static Score of(std::uint32_t bits) {
    return {static_cast<std::int16_t>(bits), static_cast<std::int16_t>((bits >> 16) - 1)};
  }
};

namespace svc {

// The level's csprogs.dat.
struct Program {
  std::string_view checksum;  // As program_checksum() gives it. Empty for none.
};

struct TimeScale {
  float scale;  // From 0 to kFastestTimeScale.
};

// What the mod's SendEntity wrote.
struct CustomEntity {
  EntityId entity;
  std::uint8_t life;      // 0 if it is gone. It changes when the number comes back into view.
  std::uint8_t revision;  // Tells a new version from a repeated one.
  ByteView data;
};

struct CustomValue {
  int index;
  std::uint32_t bits;
};

using Extension = std::variant<Program, TimeScale, CustomEntity, CustomValue>;

}  // namespace svc

Bytes extension_message(const svc::Extension& content);
// From after the opcode.
svc::Extension read_extension(Reader& in);

// A demo holds such a message as a stuffed comment, which other engines play past.
Bytes disguise_for_demo(ByteView message);
// None for any other stuffed text.
std::optional<Bytes> undisguise(std::string_view stuffed);

}  // namespace bulkhead
