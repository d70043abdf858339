#pragma once

#include "renderer/gl/models.h"
#include "renderer/gl/stage.h"

namespace bulkhead::render {

// Draws what has no shape until there is a camera. All of it is to be blended.
class EffectPass {
 public:
  // Any more in one scene are left out.
  static constexpr std::size_t kMaxBeams = 4096, kMaxParticles = 65536;

  explicit EffectPass(const Device& device);

  void draw_sprite(const Stage& stage, const SceneEntity& entity, const SpriteModel& sprite);
  void draw_beams(const Stage& stage);
  void draw_particles(const Stage& stage);

 private:
  struct Vertex {
    Vec3 position;
    float u, v;
    Rgba colour;
  };

  struct Point {
    Vec3 position;
    float pixels;
    Rgba colour;
  };

  // Clockwise from the bottom left.
  void add_quad(const std::array<Vec3, 4>& corners, Rgba colour);
  void draw_quads(const Stage& stage, ImageId image, float brightness);

  VertexArray quad_layout_, point_layout_;
  Buffer quad_buffer_, point_buffer_;
  std::vector<Vertex> vertices_;
  std::vector<Point> points_;
};

}  // namespace bulkhead::render
