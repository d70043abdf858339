#include "renderer/world/mesh.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "shared/abi/contents.h"
#include "shared/media/record.h"

namespace bulkhead::render {
namespace {

// Gives equal values one number, which is their place in a list.
template <typename Value>
class Numbering {
 public:
  explicit Numbering(std::vector<Value>& list) : list_(list) {}

  std::uint32_t operator()(const Value& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, list_.size());
    if (is_new) list_.push_back(value);
    return entry->second;
  }

 private:
  std::vector<Value>& list_;
  std::map<Value, std::uint32_t> numbers_;
};

class FaceBuilder {
 public:
  FaceBuilder(const bsp::File& file, const bsp::Drawing& drawing, WorldMesh& mesh)
      : file_(file), drawing_(drawing), mesh_(mesh), material_of_texinfo_(file.texinfos.size()) {}

  void add(const bsp::Face<bsp::Qbsp>& stored) {
    WorldMesh::Face& face = mesh_.faces.emplace_back();
    LightPatch& patch = mesh_.patches.emplace_back();
    const bsp::Texinfo& texinfo = file_.texinfos[stored.texinfo];
    if (stored.edge_count < 3 || (texinfo.flags & (kSurfaceNoDraw | kSurfaceSky)) == kSurfaceNoDraw) return;

    const bsp::Plane& plane = file_.planes[stored.plane];
    const float sign = stored.faces_back != 0 ? -1 : 1;
    const std::vector<Vec3> corners = corners_of(stored);
    std::optional<std::uint32_t>& material = material_of_texinfo_[stored.texinfo];
    if (!material) material = material_number_(material_of(stored.texinfo));
    face = {plane.normal * sign, plane.dist * sign,
            bounds_of(corners),  static_cast<std::uint32_t>(mesh_.vertices.size()),
            stored.edge_count,   *material};

    const Material::Kind kind = mesh_.materials[face.material].kind;
    if (kind == Material::Kind::kLit) {
      patch = LightPatch::of(stored, corners, texinfo, plane, drawing_.lighting.size());
    }
    for (const Vec3& corner : corners) {
      const auto texel = [&](const bsp::Texinfo::Axis& axis) {
        return dot(corner, axis.direction) + (kind == Material::Kind::kWarped ? 0 : axis.offset);
      };
      mesh_.vertices.push_back({corner, {texel(texinfo.axes[0]), texel(texinfo.axes[1])}, {}});
    }
  }

 private:
  std::vector<Vec3> corners_of(const bsp::Face<bsp::Qbsp>& face) const {
    std::vector<Vec3> corners;
    for (const std::int32_t edge : std::span(drawing_.face_edges).subspan(face.first_edge, face.edge_count)) {
      corners.push_back(drawing_.vertices[drawing_.edges[std::abs(edge)][edge < 0 ? 1 : 0]]);
    }
    return corners;
  }

  static Bounds bounds_of(std::span<const Vec3> corners) {
    Bounds box{corners[0], corners[0]};
    for (const Vec3& corner : corners) {
      for (int axis = 0; axis < 3; ++axis) {
        box.mins[axis] = std::min(box.mins[axis], corner[axis]);
        box.maxs[axis] = std::max(box.maxs[axis], corner[axis]);
      }
    }
    return box;
  }

  Material material_of(std::uint32_t first) {
    using Kind = Material::Kind;
    const auto has = [&](int flag) { return (file_.texinfos[first].flags & flag) != 0; };
    Material material;
    if (has(kSurfaceSky)) {
      material.kind = Kind::kSky;
      return material;
    }
    material.alpha = has(kSurfaceTrans33) ? 0.333F : has(kSurfaceTrans66) ? 0.666F : 1;
    material.kind = has(kSurfaceWarp) ? Kind::kWarped : material.alpha < 1 ? Kind::kUnlit : Kind::kLit;
    material.flows = has(kSurfaceFlowing);

    // As in the real engines, texinfo 0 can start an animation but ends one that comes to it.
    std::uint32_t next = first;
    do {
      material.frames.push_back(texture_number_(text_in(file_.texinfos[next].texture)));
      next = file_.texinfos[next].next_frame;
    } while (next != first && next != 0 && next < file_.texinfos.size() &&
             material.frames.size() < WorldMesh::kMaxAnimationFrames);
    return material;
  }

  const bsp::File& file_;
  const bsp::Drawing& drawing_;
  WorldMesh& mesh_;
  Numbering<Material> material_number_{mesh_.materials};
  Numbering<std::string> texture_number_{mesh_.textures};
  std::vector<std::optional<std::uint32_t>> material_of_texinfo_;
};

template <typename Record>
std::vector<WorldMesh::Part> parts_of(const std::vector<Record>& records) {
  const auto point = [](const auto& corner) { return Vec3{corner[0], corner[1], corner[2]}; };
  std::vector<WorldMesh::Part> parts;
  parts.reserve(records.size());
  for (const Record& record : records) {
    // Compilers round the corners toward zero.
    const Bounds bounds = Bounds{point(record.mins), point(record.maxs)}.grown(1);
    parts.push_back({bounds, record.face_count > 0 ? record.first_face : 0, record.face_count});
  }
  return parts;
}

void place_vertices_in_atlas(WorldMesh& mesh) {
  for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
    const WorldMesh::Face& face = mesh.faces[i];
    const LightPatch& patch = mesh.patches[i];
    for (WorldMesh::Vertex& vertex : std::span(mesh.vertices).subspan(face.first_vertex, face.vertex_count)) {
      const std::array<float, 2> sample = patch.sample_at(vertex.position);
      vertex.light = {(patch.x + sample[0] + 0.5F) / mesh.atlas_side,
                      (patch.y + sample[1] + 0.5F) / mesh.atlas_side};
    }
  }
}

}  // namespace

bool Material::operator<(const Material& other) const {
  return std::tie(kind, flows, alpha, frames) < std::tie(other.kind, other.flows, other.alpha, other.frames);
}

bool WorldMesh::has_sky() const {
  return std::ranges::find(materials, Material::Kind::kSky, &Material::kind) != materials.end();
}

Result<WorldMesh> WorldMesh::build(ByteView bytes) {
  Result<std::unique_ptr<Map>> map = Map::load(bytes);
  if (!map) return map.error();
  const Result<bsp::File> file = bsp::File::parse(bytes);
  if (!file) return file.error();
  Result<bsp::Drawing> drawing = bsp::Drawing::parse(bytes, *file);
  if (!drawing) return drawing.error();

  WorldMesh mesh;
  FaceBuilder faces(*file, *drawing, mesh);
  for (const bsp::Face<bsp::Qbsp>& face : drawing->faces) {
    faces.add(face);
    if (mesh.textures.size() > kMaxTextures) return fail("the map has more than {} textures", kMaxTextures);
    if (mesh.materials.size() > kMaxMaterials) {
      return fail("the map uses its textures in more than {} ways", kMaxMaterials);
    }
  }
  const Result<int> atlas_side = pack_into_atlas(mesh.patches);
  if (!atlas_side) return atlas_side.error();
  mesh.atlas_side = *atlas_side;
  place_vertices_in_atlas(mesh);

  mesh.map = *std::move(map);
  mesh.nodes = parts_of(file->nodes);
  mesh.leaves = parts_of(file->leaves);
  mesh.models = parts_of(file->models);
  mesh.leaf_faces = std::move(drawing->leaf_faces);
  mesh.lighting.assign(drawing->lighting.begin(), drawing->lighting.end());
  return mesh;
}

}  // namespace bulkhead::render
