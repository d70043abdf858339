#include "shared/media/png.h"

#include <stb_image_write.h>

namespace bulkhead {

Bytes encode_png(const Image& image) {
  if (!image.is_whole()) return {};
  Bytes file;
  const auto append = [](void* to, void* data, int size) {
    Bytes& bytes = *static_cast<Bytes*>(to);
    const auto* const first = static_cast<const std::uint8_t*>(data);
    bytes.insert(bytes.end(), first, first + size);
  };
  stbi_write_png_to_func(append, &file, image.size.width, image.size.height, sizeof(Rgba),
                         image.pixels.data(), 0);
  return file;
}

}  // namespace bulkhead
