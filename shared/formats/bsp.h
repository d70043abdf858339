// The records of a Quake II map, as they lie in the file: a header, then lumps, each an array of one record.
//
// IBSP is id's format. QBSP differs only in that its 16-bit indexes have 32 bits and its 16-bit coordinates
// are floats, so the records that hold either are templates over the two layouts.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "shared/math/vec3.h"

namespace bulkhead::bsp {

using Magic = std::array<char, 4>;

struct Ibsp {
  static constexpr Magic kMagic = {'I', 'B', 'S', 'P'};
  using Index = std::uint16_t;
  using Corner = std::array<std::int16_t, 3>;
};

struct Qbsp {
  static constexpr Magic kMagic = {'Q', 'B', 'S', 'P'};
  using Index = std::uint32_t;
  using Corner = std::array<float, 3>;
};

inline constexpr std::int32_t kVersion = 38;

// The cluster of a solid leaf, or the texinfo of a side that has none.
template <typename Layout>
inline constexpr auto kNone = std::numeric_limits<typename Layout::Index>::max();

enum class Lump {
  kEntities,  // Text.
  kPlanes,
  kVertices,    // Vec3.
  kVisibility,  // A 32-bit count of clusters, a VisOffsets for each, then the rows.
  kNodes,
  kTexinfos,
  kFaces,
  kLighting,  // Red, green and blue bytes.
  kLeaves,
  kLeafFaces,    // Index.
  kLeafBrushes,  // Index.
  kEdges,
  kFaceEdges,  // 32-bit edge numbers, negated for an edge that runs backwards.
  kModels,
  kBrushes,
  kBrushSides,
  kUnused,
  kAreas,
  kAreaPortals,
};
inline constexpr int kLumpCount = 19;

struct Extent {
  std::uint32_t offset, size;  // In bytes.
};

struct Header {
  Magic magic;
  std::int32_t version;
  std::array<Extent, kLumpCount> lumps;
};

struct Plane {
  Vec3 normal;
  float dist;
  std::uint32_t type;  // 0 to 2: the normal is that axis. 3 to 5: it is nearest to axis type - 3.
};

// From the start of the lump. A row has a bit for each cluster; a zero byte in it is followed by the number
// of zero bytes that it stands for.
struct VisOffsets {
  std::uint32_t pvs, phs;
};

template <typename Layout>
struct Node {
  std::uint32_t plane;
  std::array<std::int32_t, 2> children;  // Front, then back. Leaf N is written as -1 - N.
  typename Layout::Corner mins, maxs;
  typename Layout::Index first_face, face_count;
};

struct Texinfo {
  struct Axis {
    Vec3 direction;
    float offset;
  };
  std::array<Axis, 2> axes;
  std::int32_t flags, value;
  std::array<char, 32> texture;
  std::int32_t next_frame;  // -1 if it is not animated.
};

template <typename Layout>
struct Face {
  typename Layout::Index plane, faces_back;
  std::uint32_t first_edge;
  typename Layout::Index edge_count, texinfo;
  std::array<std::uint8_t, 4> light_styles;  // 255 ends the list.
  std::int32_t lighting;                     // An offset into that lump, or -1.
};

template <typename Layout>
struct Leaf {
  std::int32_t contents;
  typename Layout::Index cluster, area;
  typename Layout::Corner mins, maxs;
  typename Layout::Index first_face, face_count;    // In kLeafFaces.
  typename Layout::Index first_brush, brush_count;  // In kLeafBrushes.
};

template <typename Layout>
using Edge = std::array<typename Layout::Index, 2>;

struct Model {
  Vec3 mins, maxs, origin;
  std::int32_t headnode;  // Written like a node's child.
  std::uint32_t first_face, face_count;
};

struct Brush {
  std::uint32_t first_side, side_count;
  std::int32_t contents;
};

template <typename Layout>
struct BrushSide {
  typename Layout::Index plane, texinfo;
};

struct Area {
  std::uint32_t portal_count, first_portal;
};

// A way out of an area. The portal's number is the `style` of the entity that opens it.
struct AreaPortal {
  std::uint32_t portal, other_area;
};

static_assert(sizeof(Header) == 160 && sizeof(Plane) == 20 && sizeof(Texinfo) == 76 && sizeof(Model) == 48);
static_assert(sizeof(Node<Ibsp>) == 28 && sizeof(Leaf<Ibsp>) == 28 && sizeof(Face<Ibsp>) == 20);
static_assert(sizeof(Node<Qbsp>) == 44 && sizeof(Leaf<Qbsp>) == 52 && sizeof(Face<Qbsp>) == 28);

}  // namespace bulkhead::bsp
