// A map's faces, made ready for drawing. Nothing in this box knows of OpenGL or reads any file but the map.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "renderer/world/light_patch.h"
#include "shared/world/map.h"

namespace bulkhead::render {

// How a face is drawn.
struct Material {
  enum class Kind { kLit, kUnlit, kWarped, kSky };

  Kind kind = Kind::kLit;
  bool flows = false;
  float alpha = 1;
  std::vector<std::uint32_t> frames;  // In WorldMesh::textures. Only the sky has none.

  bool operator<(const Material& other) const;
};

// It never changes once built, and every index in it is in range.
struct WorldMesh {
  static constexpr std::size_t kMaxTextures = 4096, kMaxMaterials = 16384;
  static constexpr std::size_t kMaxAnimationFrames = 64;  // Any more are left out.

  struct Vertex {
    Vec3 position;
    std::array<float, 2> texel;
    std::array<float, 2> light;  // In the atlas, from 0 to 1.
  };

  // A convex polygon, clockwise from the front.
  struct Face {
    Vec3 normal;
    float dist = 0;
    Bounds bounds;
    std::uint32_t first_vertex = 0, vertex_count = 0;  // A face that is never drawn has none.
    std::uint32_t material = 0;

    float height_of(const Vec3& point) const { return dot(normal, point) - dist; }
  };

  // A node, a leaf or a model. The run of a leaf is in `leaf_faces`.
  struct Part {
    Bounds bounds;
    std::uint32_t first_face, face_count;
  };

  // The error does not name the file.
  static Result<WorldMesh> build(ByteView file);

  bool has_sky() const;

  std::unique_ptr<Map> map;  // It has the tree and the visibility.
  std::vector<Part> nodes, leaves, models;
  std::vector<std::uint32_t> leaf_faces;

  std::vector<Vertex> vertices;
  std::vector<Face> faces;
  std::vector<Material> materials;
  std::vector<std::string> textures;  // Without the folder "textures/" or an extension.

  std::vector<LightPatch> patches;  // One for each face.
  Bytes lighting;
  int atlas_side = 0;
};

}  // namespace bulkhead::render
