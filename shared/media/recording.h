#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace bulkhead {

// A frame is one sample for each channel.
struct SoundFormat {
  static constexpr int kLowestRate = 1000, kHighestRate = 384000;

  int rate = 0;  // In frames a second.
  int channels = 0;

  bool operator==(const SoundFormat&) const = default;
  bool is_playable() const {
    return rate >= kLowestRate && rate <= kHighestRate && (channels == 1 || channels == 2);
  }
};

// A whole sound, of at least one frame.
struct Recording {
  SoundFormat format;
  std::vector<std::int16_t> samples;        // Interleaved.
  std::optional<std::size_t> loop_start{};  // The frame that follows the last, if it repeats.

  std::size_t frames() const { return samples.size() / format.channels; }
};

}  // namespace bulkhead
