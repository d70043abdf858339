// Uncompressed samples, as WAV and CIN files hold them.
#pragma once

#include <cstdint>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/media/recording.h"

namespace bulkhead {

// The error says what is playable.
Status check_playable(SoundFormat format);

// From the range -1 to 1. What is beyond it is clipped, and NaN is silence.
std::int16_t sample_from_float(double value);

// `width` is the bytes in a sample: 1 to 4 for integers, of which only the first is unsigned, and 4 or 8 for
// floats.
std::vector<std::int16_t> decode_integer_samples(ByteView data, std::size_t width);
std::vector<std::int16_t> decode_float_samples(ByteView data, std::size_t width);

}  // namespace bulkhead
