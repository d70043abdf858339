#include "mods/arena/generator/md2.h"

#include <cmath>

#include "mods/arena/generator/packer.h"
#include "shared/protocol/directions.h"

namespace bulkhead::generator {
namespace {

using std::int16_t;

// Each leans towards the larger of the facets that meet there.
std::vector<Vec3> vertex_normals(const Mesh& mesh, const std::vector<Vec3>& vertices) {
  std::vector<Vec3> sums(vertices.size());
  for (const Mesh::Facet& facet : mesh.facets) {
    const auto spoke = [&](std::size_t i) {
      return vertices[facet.vertices[i]] - vertices[facet.vertices[0]];
    };
    Vec3 area;
    for (std::size_t i = 2; i < facet.vertices.size(); ++i) area = area + cross(spoke(i), spoke(i - 1));
    for (const int vertex : facet.vertices) sums[vertex] = sums[vertex] + area;
  }
  return sums;
}

// Each coordinate is a byte, which spans the frame's bounds. A normal is one of the protocol's directions.
void pack_frame(Bytes& out, const Mesh& mesh, const std::vector<Vec3>& vertices) {
  const Bounds box = mapbuilder::bounds(vertices).grown(0.01F);
  const Vec3 step = (box.maxs - box.mins) * (1.0F / 255);
  const std::vector<Vec3> normals = vertex_normals(mesh, vertices);
  pack(out, step, box.mins, name_field<16>("frame"));
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      out.push_back(
          static_cast<std::uint8_t>(std::lround((vertices[i][axis] - box.mins[axis]) / step[axis])));
    }
    out.push_back(pack_direction(normalized(normals[i])));
  }
}

// Some renderers read triangles, and others read fans.
void pack_facet(Bytes& coordinates, Bytes& triangles, Bytes& fans, const Mesh::Facet& facet) {
  const std::size_t first = coordinates.size() / (2 * sizeof(int16_t));
  const auto vertex = [&](std::size_t i) { return static_cast<int16_t>(facet.vertices[i]); };
  const auto texel = [&](std::size_t i) { return static_cast<int16_t>(first + i); };
  pack(fans, -static_cast<int>(facet.vertices.size()));
  for (std::size_t i = 0; i < facet.vertices.size(); ++i) {
    const auto [s, t] = facet.texels[i];
    pack(coordinates, static_cast<int16_t>(s), static_cast<int16_t>(t));
    pack(fans, (s + 0.5F) / kSkinSize, (t + 0.5F) / kSkinSize, facet.vertices[i]);
    if (i >= 2) pack(triangles, vertex(0), vertex(i - 1), vertex(i), texel(0), texel(i - 1), texel(i));
  }
}

}  // namespace

Bytes encode_md2(const Mesh& mesh, std::span<const std::string> skins) {
  Bytes names, coordinates, triangles, frames, fans;
  for (const std::string& skin : skins) pack(names, name_field<64>(skin));
  for (const Mesh::Facet& facet : mesh.facets) pack_facet(coordinates, triangles, fans, facet);
  pack(fans, 0);
  for (const auto& frame : mesh.frames) pack_frame(frames, mesh, frame);

  constexpr int kVersion = 8, kHeaderSize = 68, kTriangleSize = 12;
  const auto size = [](const auto& list) { return static_cast<int>(list.size()); };
  Bytes file, body;
  pack(file, std::array{'I', 'D', 'P', '2'}, kVersion, kSkinSize, kSkinSize, size(frames) / size(mesh.frames),
       size(skins), size(mesh.frames[0]), size(coordinates) / 4, size(triangles) / kTriangleSize,
       size(fans) / 4, size(mesh.frames));
  for (const Bytes* section : {&names, &coordinates, &triangles, &frames, &fans}) {
    pack(file, kHeaderSize + size(body));
    pack(body, *section);
  }
  pack(file, kHeaderSize + size(body), body);
  return file;
}

}  // namespace bulkhead::generator
