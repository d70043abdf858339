// One picture of the world, as plain data. It may hold any number, finite or not, and any id.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shared/math/vec3.h"

namespace bulkhead {

// Good for the renderer that gave them, until its next begin_level().
enum class ModelId : std::uint32_t { kNone };
enum class ImageId : std::uint32_t { kNone };

// In pixels from the window's top left corner.
struct Rect {
  float x = 0, y = 0, width = 0, height = 0;

  bool operator==(const Rect&) const = default;
};

struct SceneEntity {
  ModelId model = ModelId::kNone;  // An MD2, a sprite or an inline model. None draws the placeholder.
  ImageId skin = ImageId::kNone;   // In place of the model's own `skin_number`.
  int skin_number = 0;
  Vec3 origin, angles;
  int frame = 0, old_frame = 0;
  float old_share = 0;      // How much of `old_frame` is in the pose.
  float alpha = 1;          // Counts with kRenderTranslucent.
  std::uint32_t flags = 0;  // kRender*. With a shell's colour, the shell is drawn in place of the skin.
  bool mirrored = false;    // A weapon in the left hand.
  bool additive = false;    // With kRenderTranslucent, it only adds light to what is behind it.
};

struct Beam {
  Vec3 from, to;
  float diameter = 4;
  std::uint8_t colour = 0;  // In the palette.
  float alpha = 0.3F;
};

struct Particle {
  Vec3 origin;
  float alpha = 1;
  std::uint8_t colour = 0;  // In the palette.
};

struct DynamicLight {
  Vec3 origin;
  Vec3 colour;  // Each from -1, which darkens, to 1.
  float radius = 0;
};

struct Scene {
  Rect viewport;
  Vec3 origin, angles;
  float fov_x = 90, fov_y = 73.74F;  // In degrees.
  float weapon_fov_y = 0;            // For kRenderWeaponModel; 0 for the same.
  float eye_offset = 0;              // To the right of `origin`, for one half of a stereo pair.
  double time = 0;                   // In seconds. It moves textures, water and the sky.
  int flags = 0;                     // kView*.
  std::array<float, 4> blend{};      // A colour and its alpha, laid over everything.
  std::array<std::uint8_t, 32> area_bits = every<std::uint8_t, 32>(255);
  std::array<float, 256> light_styles = every<float, 256>(1);

  std::vector<SceneEntity> entities;
  std::vector<Beam> beams;
  std::vector<Particle> particles;
  std::vector<DynamicLight> lights;

 private:
  template <typename T, std::size_t kCount>
  static constexpr std::array<T, kCount> every(T value) {
    std::array<T, kCount> all{};
    all.fill(value);
    return all;
  }
};

}  // namespace bulkhead
