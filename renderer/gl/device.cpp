#include "renderer/gl/device.h"

#include "renderer/common/numbers.h"

namespace bulkhead::render {

PixelBox PixelBox::of(const Rect& rect, Size window) {
  constexpr float kFar = 1 << 16;
  const auto pixel = [&](float value) { return static_cast<int>(std::lround(bounded(value, -kFar, kFar))); };
  const int left = pixel(rect.x), top = pixel(rect.y);
  const int right = std::max(left, pixel(rect.x + rect.width));
  const int bottom = std::max(top, pixel(rect.y + rect.height));
  return {left, window.height - bottom, right - left, bottom - top};
}

void Device::lay_out(std::initializer_list<Attribute> attributes, std::size_t stride,
                     std::size_t start) const {
  for (const Attribute& attribute : attributes) {
    gl.EnableVertexAttribArray(attribute.location);
    gl.VertexAttribPointer(attribute.location, attribute.count, attribute.type, attribute.scale,
                           static_cast<GLsizei>(stride),
                           reinterpret_cast<const void*>(start + attribute.offset));
  }
}

void Device::set_pixels(GLenum target, Size size, const Rgba* pixels) const {
  gl.TexImage2D(target, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void Device::set_single_level(GLenum target) const {
  gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
  gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl.TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Device::set_blending(bool on) const {
  (on ? gl.Enable : gl.Disable)(GL_BLEND);
  gl.DepthMask(on ? GL_FALSE : GL_TRUE);
}

void Device::set_additive(bool on) const {
  gl.BlendFuncSeparate(GL_SRC_ALPHA, on ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void Device::draw_triangles(std::size_t first_vertex, std::size_t count) {
  gl.DrawArrays(GL_TRIANGLES, static_cast<GLint>(first_vertex), static_cast<GLsizei>(count));
  ++counts.draw_calls;
  counts.triangles += static_cast<int>(count / 3);
}

void Device::draw_indexed(GLenum index_type, std::size_t first_byte, std::size_t count) {
  gl.DrawElements(GL_TRIANGLES, static_cast<GLsizei>(count), index_type,
                  reinterpret_cast<const void*>(first_byte));
  ++counts.draw_calls;
  counts.triangles += static_cast<int>(count / 3);
}

void Device::draw_points(std::size_t count) {
  gl.DrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
  ++counts.draw_calls;
}

}  // namespace bulkhead::render
