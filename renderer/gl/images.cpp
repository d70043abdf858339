#include "renderer/gl/images.h"

#include "renderer/assets/retouch.h"

namespace bulkhead::render {
namespace {

constexpr std::uint32_t kFirstUpload = 1 << 24;
constexpr int kBuiltIn = 2;  // White, and the placeholder.
constexpr int kLargestPixelArt = 256;

Sampler make_sampler(const Gl& gl, GLint wrap, GLint shrinking, GLint enlarging) {
  Sampler sampler(gl);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_S, wrap);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_T, wrap);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_MIN_FILTER, shrinking);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_MAG_FILTER, enlarging);
  return sampler;
}

}  // namespace

Images::Images(const Device& device, const AssetSource& assets)
    : device_(device),
      assets_(assets),
      pictures_(assets),
      smooth_tiles_(make_sampler(device.gl, GL_REPEAT, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR)),
      crisp_tiles_(make_sampler(device.gl, GL_REPEAT, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST)),
      smooth_flat_(make_sampler(device.gl, GL_CLAMP_TO_EDGE, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR)),
      crisp_flat_(make_sampler(device.gl, GL_REPEAT, GL_NEAREST, GL_NEAREST)) {
  files_.push_back(make_entry({{{1, 1}, {Rgba{}}}, {1, 1}, true}, false));
  files_.push_back(make_entry(placeholder_picture(), true));
}

void Images::begin_level() {
  pictures_ = Pictures(assets_);
  files_.erase(files_.begin() + kBuiltIn, files_.end());
  ids_.clear();
  texture_budget_ = kTextureBudget;
  picture_budget_ = kPictureBudget;
}

ImageId Images::load(std::string_view name, ImageUse use) {
  if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
  Budget& budget = use != ImageUse::kOnCanvas ? texture_budget_ : picture_budget_;
  const ImageId id = budget.is_spent() ? kPlaceholder : read(name, use, budget);
  if (budget.is_spent()) {
    assets_.warn("this level has more pictures than the renderer has room for; the rest are placeholders");
    if (id == kPlaceholder) return id;
  }
  ids_.emplace(name, id);
  return id;
}

ImageId Images::read(std::string_view name, ImageUse use, Budget& budget) {
  budget.count_one();
  const Result<Picture> picture = pictures_.load(name, use);
  if (!picture) {
    assets_.warn(fmt::format("{}; showing a placeholder", picture.error().message));
    return kPlaceholder;
  }
  const std::size_t with_mipmaps = std::span(picture->image.pixels).size_bytes() * 4 / 3;
  if (!budget.claim(with_mipmaps)) return kPlaceholder;
  files_.push_back(make_entry(*picture, true));
  return static_cast<ImageId>(files_.size() - 1);
}

ImageId Images::upload(const Image& image, ImageId replaced) {
  if (!image.is_whole()) return replaced == ImageId::kNone ? kPlaceholder : replaced;
  Picture picture{image, image.size};
  bleed_into_holes(picture.image);

  const std::size_t index = static_cast<std::uint32_t>(replaced) - kFirstUpload;
  if (index >= uploads_.size()) {
    uploads_.push_back(make_entry(picture, false));
    return static_cast<ImageId>(kFirstUpload + uploads_.size() - 1);
  }
  Entry& entry = uploads_[index];
  entry.layout = image.size;
  device_.gl.BindTexture(GL_TEXTURE_2D, entry.texture.name());
  device_.set_pixels(GL_TEXTURE_2D, image.size, picture.image.pixels.data());
  return replaced;
}

const Images::Entry& Images::operator[](ImageId id) const {
  const auto number = static_cast<std::uint32_t>(id);
  if (number < files_.size()) return files_[number];
  if (number - kFirstUpload < uploads_.size()) return uploads_[number - kFirstUpload];
  return (*this)[kPlaceholder];
}

const Images::Entry& Images::bind(ImageId id, ImageUse use) const {
  const Entry& entry = (*this)[id];
  const Sampler& sampler = use != ImageUse::kOnCanvas ? (smooth_ ? smooth_tiles_ : crisp_tiles_)
                                                      : (entry.crisp ? crisp_flat_ : smooth_flat_);
  device_.gl.BindTexture(GL_TEXTURE_2D, entry.texture.name());
  device_.gl.BindSampler(0, sampler.name());
  return entry;
}

Images::Entry Images::make_entry(const Picture& picture, bool from_file) const {
  const Size size = picture.image.size;
  Entry entry{Texture(device_.gl), picture.layout, from_file,
              picture.from_palette && std::max(size.width, size.height) <= kLargestPixelArt};
  device_.gl.BindTexture(GL_TEXTURE_2D, entry.texture.name());
  device_.set_pixels(GL_TEXTURE_2D, size, picture.image.pixels.data());
  if (from_file) {
    device_.gl.GenerateMipmap(GL_TEXTURE_2D);
  } else {
    device_.set_single_level(GL_TEXTURE_2D);
  }
  return entry;
}

}  // namespace bulkhead::render
