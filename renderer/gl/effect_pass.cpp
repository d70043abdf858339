#include "renderer/gl/effect_pass.h"

#include "renderer/common/colour.h"

namespace bulkhead::render {
namespace {

constexpr int kBeamSides = 6;
// A particle's width at a distance of 1, in heights of the view. The field of view does not change it.
constexpr float kParticleSize = 1 / 1.2F;

template <typename T>
std::span<const T> at_most(std::size_t count, const std::vector<T>& list) {
  return std::span(list).first(std::min(count, list.size()));
}

Rgba colour_of(const Stage& stage, std::uint8_t index, float alpha) {
  Rgba colour = stage.images.pictures().palette_colour(index);
  colour.a = to_byte(alpha);
  return colour;
}

}  // namespace

EffectPass::EffectPass(const Device& device)
    : quad_layout_(device.gl), point_layout_(device.gl), quad_buffer_(device.gl), point_buffer_(device.gl) {
  device.gl.BindVertexArray(quad_layout_.name());
  device.gl.BindBuffer(GL_ARRAY_BUFFER, quad_buffer_.name());
  device.lay_out({{0, 3, GL_FLOAT, offsetof(Vertex, position)},
                  {1, 2, GL_FLOAT, offsetof(Vertex, u)},
                  {2, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, colour), Attribute::kNormalised}},
                 sizeof(Vertex));
  device.gl.BindVertexArray(point_layout_.name());
  device.gl.BindBuffer(GL_ARRAY_BUFFER, point_buffer_.name());
  device.lay_out({{0, 4, GL_FLOAT, offsetof(Point, position)},
                  {1, 4, GL_UNSIGNED_BYTE, offsetof(Point, colour), Attribute::kNormalised}},
                 sizeof(Point));
}

void EffectPass::draw_sprite(const Stage& stage, const SceneEntity& entity, const SpriteModel& sprite) {
  const std::size_t number = static_cast<std::uint32_t>(entity.frame) % sprite.frames.size();
  const Sprite::Frame& frame = sprite.frames[number];
  const Basis& basis = stage.camera.basis();
  const Vec3 corner = entity.origin - basis.right * frame.left - basis.up * frame.below;
  const Vec3 across = basis.right * frame.size.width, up = basis.up * frame.size.height;
  add_quad({corner, corner + up, corner + up + across, corner + across},
           {255, 255, 255, to_byte(alpha_of(entity))});
  draw_quads(stage, sprite.images[number], stage.intensity);
}

void EffectPass::draw_beams(const Stage& stage) {
  for (const Beam& beam : at_most(kMaxBeams, stage.scene.beams)) {
    const Vec3 along = normalized(beam.to - beam.from);
    if (!is_finite(along) || along == Vec3{}) continue;
    const Vec3 other = std::abs(along[2]) < 0.9F ? Vec3{0, 0, 1} : Vec3{1, 0, 0};
    const Vec3 side = normalized(cross(along, other)) * (bounded(beam.diameter, 0, 1024) / 2);
    const auto spoke = [&](int number) {
      const SinCos turn = SinCos::of(360.0F * number / kBeamSides);
      return side * turn.cos + cross(along, side) * turn.sin;
    };
    for (int i = 0; i < kBeamSides; ++i) {
      const Vec3 first = spoke(i), second = spoke(i + 1);
      add_quad({beam.from + first, beam.to + first, beam.to + second, beam.from + second},
               colour_of(stage, beam.colour, beam.alpha));
    }
  }
  draw_quads(stage, ImageId::kNone, 1);
}

void EffectPass::draw_particles(const Stage& stage) {
  points_.clear();
  for (const Particle& particle : at_most(kMaxParticles, stage.scene.particles)) {
    const Vec3 away = particle.origin - stage.camera.eye();
    if (!is_finite(away) || dot(away, stage.camera.basis().forward) <= 1) continue;
    points_.push_back({particle.origin, std::max(kParticleSize * stage.viewport.height / length(away), 1.0F),
                       colour_of(stage, particle.colour, particle.alpha)});
  }
  if (points_.empty()) return;
  stage.programs.use(Shader::kParticle).set(Uniform::kClip, stage.camera.clip_from({}));
  stage.device.gl.BindVertexArray(point_layout_.name());
  stage.device.fill(GL_ARRAY_BUFFER, point_buffer_, points_, GL_STREAM_DRAW);
  stage.device.draw_points(points_.size());
}

void EffectPass::add_quad(const std::array<Vec3, 4>& corners, Rgba colour) {
  constexpr float kU[] = {0, 0, 1, 1}, kV[] = {1, 0, 0, 1};
  for (const int i : {0, 1, 2, 0, 2, 3}) vertices_.push_back({corners[i], kU[i], kV[i], colour});
}

void EffectPass::draw_quads(const Stage& stage, ImageId image, float brightness) {
  if (vertices_.empty()) return;
  const Program& program = stage.programs.use(Shader::kEffect);
  program.set(Uniform::kClip, stage.camera.clip_from({}));
  program.set(Uniform::kShade, brightness, 1);
  stage.images.bind(image, ImageUse::kInScene);
  stage.device.gl.BindVertexArray(quad_layout_.name());
  stage.device.fill(GL_ARRAY_BUFFER, quad_buffer_, vertices_, GL_STREAM_DRAW);
  stage.device.draw_triangles(0, vertices_.size());
  vertices_.clear();
}

}  // namespace bulkhead::render
