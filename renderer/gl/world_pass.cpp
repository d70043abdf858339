#include "renderer/gl/world_pass.h"

#include "renderer/common/colour.h"

namespace bulkhead::render {
namespace {

using Kind = Material::Kind;

// Of all inline models in one scene, since many entities can show the same large one.
constexpr std::size_t kMaxModelFaces = bsp::kMaxFaces;
constexpr double kFramesASecond = 2;
// A warped texture is this many texels across, whatever its picture's size.
constexpr Size kWarpedLayout{64, 64};
// In whole textures a second.
constexpr double kFlow = 1.6, kWarpedFlow = 0.5;
constexpr double kWavesASecond = 1 / (2 * std::numbers::pi);

Shader shader_of(Kind kind) {
  return kind == Kind::kLit ? Shader::kLit : kind == Kind::kWarped ? Shader::kWarped : Shader::kUnlit;
}

// Liquids have no lightmap, and all but lava would seem to glow.
float light_of(Kind kind, std::string_view texture) {
  if (kind == Kind::kLit) return kOverbright * Lightmaps::kRange;
  return kind == Kind::kWarped && texture.find("lava") == std::string_view::npos ? 0.5F : 1;
}

std::uint32_t world_frame(double time) {
  const double frame = time * kFramesASecond;
  return frame >= 0 && frame < UINT32_MAX ? static_cast<std::uint32_t>(frame) : 0;
}

void draw_batch(const Stage& stage, const SurfaceList::Batch& batch) {
  stage.device.draw_indexed(GL_UNSIGNED_INT, batch.first_index * sizeof(std::uint32_t), batch.index_count);
}

}  // namespace

Sky::Sky(const Device& device, const SkyBox& sides) : cube(device.gl) {
  device.gl.BindTexture(GL_TEXTURE_CUBE_MAP, cube.name());
  device.set_single_level(GL_TEXTURE_CUBE_MAP);
  GLenum target = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
  for (const Image& side : sides) device.set_pixels(target++, side.size, side.pixels.data());
}

WorldPass::WorldPass(const Device& device, Images& images, WorldMesh mesh)
    : mesh_(std::move(mesh)),
      layout_(device.gl),
      vertices_(device.gl),
      indexes_(device.gl),
      atlas_(device.gl) {
  for (const std::string& name : mesh_.textures) {
    textures_.push_back(images.load(fmt::format("textures/{}.wal", name), ImageUse::kInScene));
  }
  using Vertex = WorldMesh::Vertex;
  device.gl.BindVertexArray(layout_.name());
  device.fill(GL_ARRAY_BUFFER, vertices_, mesh_.vertices, GL_STATIC_DRAW);
  device.lay_out({{0, 3, GL_FLOAT, offsetof(Vertex, position)}, {1, 4, GL_FLOAT, offsetof(Vertex, texel)}},
                 sizeof(Vertex));

  const std::vector<Rgba> dark(mesh_.atlas_side * mesh_.atlas_side, Rgba{0, 0, 0});
  device.gl.BindTexture(GL_TEXTURE_2D, atlas_.name());
  device.set_single_level(GL_TEXTURE_2D);
  device.set_pixels(GL_TEXTURE_2D, {mesh_.atlas_side, mesh_.atlas_side}, dark.data());
}

void WorldPass::prepare(const Stage& stage, std::span<const ModelEntity> models) {
  begin(stage);
  std::size_t model_faces = 0;
  for (const ModelEntity& shown : models) {
    const SceneEntity& entity = *shown.entity;
    const WorldMesh::Part& model = mesh_.models[shown.model];
    model_faces += model.face_count;
    if (model_faces > kMaxModelFaces) break;
    const Stance stance{entity.origin, Basis::of(entity.angles)};
    const std::span<const std::uint32_t> faces = finder_.in_model(stage.camera, model, stance);
    relight(stage, faces, stance);
    surfaces_.add_model({stance, static_cast<std::uint32_t>(entity.frame), alpha_of(entity)}, faces);
  }
  finish(stage, finder_.in_world(stage.camera, stage.scene.area_bits));
}

void WorldPass::prepare_rehearsal(const Stage& stage) {
  std::vector<std::uint32_t> face_of_material(mesh_.materials.size());
  for (std::uint32_t i = 0; i < mesh_.faces.size(); ++i) {
    if (mesh_.faces[i].vertex_count > 0) face_of_material[mesh_.faces[i].material] = i;
  }
  begin(stage);
  finish(stage, face_of_material);
}

// It leaves the atlas as the texture that relight() writes to.
void WorldPass::begin(const Stage& stage) {
  stage.device.gl.ActiveTexture(GL_TEXTURE0 + kLightmapUnit);
  stage.device.gl.BindTexture(GL_TEXTURE_2D, atlas_.name());
  lightmaps_.begin_scene(stage.scene.light_styles);
  surfaces_.clear();
}

void WorldPass::finish(const Stage& stage, std::span<const std::uint32_t> world_faces) {
  const Gl& gl = stage.device.gl;
  relight(stage, world_faces, {});
  surfaces_.add_world({{}, world_frame(stage.scene.time)}, world_faces, stage.camera.eye());

  gl.ActiveTexture(GL_TEXTURE0);
  gl.BindVertexArray(layout_.name());
  stage.device.fill(GL_ELEMENT_ARRAY_BUFFER, indexes_, surfaces_.indexes(), GL_STREAM_DRAW);
}

void WorldPass::relight(const Stage& stage, std::span<const std::uint32_t> faces, const Stance& stance) {
  if (faces.empty()) return;
  std::vector<DynamicLight> lights = stage.lights;
  for (DynamicLight& light : lights) light.origin = stance.to_local(light.origin);
  for (const std::uint32_t face : faces) {
    const std::span<const Rgba> pixels = lightmaps_.refresh(face, lights);
    if (pixels.empty()) continue;
    const LightPatch& patch = mesh_.patches[face];
    stage.device.gl.TexSubImage2D(GL_TEXTURE_2D, 0, patch.x, patch.y, patch.size.width, patch.size.height,
                                  GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  }
}

void WorldPass::draw(const Stage& stage, std::span<const SurfaceList::Batch> batches) const {
  const double time = stage.scene.time;
  stage.device.gl.BindVertexArray(layout_.name());
  const Program* program = nullptr;
  const SurfaceList::Batch* last = nullptr;
  for (const SurfaceList::Batch& batch : batches) {
    const Material& material = mesh_.materials[batch.material];
    const Instance& instance = surfaces_.instances()[batch.instance];
    if (last == nullptr || last->instance != batch.instance ||
        mesh_.materials[last->material].kind != material.kind) {
      program = &stage.programs.use(shader_of(material.kind));
      program->set(Uniform::kClip, stage.camera.clip_from(instance.stance));
    }
    last = &batch;

    const std::uint32_t texture = material.frames[instance.frame % material.frames.size()];
    Size layout = stage.images.bind(textures_[texture], ImageUse::kInScene).layout;
    float shift = 0;
    if (material.kind == Kind::kWarped) {
      layout = kWarpedLayout;
      program->set(Uniform::kPhase, phase_of(time * kWavesASecond),
                   material.flows ? phase_of(time * kWarpedFlow) : 0);
    } else if (material.flows) {
      shift = -phase_of(time * kFlow);
    }
    program->set(Uniform::kMapping, Vec4{1.0F / layout.width, 1.0F / layout.height, shift, 0});
    const float light = stage.intensity * light_of(material.kind, mesh_.textures[texture]);
    program->set(Uniform::kShade, light, material.alpha * instance.alpha);
    draw_batch(stage, batch);
  }
}

void WorldPass::draw_sky(const Stage& stage, const Sky& sky) const {
  if (surfaces_.sky().empty()) return;
  // Short of the cleared depth even in 16 bits, so that one face of sky is not drawn over another.
  constexpr double kDepth = 1 - 0x1p-15;
  const Gl& gl = stage.device.gl;
  const Program& program = stage.programs.use(Shader::kSky);
  gl.BindVertexArray(layout_.name());
  gl.BindTexture(GL_TEXTURE_CUBE_MAP, sky.cube.name());
  gl.BindSampler(0, 0);
  gl.DepthRange(kDepth, kDepth);
  const float turns = phase_of(stage.scene.time * sky.degrees_a_second / 360);
  for (const SurfaceList::Batch& batch : surfaces_.sky()) {
    const Stance& stance = surfaces_.instances()[batch.instance].stance;
    program.set(Uniform::kClip, stage.camera.clip_from(stance));
    program.set(Uniform::kSky, stage.camera.sky_from(stance, turns, sky.axis));
    draw_batch(stage, batch);
  }
  gl.DepthRange(0, 1);
}

}  // namespace bulkhead::render
