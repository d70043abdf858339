// The readers of models and sprites. Their errors do not name the file.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/math/vec3.h"
#include "shared/media/image.h"

namespace bulkhead {

// An animated mesh. It has at least one frame and one triangle, every index is in range, and every number is
// finite. The file's OpenGL commands only repeat the triangles, and some tools write none, so they are not
// read.
struct Md2 {
  // Each is at least twice id's.
  static constexpr int kMaxSkins = 256, kMaxVertices = 8192, kMaxTriangles = 16384, kMaxFrames = 1024;

  struct Vertex {
    std::array<std::uint8_t, 3> position;  // Times the frame's scale, plus its offset.
    std::uint8_t normal;                   // One of the protocol's directions. This index is not checked.
  };

  struct Frame {
    Vec3 scale, offset;
    std::vector<Vertex> vertices;
  };

  struct Triangle {
    std::array<std::uint16_t, 3> vertices, texels;  // Clockwise.
  };

  static bool has_magic(ByteView file) { return as_text(file).starts_with("IDP2"); }
  static Result<Md2> parse(ByteView file);

  Size skin_size;  // Above zero.
  std::vector<std::string> skins;
  std::vector<std::array<std::int16_t, 2>> texels;
  std::vector<Triangle> triangles;
  std::vector<Frame> frames;
};

// Pictures that face the viewer. It has at least one.
struct Sprite {
  static constexpr int kMaxFrames = 256;

  struct Frame {
    Size size;        // In the world's units.
    int left, below;  // How much of it lies to the left of the origin, and under it.
    std::string picture;
  };

  static bool has_magic(ByteView file) { return as_text(file).starts_with("IDS2"); }
  static Result<Sprite> parse(ByteView file);

  std::vector<Frame> frames;
};

}  // namespace bulkhead
