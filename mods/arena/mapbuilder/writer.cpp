#include "mods/arena/mapbuilder/writer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "mods/arena/mapbuilder/lighting.h"
#include "shared/abi/contents.h"
#include "shared/formats/bsp.h"

namespace bulkhead::mapbuilder {
namespace {

using bsp::Lump;
using std::uint32_t;

// A bit for each cluster, with runs of zero bytes counted.
Bytes compress(const std::vector<bool>& set) {
  Bytes packed((set.size() + 7) / 8), out;
  for (std::size_t i = 0; i < set.size(); ++i) packed[i / 8] |= set[i] << (i % 8);
  for (std::size_t i = 0; i < packed.size(); ++i) {
    if (packed[i] == 0 && i > 0 && packed[i - 1] == 0 && out.back() < 255) {
      ++out.back();
      continue;
    }
    out.push_back(packed[i]);
    if (packed[i] == 0) out.push_back(1);
  }
  return out;
}

Bytes entity_text(const Scene& scene) {
  std::string text;
  for (const script::Options& entity : scene.entities) {
    text += "{\n";
    for (const auto& [key, value] : entity) text += fmt::format("\"{}\" \"{}\"\n", key, value);
    text += "}\n";
  }
  return {text.c_str(), text.c_str() + text.size() + 1};
}

// A file's lumps, as they fill.
class Lumps {
 public:
  // Returns the record's index.
  template <typename Record>
  uint32_t add(Lump lump, const Record& record) {
    append(lump, {reinterpret_cast<const std::uint8_t*>(&record), sizeof record});
    return at(lump).count++;
  }

  // Adds the record unless the lump already has its like.
  template <typename Record>
  uint32_t intern(Lump lump, const Record& record) {
    const std::string key(reinterpret_cast<const char*>(&record), sizeof record);
    const auto [entry, is_new] = at(lump).known.try_emplace(key, count(lump));
    if (is_new) add(lump, record);
    return entry->second;
  }

  // Returns their offset.
  uint32_t append(Lump lump, ByteView more) {
    Bytes& bytes = at(lump).bytes;
    const std::size_t offset = bytes.size();
    bytes.resize(offset + more.size());
    std::copy(more.begin(), more.end(), bytes.data() + offset);
    return static_cast<uint32_t>(offset);
  }

  uint32_t count(Lump lump) { return at(lump).count; }

  Bytes file(const bsp::Magic& magic) const {
    bsp::Header header{magic, bsp::kVersion, {}};
    Bytes out(sizeof header);
    for (int i = 0; i < bsp::kLumpCount; ++i) {
      const Bytes& bytes = lumps_[i].bytes;
      header.lumps[i] = {static_cast<uint32_t>(out.size()), static_cast<uint32_t>(bytes.size())};
      out.insert(out.end(), bytes.begin(), bytes.end());
      out.resize((out.size() + 3) / 4 * 4);
    }
    std::memcpy(out.data(), &header, sizeof header);
    return out;
  }

 private:
  struct Filling {
    Bytes bytes;
    uint32_t count = 0;
    std::map<std::string, uint32_t> known;
  };

  Filling& at(Lump lump) { return lumps_[static_cast<int>(lump)]; }

  std::array<Filling, bsp::kLumpCount> lumps_;
};

template <typename Layout>
class Writer {
 public:
  Writer(const Scene& scene, const Tree& world, const Areas& areas)
      : scene_(scene), areas_(areas), lighting_(scene, world) {}

  Result<Bytes> write(std::span<const Tree> trees, const ClusterSets& pvs) {
    lumps_.append(Lump::kEntities, entity_text(scene_));
    lumps_.add(Lump::kEdges, bsp::Edge<Layout>{});  // An edge's sign is its direction, so 0 cannot be used.
    add_leaf({{{}, {}}, kContentsSolid, -1, {}, {}}, 0, 0);  // Engines insist that leaf 0 is solid.
    for (std::size_t i = 0; i < trees.size(); ++i) add_model(trees[i], scene_.models[i].origin);
    add_areas();
    add_visibility(pvs);
    if (overflowed_) return fail("the map is too large for IBSP's 16-bit indexes; build it as QBSP");
    return lumps_.file(Layout::kMagic);
  }

