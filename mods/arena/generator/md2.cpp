#include "mods/arena/generator/md2.h"

#include <cmath>

#include "mods/arena/generator/packer.h"

namespace bulkhead::generator {
namespace {

using std::int16_t;

constexpr int kSwatches = 256;

// In the table of normals that clients share. The shading is in the swatches, so all of a model faces the
// light.
constexpr std::uint8_t kNormalUp = 5;

std::array<int16_t, 2> swatch_centre(int swatch) {
  return {static_cast<int16_t>(swatch % 16 * kSwatchSize + kSwatchSize / 2),
          static_cast<int16_t>(swatch / 16 * kSwatchSize + kSwatchSize / 2)};
}

// Each coordinate is a byte, which spans the frame's bounds.
void pack_frame(Bytes& out, const std::vector<Vec3>& vertices) {
  const Bounds box = mapbuilder::bounds(vertices).grown(0.01F);
  const Vec3 step = (box.maxs - box.mins) * (1.0F / 255);
  pack(out, step, box.mins, name_field<16>("frame"));
  for (const Vec3& vertex : vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      out.push_back(static_cast<std::uint8_t>(std::lround((vertex[axis] - box.mins[axis]) / step[axis])));
    }
    out.push_back(kNormalUp);
  }
}

// Software renderers read triangles, and OpenGL ones read fans.
void pack_facet(Bytes& triangles, Bytes& fans, const Mesh::Facet& facet) {
  const auto swatch = static_cast<int16_t>(facet.swatch);
  const auto vertex = [&](std::size_t i) { return static_cast<int16_t>(facet.vertices[i]); };
  for (std::size_t i = 2; i < facet.vertices.size(); ++i)
    pack(triangles, vertex(0), vertex(i - 1), vertex(i), swatch, swatch, swatch);
  pack(fans, -static_cast<int>(facet.vertices.size()));
  const auto [s, t] = swatch_centre(swatch);
  for (const int index : facet.vertices)
    pack(fans, static_cast<float>(s) / kSkinSize, static_cast<float>(t) / kSkinSize, index);
}

}  // namespace

Bytes encode_md2(const Mesh& mesh, std::string_view skin, int skin_count) {
  Bytes skins, coordinates, triangles, frames, fans;
  for (int i = 0; i < skin_count; ++i) pack(skins, name_field<64>(skin));
  for (int swatch = 0; swatch < kSwatches; ++swatch) pack(coordinates, swatch_centre(swatch));
  for (const Mesh::Facet& facet : mesh.facets) pack_facet(triangles, fans, facet);
  pack(fans, 0);
  for (const auto& frame : mesh.frames) pack_frame(frames, frame);

  constexpr int kVersion = 8, kHeaderSize = 68, kTriangleSize = 12;
  const auto size = [](const auto& list) { return static_cast<int>(list.size()); };
  Bytes file, body;
  pack(file, std::array{'I', 'D', 'P', '2'}, kVersion, kSkinSize, kSkinSize, size(frames) / size(mesh.frames),
       skin_count, size(mesh.frames[0]), kSwatches, size(triangles) / kTriangleSize, size(fans) / 4,
       size(mesh.frames));
  for (const Bytes* section : {&skins, &coordinates, &triangles, &frames, &fans}) {
    pack(file, kHeaderSize + size(body));
    pack(body, *section);
  }
  pack(file, kHeaderSize + size(body), body);
  return file;
}

}  // namespace bulkhead::generator
