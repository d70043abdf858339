#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "mods/arena/mapbuilder/build_map.h"
#include "shared/base/bytes.h"
#include "shared/formats/bsp.h"

namespace bulkhead::testing {

// Two rooms, with a door (model 1) and an area portal (number 1) in the passage between them. The west room
// has a pool and a pillar, and the east room a ramp.
inline constexpr std::string_view kTwoRooms = R"(
  room   -512 -256 0   -64  256 192  skin=brick bottom=a_very_long_name_for_tiles
  room     64 -256 0   512  256 192
  room    -64  -48 0    64   48 128
  portal   -8  -48 0     8   48 128
  entity func_door {
    box   -16  -48 0    16   48 128  skin=door
  }
  box     256  128 0   512  256  64  rise=+x
  box    -256  128 0  -192  192 192  bevel=16
  water  -512 -256 0  -384 -128  40
)";

// A compiled map, taken apart into its lumps so that a test can change them.
class MapEditor {
 public:
  explicit MapEditor(std::string_view source = kTwoRooms, MapOptions options = {}) {
    const Result<Bytes> file = build_map(source, options);
    if (!file) throw std::runtime_error(file.error().message);
    std::memcpy(&header_, file->data(), sizeof(header_));
    for (int i = 0; i < bsp::kLumpCount; ++i) {
      const auto start = file->begin() + header_.lumps[i].offset;
      lumps_[i].assign(start, start + header_.lumps[i].size);
    }
  }

  Bytes& operator[](bsp::Lump lump) { return lumps_[static_cast<int>(lump)]; }

  template <typename Record>
  Record& at(bsp::Lump lump, std::size_t index) {
    return reinterpret_cast<Record&>((*this)[lump].at(index * sizeof(Record)));
  }

  template <typename Record>
  void replace(bsp::Lump lump, const std::vector<Record>& records) {
    const auto* start = reinterpret_cast<const std::uint8_t*>(records.data());
    (*this)[lump].assign(start, start + records.size() * sizeof(Record));
  }

  // The lumps are packed without padding, and the entities come last.
  Bytes file() const {
    bsp::Header header = header_;
    Bytes file(sizeof(header));
    for (int i = bsp::kLumpCount - 1; i >= 0; --i) {
      header.lumps[i] = {static_cast<std::uint32_t>(file.size()),
                         static_cast<std::uint32_t>(lumps_[i].size())};
      file.insert(file.end(), lumps_[i].begin(), lumps_[i].end());
    }
    std::memcpy(file.data(), &header, sizeof(header));
    return file;
  }

 private:
  bsp::Header header_{};
  std::array<Bytes, bsp::kLumpCount> lumps_;
};

}  // namespace bulkhead::testing
