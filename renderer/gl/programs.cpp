#include "renderer/gl/programs.h"

#include "shared/base/text.h"

namespace bulkhead::render {
namespace {

template <typename Getter>
std::string log_of(GLuint object, Getter get) {
  std::string log(1024, '\0');
  GLsizei length = 0;
  get(object, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log;
}

// Returns the compiler's remarks.
std::string attach(const Gl& gl, GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = gl.CreateShader(stage);
  const char* const text = source.c_str();
  gl.ShaderSource(shader, 1, &text, nullptr);
  gl.CompileShader(shader);
  gl.AttachShader(program, shader);
  std::string log = log_of(shader, gl.GetShaderInfoLog);
  gl.DeleteShader(shader);
  return log;
}

}  // namespace

Result<Program> Program::link(const Gl& gl, const ShaderSource& source, bool has_gamma) {
  Program program(gl);
  const GLuint name = program.name_;
  const std::string head = fmt::format("#version 330 core\n#define HAS_GAMMA {:d}\n", has_gamma);
  std::string log = attach(gl, name, GL_VERTEX_SHADER, head + shader_prelude().vertex + source.vertex);
  log += attach(gl, name, GL_FRAGMENT_SHADER, head + shader_prelude().fragment + source.fragment);
  gl.LinkProgram(name);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(name, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    return fail("the graphics driver refused the {} shader ({}); a newer driver may help", source.name,
                printable(trim(log + log_of(name, gl.GetProgramInfoLog))));
  }
  for (std::size_t i = 0; i < kUniformNames.size(); ++i) {
    program.locations_[i] = gl.GetUniformLocation(name, kUniformNames[i]);
  }
  program.use();
  gl.Uniform1i(gl.GetUniformLocation(name, "lightmap"), kLightmapUnit);
  return program;
}

Result<Programs> Programs::link(const Gl& gl) {
  Programs programs;
  for (const bool has_gamma : {true, false}) {
    for (int i = 0; i < kShaderCount; ++i) {
      Result<Program> program = Program::link(gl, shader_source(static_cast<Shader>(i)), has_gamma);
      if (!program) return program.error();
      (has_gamma ? programs.with_gamma_ : programs.plain_).push_back(*std::move(program));
    }
  }
  return programs;
}

void Programs::set_blend(const Vec4& blend) {
  const float alpha = blend[3];
  blend_ = {blend[0] * alpha, blend[1] * alpha, blend[2] * alpha, 1 - alpha};
}

const Program& Programs::use(Shader shader) const {
  const Program& program = (gamma_ == kNoGamma ? plain_ : with_gamma_)[static_cast<int>(shader)];
  program.use();
  program.set(Uniform::kGamma, gamma_);
  program.set(Uniform::kBlend, blend_);
  return program;
}

}  // namespace bulkhead::render
