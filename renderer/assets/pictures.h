#pragma once

#include <string>

#include "shared/media/asset_source.h"
#include "shared/media/palette.h"

namespace bulkhead::render {

// What an image is for decides how it is retouched and filtered.
enum class ImageUse { kInScene, kSkin, kOnCanvas };

struct Picture {
  Image image;
  Size layout;  // The size of the original, if this is a replacement.
  bool from_palette = false;
};

// The six sides of a cube map, in OpenGL's order. They are square, and of one size.
using SkyBox = std::array<Image, 6>;

// Finds and decodes pictures. A PNG, TGA or JPEG takes the place of any picture whose name differs only in
// its extension.
class Pictures {
 public:
  static constexpr int kMaxSkySide = 2048;

  // Reads the game's palette.
  explicit Pictures(const AssetSource& assets);

  Rgba palette_colour(std::uint8_t index) const { return palette_[index]; }

  bool has(std::string_view name) const;
  // The error names the file.
  Result<Picture> load(std::string_view name, ImageUse use) const;
  // Missing sides get the placeholder, and one warning between them.
  SkyBox load_sky(std::string_view name) const;

 private:
  Result<Picture> decode(std::string_view name, ImageUse use) const;
  Result<Picture> decode(std::string_view name, ImageUse use, ByteView file) const;

  const AssetSource* assets_;
  Palette palette_;
  bool has_palette_ = false;
};

// A chequer that nobody would take for art.
Picture placeholder_picture();

}  // namespace bulkhead::render
