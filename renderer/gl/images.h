#pragma once

#include <map>
#include <string>

#include "renderer/assets/pictures.h"
#include "renderer/gl/budget.h"
#include "renderer/gl/device.h"

namespace bulkhead::render {

// The textures that ImageIds stand for.
class Images {
 public:
  struct Entry {
    Texture texture;
    Size layout;
    bool from_file;
    bool crisp = false;  // It is pixel art, which a canvas should not blur.
  };

  Images(const Device& device, const AssetSource& assets);

  // Forgets all but the uploads, and reads the palette again.
  void begin_level();
  const Pictures& pictures() const { return pictures_; }
  void set_smooth(bool smooth) { smooth_ = smooth; }

  ImageId load(std::string_view name, ImageUse use);
  std::size_t count() const { return files_.size(); }
  ImageId upload(const Image& image, ImageId replaced);

  // An id that names nothing is the placeholder, except that kNone is plain white.
  static constexpr ImageId kPlaceholder{1};
  const Entry& operator[](ImageId id) const;
  // To texture unit 0.
  const Entry& bind(ImageId id, ImageUse use) const;

 private:
  Entry make_entry(const Picture& picture, bool from_file) const;
  ImageId read(std::string_view name, ImageUse use, Budget& budget);

  const Device& device_;
  const AssetSource& assets_;
  Pictures pictures_;
  Sampler smooth_tiles_, crisp_tiles_, smooth_flat_, crisp_flat_;
  bool smooth_ = true;
  std::vector<Entry> files_, uploads_;
  std::map<std::string, ImageId, std::less<>> ids_;
  Budget texture_budget_ = kTextureBudget, picture_budget_ = kPictureBudget;
};

}  // namespace bulkhead::render