 private:
  using Index = typename Layout::Index;

  Index index(std::size_t value) {
    overflowed_ |= value >= bsp::kNone<Layout>;
    return static_cast<Index>(value);
  }

  // Rounds by the sign of `outwards`.
  static typename Layout::Corner corner(const Vec3& point, float outwards) {
    typename Layout::Corner whole{};
    for (int axis = 0; axis < 3; ++axis) whole[axis] = outwards * std::ceil(outwards * point[axis]);
    return whole;
  }

  void add_model(const Tree& tree, const Vec3& origin) {
    const auto nodes = static_cast<int>(lumps_.count(Lump::kNodes)),
               leaves = static_cast<int>(lumps_.count(Lump::kLeaves));
    const uint32_t faces = lumps_.count(Lump::kFaces), brushes = lumps_.count(Lump::kBrushes);
    lumps_.add(
        Lump::kModels,
        bsp::Model{tree.box.mins, tree.box.maxs, {}, nodes, faces, static_cast<uint32_t>(tree.faces.size())});
    const auto placed = [&](Child child) { return child >= 0 ? child + nodes : child - leaves; };
    for (const Node& node : tree.nodes) {
      const uint32_t plane = plane_index(node.plane);
      lumps_.add(Lump::kNodes, bsp::Node<Layout>{plane,
                                                 {placed(node.children[0]), placed(node.children[1])},
                                                 corner(node.box.mins, -1),
                                                 corner(node.box.maxs, 1),
                                                 index(faces + node.first_face),
                                                 index(node.face_count)});
      for (const Face& face : std::span(tree.faces).subspan(node.first_face, node.face_count)) {
        add_face(face, plane, dot(face.plane.normal, node.plane.normal) < 0, origin);
      }
    }
    for (const Leaf& leaf : tree.leaves) add_leaf(leaf, faces, brushes);
    for (const Brush& brush : tree.brushes) add_brush(brush);
  }

  void add_leaf(const Leaf& leaf, uint32_t first_face, uint32_t first_brush) {
    const bool is_placed = leaf.cluster >= 0;
    lumps_.add(Lump::kLeaves,
               bsp::Leaf<Layout>{leaf.contents, is_placed ? index(leaf.cluster) : bsp::kNone<Layout>,
                                 index(is_placed ? areas_.of_cluster[leaf.cluster] : 0),
                                 corner(leaf.box.mins, -1), corner(leaf.box.maxs, 1),
                                 index(lumps_.count(Lump::kLeafFaces)), index(leaf.faces.size()),
                                 index(lumps_.count(Lump::kLeafBrushes)), index(leaf.brushes.size())});
    for (const int face : leaf.faces) lumps_.add(Lump::kLeafFaces, index(first_face + face));
    for (const int brush : leaf.brushes) lumps_.add(Lump::kLeafBrushes, index(first_brush + brush));
  }

  void add_brush(const Brush& brush) {
    lumps_.add(Lump::kBrushes, bsp::Brush{lumps_.count(Lump::kBrushSides),
                                          static_cast<uint32_t>(brush.volume.size()), brush.contents});
    for (const Side& side : brush.volume) {
      lumps_.add(Lump::kBrushSides, bsp::BrushSide<Layout>{index(plane_index(side.plane)),
                                                           texinfo_index(side.texture, side.plane)});
    }
  }

