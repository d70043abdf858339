#include "renderer/assets/pictures.h"

#include <stb_image_resize.h>

#include <algorithm>
#include <utility>

#include "renderer/assets/retouch.h"
#include "shared/base/text.h"
#include "shared/media/picture_files.h"

namespace bulkhead::render {
namespace {

constexpr std::string_view kPaletteFile = "pics/colormap.pcx";

// With its dot. Empty if there is none.
std::string_view extension_of(std::string_view name) {
  const std::size_t dot = name.find_last_of("./");
  return dot != std::string_view::npos && name[dot] == '.' ? name.substr(dot) : "";
}

// A name that has one of these extensions is its own first replacement.
std::vector<std::string> replacements_for(std::string_view name) {
  const std::string_view own = extension_of(name);
  std::vector<std::string> names;
  for (const std::string_view extension : {".png", ".tga", ".jpg"}) {
    if (equal_ignoring_case(own, extension)) {
      names.emplace(names.begin(), name);
    } else {
      names.emplace_back(name.substr(0, name.size() - own.size())).append(extension);
    }
  }
  return names;
}

Result<Palette> read_palette(const AssetSource& assets) {
  const Result<Bytes> file = assets.read(kPaletteFile);
  if (!file) return file.error();
  const Result<Pcx> pcx = read_pcx(*file);
  if (!pcx) return fail("{}: {}", kPaletteFile, pcx.error().message);
  if (!pcx->palette) return fail("{} has no palette", kPaletteFile);
  return *pcx->palette;
}

Picture paletted(const IndexedImage& image, Palette palette) {
  palette[kTransparentIndex] = {0, 0, 0, 0};
  return {image.coloured(palette), image.size, true};
}

Image resized(Image image, Size size) {
  if (image.size == size) return image;
  Image result{size, std::vector<Rgba>(size.width * size.height)};
  stbir_resize_uint8(reinterpret_cast<const std::uint8_t*>(image.pixels.data()), image.size.width,
                     image.size.height, 0, reinterpret_cast<std::uint8_t*>(result.pixels.data()), size.width,
                     size.height, 0, sizeof(Rgba));
  return result;
}

}  // namespace

Pictures::Pictures(const AssetSource& assets) : assets_(&assets), palette_(fallback_palette()) {
  const Result<Palette> palette = read_palette(assets);
  if (!palette) {
    assets.warn(fmt::format("{}; colours may be wrong", palette.error().message));
    return;
  }
  palette_ = *palette;
  has_palette_ = true;
}

bool Pictures::has(std::string_view name) const {
  return assets_->has(name) || std::ranges::any_of(replacements_for(name), [&](const std::string& other) {
           return assets_->has(other);
         });
}

Result<Picture> Pictures::load(std::string_view name, ImageUse use) const {
  const std::vector<std::string> others = replacements_for(name);
  const auto other =
      std::ranges::find_if(others, [&](const std::string& file) { return assets_->has(file); });
  if (other == others.end() || *other == name) return decode(name, use);

  Result<Picture> replacement = decode(*other, use);
  if (!assets_->has(name)) return replacement;
  Result<Picture> original = decode(name, use);
  if (!replacement) {
    if (original) assets_->warn(fmt::format("{}; using {}", replacement.error().message, printable(name)));
    return original;
  }
  if (original) replacement->layout = original->layout;
  return replacement;
}

SkyBox Pictures::load_sky(std::string_view name) const {
  constexpr std::string_view kSuffixes[] = {"ft", "bk", "up", "dn", "rt", "lf"};
  SkyBox sides;
  int side = 1;
  bool warned = false;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    Result<Picture> picture = load(fmt::format("env/{}{}.pcx", name, kSuffixes[i]), ImageUse::kInScene);
    if (!picture && !std::exchange(warned, true)) {
      assets_->warn(fmt::format("{}; the sky has a placeholder", picture.error().message));
    }
    sides[i] = picture ? std::move(picture->image) : placeholder_picture().image;
    side = std::min(std::max({side, sides[i].size.width, sides[i].size.height}), kMaxSkySide);
  }
  for (Image& image : sides) image = resized(std::move(image), {side, side});
  return sides;
}

Result<Picture> Pictures::decode(std::string_view name, ImageUse use) const {
  const Result<Bytes> file = assets_->read(name);
  if (!file) return file.error();
  Result<Picture> picture = decode(name, use, *file);
  if (!picture) return fail("{}: {}", printable(name), picture.error().message);
  bleed_into_holes(picture->image);
  return picture;
}

Result<Picture> Pictures::decode(std::string_view name, ImageUse use, ByteView file) const {
  const std::string extension = to_lower(extension_of(name));
  if (extension == ".wal") {
    const Result<IndexedImage> wal = read_wal(file);
    if (!wal) return wal.error();
    return paletted(*wal, palette_);
  }
  if (extension == ".pcx") {
    Result<Pcx> pcx = read_pcx(file);
    if (!pcx) return pcx.error();
    const Palette palette = has_palette_ ? palette_ : pcx->palette.value_or(palette_);
    if (use == ImageUse::kSkin) fill_skin_background(pcx->image, palette);
    return paletted(pcx->image, palette);
  }
  Result<Image> image = decode_true_colour(file);
  if (!image) return image.error();
  const Size size = image->size;
  return Picture{*std::move(image), size};
}

Picture placeholder_picture() {
  constexpr int kSide = 32, kSquare = 8;
  Picture picture{{{kSide, kSide}, {}}, {kSide, kSide}, true};
  for (int i = 0; i < kSide * kSide; ++i) {
    const bool odd = (i % kSide / kSquare + i / kSide / kSquare) % 2 != 0;
    picture.image.pixels.push_back(odd ? Rgba{160, 40, 160} : Rgba{56, 24, 56});
  }
  return picture;
}

}  // namespace bulkhead::render
