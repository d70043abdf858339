#include "renderer/gl/shaders.h"

namespace bulkhead::render {
namespace {

// What is the same for all pixels reaches them as flat inputs. llvmpipe checks the bounds of a uniform each
// time that it reads one, which would take a tenth of a frame.
constexpr const char* kVertexPrelude = R"(
uniform mat4 clip;
uniform vec4 blend;  // The colour that is laid over the scene, times its alpha; then what shows through it.
uniform vec4 gamma;
flat out vec4 veil;
flat out vec4 curve;

void place(vec3 position) {
  veil = blend;
  curve = gamma;
  gl_Position = clip * vec4(position, 1.0);
}
)";

constexpr const char* kFragmentPrelude = R"(
flat in vec4 veil;
flat in vec4 curve;
out vec4 pixel;

vec3 displayed(vec3 colour) {
#if HAS_GAMMA
  vec3 root = sqrt(min(colour, 1.0));
  return root * (curve.x + root * (curve.y + root * (curve.z + root * curve.w)));
#else
  return min(colour, 1.0);
#endif
}

// Blending is linear, so to tint each thing is to tint the whole, and saves a pass over the screen.
void paint(vec3 colour, float alpha) { pixel = vec4(displayed(colour) * veil.a + veil.rgb, alpha); }
)";

constexpr const char* kSurfaceVertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 texel_and_light;
uniform vec4 mapping;  // Scales texels, then moves them.
uniform vec2 shade, phase;
out vec4 point;
flat out vec4 look;  // The brightness, the alpha, and the phases of the waves and of the flow.
void main() {
  look = vec4(shade, phase);
  point = vec4(texel_and_light.xy * mapping.xy + mapping.zw, texel_and_light.zw);
  place(position);
}
)";

constexpr const char* kLitFragment = R"(
uniform sampler2D image, lightmap;
in vec4 point;
flat in vec4 look;
void main() { paint(texture(image, point.xy).rgb * texture(lightmap, point.zw).rgb * look.x, look.y); }
)";

constexpr const char* kUnlitFragment = R"(
uniform sampler2D image;
in vec4 point;
flat in vec4 look;
void main() {
  vec4 texel = texture(image, point.xy);
  paint(texel.rgb * look.x, texel.a * look.y);
}
)";

// The waves are 4 texels high and 16 pi long. Two parabolas are as good as a sine for them, and far cheaper.
constexpr const char* kWarpedFragment = R"(
uniform sampler2D image;
in vec4 point;
flat in vec4 look;
void main() {
  vec2 ramp = 1.0 - 2.0 * fract(point.yx * 1.2732395 + look.z);
  vec2 wave = 4.0 * ramp * (1.0 - abs(ramp));
  vec4 texel = texture(image, point.xy + wave / 16.0 - vec2(look.w, 0.0));
  paint(texel.rgb * look.x, texel.a * look.y);
}
)";

constexpr const char* kSkyVertex = R"(
layout(location = 0) in vec3 position;
uniform mat4 sky;
out vec3 direction;
void main() {
  direction = (sky * vec4(position, 1.0)).xyz;
  place(position);
}
)";

constexpr const char* kSkyFragment = R"(
uniform samplerCube image;
in vec3 direction;
void main() { paint(texture(image, direction).rgb, 1.0); }
)";

// The side that is turned from the sun is dimmed by 0.3 of what the other gains.
constexpr const char* kModelVertex = R"(
layout(location = 0) in vec2 skin_point;
layout(location = 1) in vec4 position;
layout(location = 2) in vec4 normal;
layout(location = 3) in vec4 old_position;
uniform vec3 scale, old_scale;  // Each times its frame's share.
uniform vec4 offset;            // The last is along the normal, for a shell.
uniform vec4 sun;               // The last is the intensity.
uniform vec4 colour;
out vec2 point;
out vec4 tint;
void main() {
  float facing = dot(normal.xyz, sun.xyz);
  vec3 light = min(colour.rgb * (1.0 + max(facing, 0.3 * facing)), 1.5);
  tint = vec4(light * sun.w, colour.a);
  point = skin_point;
  vec3 posed = position.xyz * scale + old_position.xyz * old_scale + offset.xyz + normal.xyz * offset.w;
  place(posed);
}
)";

