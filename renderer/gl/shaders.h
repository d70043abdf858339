// The GLSL. Every colour that goes in already has the usual gamma; see renderer/common/colour.h.
#pragma once

#include <array>

namespace bulkhead::render {

enum class Shader { kLit, kUnlit, kWarped, kSky, kModel, kEffect, kParticle, kCanvas, kUnderwater };
inline constexpr int kShaderCount = 9;

// A shader may lack any of these, and setting it then does nothing.
enum class Uniform {
  kClip,
  kSky,
  kColour,
  kMapping,
  kPhase,
  kScale,
  kOldScale,
  kOffset,
  kSun,
  kBlend,
  kExponent
};
inline constexpr std::array kUniformNames = {"clip",      "sky",    "colour", "mapping", "phase",   "scale",
                                             "old_scale", "offset", "sun",    "blend",   "exponent"};

// The sampler `image` reads texture unit 0, and `lightmap` this one.
inline constexpr int kLightmapUnit = 1;

struct ShaderSource {
  const char* name;
  const char* vertex;
  const char* fragment;
};

// What must come before the source of each stage, after the version and two definitions: GAMMA, the usual
// one, and USUAL_GAMMA, which is 1 if that is the one in force.
ShaderSource shader_prelude();
ShaderSource shader_source(Shader shader);

}  // namespace bulkhead::render
