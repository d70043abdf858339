#pragma once

#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/media/recording.h"

namespace bulkhead {

inline constexpr std::size_t kMaxWavBytes = 32 << 20;

// Takes integer or float samples of any usual width. A file that is cut short gives what it has, and a loop
// that lies outside the sound is ignored. The error does not name the file.
Result<Recording> read_wav(ByteView file);

}  // namespace bulkhead
