// Small pictures, models and sprites, written byte by byte.
#pragma once

#include <array>
#include <initializer_list>

#include "shared/base/bytes.h"

namespace bulkhead::testing {

// Places in the palette of every sample PCX. Each of these colours is 100 in its channels; the rest are
// black.
enum SampleColour : std::uint8_t {
  kSampleBlack,
  kSampleRed,
  kSampleGreen,
  kSampleBlue,
  kSampleGrey,
  kSampleHole = 255
};

namespace sample {

template <typename T>
void put(Bytes& file, std::initializer_list<T> values) {
  for (const T value : values) {
    for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value))
      file.push_back(byte);
  }
}

inline void put_text(Bytes& file, std::string_view text, std::size_t field) {
  for (std::size_t i = 0; i < field; ++i) file.push_back(i < text.size() ? text[i] : 0);
}

}  // namespace sample

inline Bytes sample_pcx(int width, const Bytes& indexes) {
  const auto right = static_cast<std::uint16_t>(width - 1);
  const auto bottom = static_cast<std::uint16_t>(indexes.size() / width - 1);
  Bytes file;
  sample::put<std::uint8_t>(file, {10, 5, 1, 8});
  sample::put<std::uint16_t>(file, {0, 0, right, bottom});
  file.resize(128);
  file[65] = 1;
  file[66] = width;
  for (const std::uint8_t index : indexes) sample::put<std::uint8_t>(file, {0xc1, index});
  sample::put<std::uint8_t>(file, {12, 0, 0, 0, 100, 0, 0, 0, 100, 0, 0, 0, 100, 100, 100, 100});
  file.resize(file.size() + 3 * 251);
  return file;
}

inline Bytes sample_wal(int width, const Bytes& indexes) {
  Bytes file(32);
  sample::put<int>(file, {width, static_cast<int>(indexes.size()) / width, 100});
  file.resize(100);
  for (const std::uint8_t index : indexes) file.push_back(index);
  return file;
}

// Red on the left and green on the right.
inline Bytes sample_tga() {
  return {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0, 0, 0, 100, 0, 100, 0};
}

// An upright square, 16 across, that faces -x. Frame 0 has it round the origin, and frame 1 32 units toward
// +y. Its normals are level and point along y, so while it is unturned the sun neither lights nor shades it.
inline Bytes sample_md2(std::initializer_list<std::string_view> skins) {
  constexpr int kFrameBytes = 56;
  constexpr std::uint8_t kAlongY = 32;
  const int skin_count = static_cast<int>(skins.size());
  const int texels_at = 68 + 64 * skin_count, triangles_at = texels_at + 4, frames_at = triangles_at + 24;
  Bytes file;
  sample::put_text(file, "IDP2", 4);
  sample::put<int>(file, {8, 1, 1, kFrameBytes, skin_count, 4, 1, 2, 0, 2});
  sample::put<int>(file, {68, texels_at, triangles_at, frames_at, 0, frames_at + 2 * kFrameBytes});
  for (const std::string_view skin : skins) sample::put_text(file, skin, 64);
  sample::put<std::int16_t>(file, {0, 0, 0, 1, 2, 0, 0, 0, 0, 2, 3, 0, 0, 0});
  for (const float y : {-8.0F, 24.0F}) {
    sample::put<float>(file, {1, 1, 1, 0, y, -8});
    sample::put_text(file, "frame", 16);
    sample::put<std::uint8_t>(file,
                              {0, 16, 0, kAlongY, 0, 16, 16, kAlongY, 0, 0, 16, kAlongY, 0, 0, 0, kAlongY});
  }
  return file;
}

// Each frame is 32 across, round the origin.
inline Bytes sample_sp2(std::initializer_list<std::string_view> pictures) {
  Bytes file;
  sample::put_text(file, "IDS2", 4);
  sample::put<int>(file, {2, static_cast<int>(pictures.size())});
  for (const std::string_view picture : pictures) {
    sample::put<int>(file, {32, 32, 16, 16});
    sample::put_text(file, picture, 64);
  }
  return file;
}

}  // namespace bulkhead::testing
