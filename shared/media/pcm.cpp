#include "shared/media/pcm.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace bulkhead {
namespace {

template <typename T>
T load(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename Decode>
std::vector<std::int16_t> decode_each(ByteView data, std::size_t width, Decode decode) {
  std::vector<std::int16_t> samples(data.size() / width);
  for (std::size_t i = 0; i < samples.size(); i++) samples[i] = decode(&data[i * width]);
  return samples;
}

}  // namespace

Status check_playable(SoundFormat format) {
  if (format.is_playable()) return kOk;
  return fail("its sound has {} channels at {} Hz; convert it to mono or stereo, at {} to {} Hz",
              format.channels, format.rate, SoundFormat::kLowestRate, SoundFormat::kHighestRate);
}

std::int16_t sample_from_float(double value) {
  if (std::isnan(value)) return 0;
  return static_cast<std::int16_t>(std::lrint(std::clamp(value * 32768, -32768.0, 32767.0)));
}

std::vector<std::int16_t> decode_integer_samples(ByteView data, std::size_t width) {
  return decode_each(data, width, [width](const std::uint8_t* sample) {
    return width == 1 ? static_cast<std::int16_t>((*sample - 128) * 256)
                      : load<std::int16_t>(sample + width - 2);
  });
}

std::vector<std::int16_t> decode_float_samples(ByteView data, std::size_t width) {
  return decode_each(data, width, [width](const std::uint8_t* sample) {
    return sample_from_float(width == sizeof(float) ? load<float>(sample) : load<double>(sample));
  });
}

}  // namespace bulkhead
