// The same bytes are offered as each kind of picture, and then retouched as a skin would be.

// This copy of stb_image takes the place of the system's library, whose insides the sanitizers cannot see.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#include <stb_image.h>
#include <stb_image_write.h>

#include "renderer/assets/retouch.h"
#include "shared/media/picture_files.h"
#include "shared/media/png.h"
#include "tests/fuzz/rig/target.h"
#include "tests/support/sample_media.h"

namespace bulkhead::fuzz {
namespace {

void retouch(IndexedImage indexed) {
  Palette palette = fallback_palette();
  palette[kTransparentIndex].a = 0;
  render::fill_skin_background(indexed, palette);
  Image image = indexed.coloured(palette);
  expect(image.is_whole(), "a picture has not as many pixels as its size says");
  render::bleed_into_holes(image);
}

void append(void* file, void* data, int size) {
  Bytes& bytes = *static_cast<Bytes*>(file);
  bytes.insert(bytes.end(), static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + size);
}

}  // namespace

std::vector<Bytes> seeds() {
  const Bytes indexes{1, 1, 2, 255, 1, 3, 3, 4};
  const Image image = IndexedImage{{4, 2}, indexes}.coloured(fallback_palette());
  Bytes jpeg, packed_tga;
  stbi_write_jpg_to_func(append, &jpeg, 4, 2, sizeof(Rgba), image.pixels.data(), 80);
  stbi_write_tga_to_func(append, &packed_tga, 4, 2, sizeof(Rgba), image.pixels.data());
  return {testing::sample_pcx(4, indexes),
          testing::sample_wal(4, indexes),
          testing::sample_tga(),
          packed_tga,
          encode_png(image),
          jpeg};
}

void run(ByteView input) {
  if (Result<Pcx> pcx = read_pcx(input)) retouch(std::move(pcx->image));
  if (Result<IndexedImage> wal = read_wal(input)) retouch(*std::move(wal));
  if (const Result<Image> image = decode_true_colour(input)) {
    expect(image->is_whole() && check_picture_size(image->size), "a picture is past the limit, or not whole");
  }
}

}  // namespace bulkhead::fuzz