  void add_face(const Face& face, uint32_t plane, bool faces_back, const Vec3& origin) {
    const Polygon& polygon = face.polygon;
    bsp::Face<Layout> record{index(plane),
                             faces_back,
                             lumps_.count(Lump::kFaceEdges),
                             index(polygon.size()),
                             texinfo_index(face.texture, face.plane),
                             {255, 255, 255, 255},
                             -1};
    if (const Lightmap light = lighting_.lightmap(face, origin); !light.styles.empty()) {
      std::copy(light.styles.begin(), light.styles.end(), record.light_styles.begin());
      record.lighting = static_cast<int>(lumps_.append(Lump::kLighting, light.samples));
    }
    lumps_.add(Lump::kFaces, record);
    const auto vertex = [&](std::size_t i) {
      return index(lumps_.intern(Lump::kVertices, tidy(polygon[i % polygon.size()])));
    };
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      lumps_.add(Lump::kFaceEdges, lumps_.add(Lump::kEdges, bsp::Edge<Layout>{vertex(i), vertex(i + 1)}));
    }
  }

  void add_areas() {
    // Portals count from 1, and a portal's number must be less than the count of these records.
    lumps_.add(Lump::kAreaPortals, bsp::AreaPortal{});
    for (int area = 0; area < areas_.count; ++area) {
      const uint32_t first = lumps_.count(Lump::kAreaPortals);
      for (uint32_t i = 0; i < areas_.of_portal.size(); ++i) {
        const auto [one, other] = areas_.of_portal[i];
        if (one != area && other != area) continue;
        lumps_.add(Lump::kAreaPortals,
                   bsp::AreaPortal{i + 1, static_cast<uint32_t>(one == area ? other : one)});
      }
      lumps_.add(Lump::kAreas, bsp::Area{lumps_.count(Lump::kAreaPortals) - first, first});
    }
  }

  void add_visibility(const ClusterSets& pvs) {
    const ClusterSets phs = make_phs(pvs);
    Bytes rows;
    const auto add_row = [&](const std::vector<bool>& set) {
      const std::size_t offset = sizeof(uint32_t) + pvs.size() * sizeof(bsp::VisOffsets) + rows.size();
      for (const std::uint8_t byte : compress(set)) rows.push_back(byte);
      return static_cast<uint32_t>(offset);
    };
    lumps_.add(Lump::kVisibility, static_cast<uint32_t>(pvs.size()));
    for (std::size_t i = 0; i < pvs.size(); ++i)
      lumps_.add(Lump::kVisibility, bsp::VisOffsets{add_row(pvs[i]), add_row(phs[i])});
    lumps_.append(Lump::kVisibility, rows);
  }

  // Turns -0 into 0, so that equal records have equal bytes.
  static Vec3 tidy(const Vec3& vector) { return vector + Vec3{}; }

  uint32_t plane_index(const HalfSpace& plane) {
    const auto type = static_cast<uint32_t>(major_axis(plane.normal) + (plane.is_axial() ? 0 : 3));
    return lumps_.intern(Lump::kPlanes, bsp::Plane{tidy(plane.normal), plane.dist + 0, type});
  }

  Index texinfo_index(int texture, const HalfSpace& plane) {
    const auto [right, down] = texture_axes(scene_.textures[texture], plane);
    bsp::Texinfo record{{{{tidy(right.direction), right.offset}, {tidy(down.direction), down.offset}}},
                        scene_.textures[texture].flags,
                        0,
                        {},
                        -1};
    scene_.textures[texture].name.copy(record.texture.data(), record.texture.size() - 1);
    return index(lumps_.intern(Lump::kTexinfos, record));
  }

  const Scene& scene_;
  const Areas& areas_;
  Lighting lighting_;
  Lumps lumps_;
  bool overflowed_ = false;
};

}  // namespace

Result<Bytes> write_map(const Scene& scene, std::span<const Tree> trees, const ClusterSets& pvs,
                        const Areas& areas, MapOptions options) {
  if (options.extended) return Writer<bsp::Qbsp>(scene, trees[0], areas).write(trees, pvs);
  return Writer<bsp::Ibsp>(scene, trees[0], areas).write(trees, pvs);
}

}  // namespace bulkhead::mapbuilder
