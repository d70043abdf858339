#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/formats/bsp.h"

namespace bulkhead::bsp {

// The limits bound the memory that a hostile file can claim. All are well above id's, except that of areas,
// which the protocol fixes.
inline constexpr std::size_t kMaxFileBytes = 512 << 20;
inline constexpr std::size_t kMaxEntityBytes = 8 << 20;
inline constexpr std::size_t kMaxVisibilityBytes = 64 << 20;
inline constexpr std::size_t kMaxRecords = 1 << 20;  // Of each kind that has no limit of its own.
inline constexpr std::size_t kMaxBrushSides = 1 << 22;
inline constexpr std::size_t kMaxModels = 8192;
inline constexpr std::size_t kMaxClusters = 65536;
inline constexpr std::size_t kMaxAreas = 256;
inline constexpr std::size_t kMaxAreaPortals = 8192;
inline constexpr std::size_t kMaxFaces = 1 << 18;
inline constexpr std::size_t kMaxFaceEdges = 1 << 21;
inline constexpr std::size_t kMaxLightingBytes = 128 << 20;

// Fills the span from that offset of a file.
using Source = std::function<Status(std::uint64_t offset, std::span<std::uint8_t> into)>;

Status check_header(std::uint64_t file_size, const Source& source);

// A map file with only the lumps that File::parse reads: about a third of it. One whose lumps overlap or end
// past its end is read whole.
Result<Bytes> read_shape(std::uint64_t file_size, const Source& source);

// The lumps that a server needs, in QBSP's layout whichever the file has. Those that only serve drawing are
// neither read nor checked.
//
// Every index in these lumps that leads to another of them is in range, and planes and the bounds of models
// are finite. Whether the nodes form trees is left to whoever walks them.
struct File {
  static Result<File> parse(ByteView bytes);
  // Only for bytes that parse() has accepted, since it does not check the records.
  static Result<File> parse_again(ByteView bytes);

  std::string_view entities;  // Up to the first NUL. This and `visibility` point into the parsed bytes.
  ByteView visibility;
  std::vector<VisOffsets> vis_offsets;  // One for each cluster, or none if visibility was not compiled.
  std::size_t cluster_count = 0;
  std::vector<Plane> planes;
  std::vector<Node<Qbsp>> nodes;
  std::vector<Texinfo> texinfos;
  std::vector<Leaf<Qbsp>> leaves;
  std::vector<Qbsp::Index> leaf_brushes;
  std::vector<Model> models;  // At least the world.
  std::vector<Brush> brushes;
  std::vector<BrushSide<Qbsp>> brush_sides;
  std::vector<Area> areas;  // At least area 0, which is the outside.
  std::vector<AreaPortal> area_portals;
};

// The lumps that only a renderer needs, likewise in QBSP's layout.
//
// Every index in or into them is in range, except a face's offset into the lighting, whose length depends on
// the face's shape. Vertices are finite. The runs of all faces, of all leaves, or of all nodes add up to no
// more than the limit of their lump, even if they overlap.
struct Drawing {
  // `file` is what File::parse made of the same bytes.
  static Result<Drawing> parse(ByteView bytes, const File& file);

  std::vector<Vec3> vertices;
  std::vector<Edge<Qbsp>> edges;
  std::vector<std::int32_t> face_edges;
  std::vector<Face<Qbsp>> faces;
  std::vector<Qbsp::Index> leaf_faces;
  ByteView lighting;  // Points into the parsed bytes.
};

}  // namespace bulkhead::bsp
