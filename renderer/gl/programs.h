#pragma once

#include <vector>

#include "renderer/common/camera.h"
#include "renderer/common/colour.h"
#include "renderer/gl/device.h"
#include "renderer/gl/shaders.h"

namespace bulkhead::render {

using Vec4 = std::array<float, 4>;

inline Vec4 extended(const Vec3& three, float fourth) { return {three[0], three[1], three[2], fourth}; }

// A linked shader. Its uniforms can be set while it is the one in use.
class Program {
 public:
  static Result<Program> link(const Gl& gl, const ShaderSource& source, bool has_gamma);
  Program(Program&& other) noexcept
      : gl_(other.gl_), name_(std::exchange(other.name_, 0)), locations_(other.locations_) {}
  ~Program() { gl_.DeleteProgram(name_); }

  void use() const { gl_.UseProgram(name_); }
  void set(Uniform which, float value) const { gl_.Uniform1f(at(which), value); }
  void set(Uniform which, float first, float second) const { gl_.Uniform2f(at(which), first, second); }
  void set(Uniform which, const Vec3& value) const { gl_.Uniform3fv(at(which), 1, value.v); }
  void set(Uniform which, const Vec4& value) const { gl_.Uniform4fv(at(which), 1, value.data()); }
  void set(Uniform which, const Matrix& value) const {
    gl_.UniformMatrix4fv(at(which), 1, GL_FALSE, value.data());
  }

 private:
  explicit Program(const Gl& gl) : gl_(gl), name_(gl.CreateProgram()) {}
  GLint at(Uniform which) const { return locations_[static_cast<int>(which)]; }

  const Gl& gl_;
  GLuint name_;
  std::array<GLint, kUniformNames.size()> locations_{};
};

// Every shader, with gamma and without.
class Programs {
 public:
  static Result<Programs> link(const Gl& gl);

  void set_gamma(float gamma) { gamma_ = gamma == 1 ? kNoGamma : gamma_curve(gamma); }
  const GammaCurve& gamma() const { return gamma_; }
  // A colour and its alpha, each from 0 to 1, to lay over all that scenes draw.
  void set_blend(const Vec4& blend);

  const Program& use(Shader shader) const;

 private:
  std::vector<Program> plain_, with_gamma_;
  GammaCurve gamma_ = kNoGamma;
  Vec4 blend_{0, 0, 0, 1};
};

}  // namespace bulkhead::render
