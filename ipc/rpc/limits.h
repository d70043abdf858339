// What one step may bring the host. The game process keeps within these, dropping prints and messages if it
// must; to the host, an answer beyond them is a fault.
#pragma once

#include <cstddef>

namespace bulkhead {

inline constexpr std::size_t kMaxEffects = 65536;
inline constexpr std::size_t kMaxEffectBytes = 32 << 10;  // Of any one text or message.
inline constexpr std::size_t kMaxChangedTypes = 1024, kMaxChangedTypeBytes = 200;  // In the news of a reload.
inline constexpr std::size_t kMaxGraphValues = 1024;
inline constexpr std::size_t kMaxAnswerBytes = 16 << 20;

}  // namespace bulkhead
