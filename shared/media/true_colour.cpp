// stb_image decodes PNG and TGA. It trusts its input more than we can, so each format is first checked for
// the ways in which a small file could cost it much time or memory.
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "shared/media/jpeg.h"
#include "shared/media/picture_files.h"
#include "shared/media/record.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxFileBytes = 80 << 20;
constexpr std::string_view kPngMagic = "\x89PNG\r\n\x1a\n";

struct Shape {
  Size size;
  int channels = 0;
};

// stb_image would inflate all that there is, whatever the picture's size.
Status check_png(ByteView file, const Shape& shape) {
  constexpr std::size_t kChunkOverhead = 12;  // A length and a type, and a checksum after the body.
  std::string packed;
  for (ByteView rest = file.subspan(kPngMagic.size()); rest.size() >= kChunkOverhead;) {
    const std::size_t length = std::uint32_t{rest[0]} << 24 | rest[1] << 16 | rest[2] << 8 | rest[3];
    if (length > rest.size() - kChunkOverhead) return fail("the picture ends early; it may be cut short");
    const std::string_view type = as_text(rest.subspan(4, 4));
    if (type == "IEND") break;
    if (type == "CgBI") return fail("the picture is in Apple's variant of PNG; save it as an ordinary one");
    if (type == "IDAT") packed += as_text(rest.subspan(8, length));
    rest = rest.subspan(length + kChunkOverhead);
  }
  const int depth = stbi_is_16_bit_from_memory(file.data(), static_cast<int>(file.size())) != 0 ? 2 : 1;
  constexpr int kSlack = 8;  // For each row's filter, and the further rows of an interlaced picture.
  std::string room((shape.size.width * shape.channels * depth + kSlack) * (shape.size.height + kSlack), '\0');
  if (stbi_zlib_decode_buffer(room.data(), static_cast<int>(room.size()), packed.data(),
                              static_cast<int>(packed.size())) < 0) {
    return fail("the picture's data is damaged, or is more than its size needs");
  }
  return kOk;
}

constexpr std::size_t kTgaHeaderBytes = 18;

// TGA has no magic. These are the kinds of palette and of picture that it defines.
bool is_tga(ByteView file) {
  return file.size() >= kTgaHeaderBytes && file[1] <= 1 && (file[2] & ~8) >= 1 && (file[2] & ~8) <= 3;
}

// stb_image would leave missing rows as it found the memory.
Status check_tga(ByteView file, const Shape& shape) {
  constexpr std::size_t kLongestRun = 128;
  const std::size_t pixels = shape.size.width * shape.size.height;
  const std::size_t stored = (file[2] & 8) != 0 ? pixels / kLongestRun : pixels;
  if (file.size() >= kTgaHeaderBytes + file[0] + stored * (file[16] / 8)) return kOk;
  return fail("the picture ends before its last row; it may be cut short");
}

}  // namespace

Result<Image> decode_true_colour(ByteView file) {
  if (file.size() > kMaxFileBytes) {
    return fail("the picture has {} bytes, but the limit is {}", file.size(), kMaxFileBytes);
  }
  if (is_jpeg(file)) return decode_jpeg(file);
  const auto check = as_text(file).starts_with(kPngMagic) ? check_png : is_tga(file) ? check_tga : nullptr;
  const int length = static_cast<int>(file.size());
  Shape shape;
  Size& size = shape.size;
  if (check == nullptr ||
      stbi_info_from_memory(file.data(), length, &size.width, &size.height, &shape.channels) == 0) {
    return fail("this is not a PNG, JPEG or TGA picture");
  }
  if (const Status fits = check_picture_size(size); !fits) return fits.error();
  if (const Status sound = check(file, shape); !sound) return sound.error();

  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(file.data(), length, &size.width, &size.height, &shape.channels, sizeof(Rgba)),
      stbi_image_free);
  if (!pixels) return fail("the picture is damaged");
  const std::size_t count = size.width * size.height;
  return Image{size, *records_at<Rgba>({pixels.get(), count * sizeof(Rgba)}, 0, count)};
}

}  // namespace bulkhead
