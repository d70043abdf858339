#include "renderer/assets/model_mesh.h"

#include <map>

#include "shared/protocol/directions.h"

namespace bulkhead::render {
namespace {

static_assert(3 * Md2::kMaxTriangles <= 1 << 16, "An index has 16 bits");

std::array<std::array<std::int8_t, 4>, 256> packed_normals() {
  std::array<std::array<std::int8_t, 4>, 256> normals{};
  for (int i = 0; i < kDirections; ++i) {
    const Vec3 normal = unpack_direction(i);
    for (int axis = 0; axis < 3; ++axis)
      normals[i][axis] = static_cast<std::int8_t>(std::lround(normal[axis] * 127));
  }
  return normals;
}

}  // namespace

std::optional<ModelMesh> ModelMesh::of(const Md2& model, std::size_t max_bytes) {
  ModelMesh mesh;
  // Some tools give each triangle texels of its own, so they are compared by value.
  std::map<std::pair<std::uint16_t, std::array<std::int16_t, 2>>, std::uint16_t> numbers;
  std::vector<std::uint16_t> vertex_of_corner;
  for (const Md2::Triangle& triangle : model.triangles) {
    for (int i = 0; i < 3; ++i) {
      const std::array<std::int16_t, 2>& texel = model.texels[triangle.texels[i]];
      const auto [entry, is_new] = numbers.try_emplace({triangle.vertices[i], texel}, numbers.size());
      mesh.indexes.push_back(entry->second);
      if (!is_new) continue;
      vertex_of_corner.push_back(triangle.vertices[i]);
      mesh.skin_points.push_back(
          {(texel[0] + 0.5F) / model.skin_size.width, (texel[1] + 0.5F) / model.skin_size.height});
    }
  }
  for (const Md2::Frame& frame : model.frames) mesh.frames.push_back({frame.scale, frame.offset});
  if (mesh.bytes() > max_bytes) return std::nullopt;

  const auto normals = packed_normals();
  mesh.corners.reserve(model.frames.size() * vertex_of_corner.size());
  for (const Md2::Frame& frame : model.frames) {
    for (const std::uint16_t number : vertex_of_corner) {
      const Md2::Vertex& vertex = frame.vertices[number];
      mesh.corners.push_back(
          {{vertex.position[0], vertex.position[1], vertex.position[2], 0}, normals[vertex.normal]});
    }
  }
  return mesh;
}

std::size_t ModelMesh::bytes() const {
  return std::span(indexes).size_bytes() + std::span(skin_points).size_bytes() +
         frames.size() * (sizeof(Frame) + skin_points.size() * sizeof(Corner));
}

Md2 placeholder_model() {
  Md2 model{{2, 2}, {}, {{0, 0}, {1, 0}, {0, 1}}, {}, {{{16, 16, 16}, {-16, -16, -16}, {}}}};
  for (int axis = 0; axis < 3; ++axis) {
    for (const int sign : {-1, 1}) {
      Vec3 normal;
      normal[axis] = static_cast<float>(sign);
      Md2::Vertex tip{{1, 1, 1}, pack_direction(normal)};
      tip.position[axis] = 1 + sign;
      model.frames[0].vertices.push_back(tip);
    }
  }
  for (const std::uint16_t x : {0, 1}) {
    for (const std::uint16_t y : {2, 3}) {
      for (const std::uint16_t z : {4, 5}) {
        const bool clockwise = (x + y + z) % 2 == 0;
        model.triangles.push_back({{x, clockwise ? y : z, clockwise ? z : y}, {0, 1, 2}});
      }
    }
  }
  return model;
}

}  // namespace bulkhead::render
