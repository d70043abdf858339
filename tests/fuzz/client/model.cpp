// A model, a sprite or a map is read and made ready for drawing, as far as that goes without OpenGL.
#include <algorithm>

#include "mods/arena/mapbuilder/build_map.h"
#include "renderer/assets/model_mesh.h"
#include "renderer/world/face_finder.h"
#include "renderer/world/lightmaps.h"
#include "renderer/world/surface_list.h"
#include "shared/media/model_names.h"
#include "tests/fuzz/rig/target.h"
#include "tests/support/sample_media.h"

namespace bulkhead::fuzz {
namespace {

using namespace render;

void prepare(const Md2& model) {
  const std::optional<ModelMesh> mesh = ModelMesh::of(model, 1 << 20);
  if (!mesh) return;
  expect(std::ranges::max(mesh->indexes) < mesh->skin_points.size(), "an index is past the model's corners");
  expect(mesh->corners.size() == mesh->frames.size() * mesh->skin_points.size(), "a frame lacks corners");
}

void look_at(const WorldMesh& mesh, const Vec3& from) {
  Scene scene;
  scene.origin = from;
  scene.lights.push_back({from, {1, -1, 1}, 300});
  const Camera camera(scene);
  FaceFinder finder(mesh);
  SurfaceList surfaces(mesh);
  surfaces.add_model({{}, 1, 0.5F}, finder.in_model(camera, mesh.models.back(), {}));
  const std::span<const std::uint32_t> faces = finder.in_world(camera, scene.area_bits);
  surfaces.add_world({}, faces, from);
  for (const std::uint32_t index : surfaces.indexes()) {
    expect(index < mesh.vertices.size(), "an index is past the map's vertices");
  }

  Lightmaps lightmaps(mesh);
  lightmaps.begin_scene(scene.light_styles);
  for (const std::uint32_t face : faces) {
    const LightPatch& patch = mesh.patches[face];
    const std::size_t pixels = lightmaps.refresh(face, scene.lights).size();
    expect(pixels == 0 || static_cast<int>(pixels) == patch.sample_count(), "a patch of light is not whole");
    expect(std::max(patch.x + patch.size.width, patch.y + patch.size.height) <= mesh.atlas_side,
           "a patch of light is outside the atlas");
  }
  light_under(mesh, scene.light_styles, from);
}

}  // namespace

std::vector<Bytes> seeds() {
  constexpr std::string_view kLitRoom = R"(
    world ambient=60
    texture pool warp trans66
    texture night sky
    room -64 -32 0  64 32 64 top=night
    water 0 -32 0  64 32 8 skin=pool
  )";
  return {testing::sample_md2({"skin.pcx"}), testing::sample_sp2({"a.pcx", "b.pcx"}), small_map(false),
          *build_map(kLitRoom), *build_map(kLitRoom, {true})};
}

void run(ByteView input) {
  skins_named_in(input);
  if (const Result<Md2> model = Md2::parse(input)) prepare(*model);
  if (const Result<WorldMesh> mesh = WorldMesh::build(input)) {
    look_at(*mesh, {-48, 0, 32});
    look_at(*mesh, {-1000, 0, 32});
  }
}

}  // namespace bulkhead::fuzz
