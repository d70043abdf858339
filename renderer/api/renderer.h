// All that the client knows of drawing: register assets, draw a scene, draw flat things.
#pragma once

#include <string_view>

#include "renderer/api/canvas.h"
#include "renderer/api/scene.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// Gamma and intensity apply to scenes and to pictures from files, but not to fills or uploads.
struct FrameOptions {
  Size size;               // Of the window, in pixels.
  float gamma = 1;         // Above 1 is brighter. From 0.5 to 3, and 1 is the fastest.
  float intensity = 1.5F;  // Multiplies textures, skins and pictures.
  bool smooth_textures = true;
  bool dynamic_lights = true;
};

struct FrameCounts {
  int draw_calls = 0, triangles = 0;
};

class Renderer {
 public:
  virtual ~Renderer() = default;

  // Makes `map`, a BSP file, the world; an empty one means none. Even if that fails, the old world and every
  // registered id are gone. The error does not name the file.
  virtual Status begin_level(ByteView map) = 0;
  // After begin_level().
  virtual void set_sky(std::string_view name, float degrees_a_second, const Vec3& axis) = 0;

  // Each loads an asset the first time, and is cheap after that. One that is missing or damaged gives a
  // placeholder, and one warning.
  virtual ModelId model(std::string_view name) = 0;    // A file's name, or "*N" for an inline model.
  virtual ImageId skin(std::string_view name) = 0;     // A file's name.
  virtual ImageId picture(std::string_view name) = 0;  // For pics/NAME.pcx, or "/" and a file's name.
  // As the game lays it out, whatever the size of a high-resolution replacement.
  virtual Size size_of(ImageId image) const = 0;
  virtual Rgba palette_colour(std::uint8_t index) const = 0;

  // For pixels that come from no file. The id outlives levels, and `replaced` is used again if it is given.
  virtual ImageId upload(const Image& image, ImageId replaced = ImageId::kNone) = 0;

  // Scenes and canvases are drawn in the order given.
  virtual void begin_frame(const FrameOptions& options) = 0;
  virtual void draw(const Scene& scene) = 0;
  virtual void draw(const Canvas& canvas) = 0;
  virtual FrameCounts end_frame() = 0;
  // What was drawn, between end_frame() and the swap.
  virtual Image screenshot() = 0;

  // The light on something that stands at `point` in a scene; 1 is normal.
  virtual Vec3 light_at(const Scene& scene, const Vec3& point) const = 0;
};

}  // namespace bulkhead
