// The GLSL. A software rasteriser pays for each instruction at every pixel, so no shader branches or
// discards.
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
  kShade,
  kMapping,
  kPhase,
  kScale,
  kOldScale,
  kOffset,
  kSun,
  kBlend,
  kGamma
};
inline constexpr std::array kUniformNames = {"clip",  "sky",       "colour", "shade", "mapping", "phase",
                                             "scale", "old_scale", "offset", "sun",   "blend",   "gamma"};

// The sampler `image` reads texture unit 0, and `lightmap` this one.
inline constexpr int kLightmapUnit = 1;

struct ShaderSource {
  const char* name;
  const char* vertex;
  const char* fragment;
};

// What must come before the source of each stage, after the version and a definition of HAS_GAMMA as 0 or 1.
ShaderSource shader_prelude();
ShaderSource shader_source(Shader shader);

}  // namespace bulkhead::render
