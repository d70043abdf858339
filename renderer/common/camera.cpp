#include "renderer/common/camera.h"

#include <cstring>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "renderer/common/numbers.h"

namespace bulkhead::render {
namespace {

constexpr float kNear = 4;

float half_extent(float degrees) { return std::tan(glm::radians(bounded(degrees, 1, 179)) / 2); }

glm::vec3 to_glm(const Vec3& v) { return {v[0], v[1], v[2]}; }

Matrix from_glm(const glm::mat4& matrix) {
  Matrix numbers;
  std::memcpy(numbers.data(), &matrix, sizeof numbers);
  return numbers;
}

// To the world's axes, but with the eye as their origin.
glm::mat4 around_eye(const Stance& thing, const Vec3& eye) {
  return {glm::vec4(to_glm(thing.basis.forward), 0), glm::vec4(to_glm(-thing.basis.right), 0),
          glm::vec4(to_glm(thing.basis.up), 0), glm::vec4(to_glm(thing.origin - eye), 1)};
}

glm::mat4 with_rows(const Vec3& x, const Vec3& y, const Vec3& z) {
  return glm::transpose(glm::mat3(to_glm(x), to_glm(y), to_glm(z)));
}

// How far a box reaches from its centre along a direction.
float reach(const Vec3& half, const Vec3& direction) {
  return std::abs(half[0] * direction[0]) + std::abs(half[1] * direction[1]) +
         std::abs(half[2] * direction[2]);
}

}  // namespace

Bounds Stance::to_world(const Bounds& box) const {
  const Vec3 centre = to_world(lerp(box.mins, box.maxs, 0.5F));
  const Vec3 half = (box.maxs - box.mins) * 0.5F;
  Vec3 turned;
  for (int axis = 0; axis < 3; ++axis) {
    turned[axis] = reach(half, {basis.forward[axis], basis.right[axis], basis.up[axis]});
  }
  return {centre - turned, centre + turned};
}

Camera::Camera(const Scene& scene)
    : half_width_(half_extent(scene.fov_x)),
      half_height_(half_extent(scene.fov_y)),
      weapon_half_height_(scene.weapon_fov_y > 0 ? half_extent(scene.weapon_fov_y) : half_height_) {
  const Basis basis = Basis::of(finite_or_zero(scene.angles));
  stance_ = {finite_or_zero(scene.origin + basis.right * scene.eye_offset), basis};
  inward_ = {basis.forward * half_width_ + basis.right, basis.forward * half_width_ - basis.right,
             basis.forward * half_height_ + basis.up, basis.forward * half_height_ - basis.up};
}

std::optional<Camera::Sides> Camera::sides_cutting(const Bounds& box, Sides sides) const {
  if (sides == 0) return sides;
  const Vec3 half = (box.maxs - box.mins) * 0.5F;
  const Vec3 centre = box.mins + half - eye();
  for (std::size_t side = 0; side < inward_.size(); ++side) {
    if ((sides >> side & 1) == 0) continue;
    const float inside = dot(centre, inward_[side]);
    const float radius = reach(half, inward_[side]);
    if (inside < -radius) return std::nullopt;
    if (inside > radius) sides &= ~(1U << side);
  }
  return sides;
}

Matrix Camera::clip_from(const Stance& thing, Lens lens) const {
  const float half_height = lens.for_weapon ? weapon_half_height_ : half_height_;
  const glm::mat4 projection =
      glm::infinitePerspective(2 * std::atan(half_height), half_width_ / half_height_, kNear);
  const glm::mat4 view =
      with_rows(lens.mirrored ? -basis().right : basis().right, basis().up, -basis().forward);
  return from_glm(projection * view * around_eye(thing, eye()));
}

Matrix Camera::sky_from(const Stance& thing, float turns, const Vec3& axis) const {
  glm::mat4 cube = with_rows({0, -1, 0}, {0, 0, 1}, {1, 0, 0});
  if (const float size = length(axis); size > 0 && std::isfinite(size)) {
    cube = glm::rotate(cube, glm::radians(-360 * turns), to_glm(axis));
  }
  return from_glm(cube * around_eye(thing, eye()));
}

}  // namespace bulkhead::render
