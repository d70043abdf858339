// libpng decodes PNG. stb_image, which trusts its input more than we can, gets only a TGA that has been
// checked.
#include <png.h>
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

Result<Image> decode_png(ByteView file) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  const auto damage = [&] { return fail("the picture is damaged or cut short ({})", png.message); };
  if (png_image_begin_read_from_memory(&png, file.data(), file.size()) == 0) return damage();
  Image image{{static_cast<int>(png.width), static_cast<int>(png.height)}, {}};
  if (const Status fits = check_picture_size(image.size); !fits) return fits.error();

  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // As paint programs save them, and not linear.
  image.pixels.resize(image.size.width * image.size.height);
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) return damage();
  return image;
}

constexpr std::size_t kTgaHeaderBytes = 18;

// TGA has no magic. These are the kinds of palette and of picture that it defines.
bool is_tga(ByteView file) {
  return file.size() >= kTgaHeaderBytes && file[1] <= 1 && (file[2] & ~8) >= 1 && (file[2] & ~8) <= 3;
}

// stb_image would leave missing rows as it found the memory.
Status check_tga(ByteView file, Size size) {
  constexpr std::size_t kLongestRun = 128;
  const std::size_t pixels = size.width * size.height;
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
  if (as_text(file).starts_with(kPngMagic)) return decode_png(file);
  const int length = static_cast<int>(file.size());
  Size size;
  int channels = 0;
  if (!is_tga(file) ||
      stbi_info_from_memory(file.data(), length, &size.width, &size.height, &channels) == 0) {
    return fail("this is not a PNG, JPEG or TGA picture");
  }
  if (const Status fits = check_picture_size(size); !fits) return fits.error();
  if (const Status sound = check_tga(file, size); !sound) return sound.error();

  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(file.data(), length, &size.width, &size.height, &channels, sizeof(Rgba)),
      stbi_image_free);
  if (!pixels) return fail("the picture is damaged");
  const std::size_t count = size.width * size.height;
  return Image{size, *records_at<Rgba>({pixels.get(), count * sizeof(Rgba)}, 0, count)};
}

}  // namespace bulkhead
