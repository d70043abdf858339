// OpenGL's functions, and owners for its objects.
#pragma once

#include <glad/gl.h>

#include <span>
#include <utility>

#include "renderer/api/renderer.h"

namespace bulkhead::render {

using Gl = GladGLContext;

template <auto kMake, auto kDelete>
class Object {
 public:
  explicit Object(const Gl& gl) : gl_(&gl) { (gl.*kMake)(1, &name_); }
  Object(Object&& other) noexcept : gl_(other.gl_), name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(gl_, other.gl_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) (gl_->*kDelete)(1, &name_);
  }

  GLuint name() const { return name_; }

 private:
  const Gl* gl_;
  GLuint name_ = 0;
};

using Buffer = Object<&Gl::GenBuffers, &Gl::DeleteBuffers>;
using VertexArray = Object<&Gl::GenVertexArrays, &Gl::DeleteVertexArrays>;
using Texture = Object<&Gl::GenTextures, &Gl::DeleteTextures>;
using Sampler = Object<&Gl::GenSamplers, &Gl::DeleteSamplers>;

// One input of a vertex shader.
struct Attribute {
  enum Scale : GLboolean { kAsItIs = GL_FALSE, kNormalised = GL_TRUE };

  GLuint location;
  GLint count;
  GLenum type;
  std::size_t offset;
  Scale scale = kAsItIs;
};

// Pixels of the window, from its bottom left corner.
struct PixelBox {
  int x = 0, y = 0, width = 0, height = 0;

  // The rectangle may reach outside the window, and hold any number.
  static PixelBox of(const Rect& rect, Size window);
  bool operator==(const PixelBox&) const = default;
};

// The steps that all passes take.
class Device {
 public:
  explicit Device(const Gl& functions) : gl(functions) {}

  // Leaves the buffer bound.
  template <typename Range>
  void fill(GLenum target, const Buffer& buffer, const Range& data, GLenum usage) const {
    gl.BindBuffer(target, buffer.name());
    gl.BufferData(target, static_cast<GLsizeiptr>(std::span(data).size_bytes()), std::data(data), usage);
  }
  // Points the bound vertex array into the bound buffer, whose vertices begin at byte `start`.
  void lay_out(std::initializer_list<Attribute> attributes, std::size_t stride, std::size_t start = 0) const;
  // Of the bound texture. Null pixels leave it undefined.
  void set_pixels(GLenum target, Size size, const Rgba* pixels) const;
  // The bound texture will have no mipmaps, and is filtered smoothly where no sampler says otherwise.
  void set_single_level(GLenum target) const;
  // What is blended does not write depth.
  void set_blending(bool on) const;
  void set_additive(bool on) const;

  void draw_triangles(std::size_t first_vertex, std::size_t count);
  void draw_indexed(GLenum index_type, std::size_t first_byte, std::size_t count);
  void draw_points(std::size_t count);

  const Gl gl;
  FrameCounts counts;
};

}  // namespace bulkhead::render