constexpr const char* kTintedFragment = R"(
uniform sampler2D image;
in vec2 point;
in vec4 tint;
void main() {
  vec4 texel = texture(image, point) * tint;
  paint(texel.rgb, texel.a);
}
)";

constexpr const char* kEffectVertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 image_point;
layout(location = 2) in vec4 own_colour;
uniform vec2 shade;
out vec2 point;
out vec4 tint;
void main() {
  point = image_point;
  tint = own_colour * shade.xxxy;
  place(position);
}
)";

constexpr const char* kParticleVertex = R"(
layout(location = 0) in vec4 position_and_size;
layout(location = 1) in vec4 own_colour;
flat out vec4 tint;
void main() {
  tint = own_colour;
  gl_PointSize = position_and_size.w;
  place(position_and_size.xyz);
}
)";

constexpr const char* kParticleFragment = R"(
flat in vec4 tint;
void main() {
  vec2 from_centre = 2.0 * gl_PointCoord - 1.0;
  paint(tint.rgb, tint.a * clamp(1.2 * (1.0 - dot(from_centre, from_centre)), 0.0, 1.0));
}
)";

constexpr const char* kCanvasVertex = R"(
layout(location = 0) in vec4 position_and_point;
layout(location = 1) in vec4 own_colour;
uniform vec4 mapping;
uniform vec2 shade;
out vec2 point;
out vec4 tint;
flat out float brightness;
void main() {
  brightness = shade.x;
  curve = gamma;
  point = position_and_point.zw;
  tint = own_colour;
  gl_Position = vec4(position_and_point.xy * mapping.xy + mapping.zw, 0.0, 1.0);
}
)";

constexpr const char* kCanvasFragment = R"(
uniform sampler2D image;
in vec2 point;
in vec4 tint;
flat in float brightness;
void main() {
  vec4 texel = texture(image, point);
  pixel = vec4(displayed(texel.rgb * brightness), texel.a) * tint;
}
)";

// One triangle covers the view.
constexpr const char* kUnderwaterVertex = R"(
out vec2 point;
void main() {
  point = 2.0 * vec2(gl_VertexID / 2, gl_VertexID % 2);
  gl_Position = vec4(2.0 * point - 1.0, 0.0, 1.0);
}
)";

// Five waves cross the view, and die away at its edges.
constexpr const char* kUnderwaterFragment = R"(
uniform sampler2D image;
uniform vec2 phase;
in vec2 point;
void main() {
  vec2 ramp = 1.0 - 2.0 * fract(point.yx * 5.0 + phase.x);
  vec2 wave = 4.0 * ramp * (1.0 - abs(ramp));
  pixel = vec4(texture(image, point + wave * (1.0 - abs(1.0 - 2.0 * point)) / 150.0).rgb, 1.0);
}
)";

constexpr std::array<ShaderSource, kShaderCount> kSources = {{
    {"lit surface", kSurfaceVertex, kLitFragment},
    {"unlit surface", kSurfaceVertex, kUnlitFragment},
    {"warped surface", kSurfaceVertex, kWarpedFragment},
    {"sky", kSkyVertex, kSkyFragment},
    {"model", kModelVertex, kTintedFragment},
    {"effect", kEffectVertex, kTintedFragment},
    {"particle", kParticleVertex, kParticleFragment},
    {"canvas", kCanvasVertex, kCanvasFragment},
    {"underwater", kUnderwaterVertex, kUnderwaterFragment},
}};

}  // namespace

ShaderSource shader_prelude() { return {"prelude", kVertexPrelude, kFragmentPrelude}; }

ShaderSource shader_source(Shader shader) { return kSources[static_cast<int>(shader)]; }

}  // namespace bulkhead::render
