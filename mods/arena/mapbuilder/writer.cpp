#include "mods/arena/mapbuilder/writer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "bulkhead/constants.h"
#include "mods/arena/mapbuilder/lighting.h"

namespace bulkhead::mapbuilder {
namespace {

// In the order of the file's directory.
enum LumpId {
  kEntities,
  kPlanes,
  kVertices,
  kVisibility,
  kNodes,
  kTexinfo,
  kFaces,
  kLighting,
  kLeaves,
  kLeafFaces,
  kLeafBrushes,
  kEdges,
  kFaceEdges,
  kModels,
  kBrushes,
  kBrushSides,
  kUnused,
  kAreas,
  kAreaPortals,
  kLumpCount
};

// The two formats have the same records. They differ in the width of indexes and the type of bounds.
struct Narrow {
  int value;
};

class Lump {
 public:
  explicit Lump(bool extended) : extended_(extended) {}

  // Returns the record's index.
  template <typename... Fields>
  int add(const Fields&... fields) {
    (put(fields), ...);
    return count_++;
  }

  int count() const { return count_; }
  const Bytes& bytes() const { return bytes_; }
  bool overflowed() const { return overflowed_; }

 private:
  template <typename T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0);
    bytes_.resize(bytes_.size() + sizeof(T));
    std::memcpy(&bytes_[bytes_.size() - sizeof(T)], &value, sizeof(T));
  }

  void put(const Bytes& bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }

  void put(Narrow index) {
    if (extended_) return put(index.value);
    overflowed_ |= index.value >= 0xFFFF;
    bytes_.push_back(static_cast<std::uint8_t>(index.value));
    bytes_.push_back(static_cast<std::uint8_t>(index.value >> 8));
  }

  void put(const Bounds& box) {
    if (extended_) return put(std::array{box.mins, box.maxs});
    for (const float low : box.mins.v) put(Narrow{static_cast<int>(std::floor(low))});
    for (const float high : box.maxs.v) put(Narrow{static_cast<int>(std::ceil(high))});
  }

  Bytes bytes_;
  int count_ = 0;
  bool extended_, overflowed_ = false;
};

// A bit for each cluster. A zero byte is followed by how many of them it stands for.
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

class Writer {
 public:
  Writer(const Scene& scene, const Tree& world, const Areas& areas, bool extended)
      : scene_(scene),
        areas_(areas),
        lighting_(scene, world),
        extended_(extended),
        lumps_(kLumpCount, Lump(extended)) {
    lumps_[kEntities].add(entity_text(scene));
    lumps_[kEdges].add(Narrow{0}, Narrow{0});  // An edge's sign is its direction, so 0 cannot be used.
    add_leaf({{{}, {}}, CONTENTS_SOLID, -1, {}, {}}, 0, 0);  // Engines insist that leaf 0 is solid.
    add_areas();
  }

  void add_model(const Tree& tree, const Vec3& origin) {
    const int nodes = lumps_[kNodes].count(), leaves = lumps_[kLeaves].count(),
              faces = lumps_[kFaces].count(), brushes = lumps_[kBrushes].count();
    lumps_[kModels].add(tree.box.mins, tree.box.maxs, Vec3{}, nodes, faces,
                        static_cast<int>(tree.faces.size()));
    const auto placed = [&](Child child) { return child >= 0 ? child + nodes : child - leaves; };
    for (const Node& node : tree.nodes) {
      const int plane = plane_index(node.plane);
      lumps_[kNodes].add(plane, placed(node.children[0]), placed(node.children[1]), node.box,
                         Narrow{faces + node.first_face}, Narrow{node.face_count});
      for (const Face& face : std::span(tree.faces).subspan(node.first_face, node.face_count)) {
        add_face(face, plane, dot(face.plane.normal, node.plane.normal) < 0, origin);
      }
    }
    for (const Leaf& leaf : tree.leaves) add_leaf(leaf, faces, brushes);
    for (const Brush& brush : tree.brushes) add_brush(brush);
  }

  void add_visibility(const ClusterSets& pvs) {
    const ClusterSets phs = make_phs(pvs);
    const int count = static_cast<int>(pvs.size());
    lumps_[kVisibility].add(count);
    Bytes rows;
    for (int cluster = 0; cluster < count; ++cluster) {
      for (const Bytes& row : {compress(pvs[cluster]), compress(phs[cluster])}) {
        lumps_[kVisibility].add(4 + 8 * count + static_cast<int>(rows.size()));
        rows.insert(rows.end(), row.begin(), row.end());
      }
    }
    lumps_[kVisibility].add(rows);
  }

  Result<Bytes> finish() const {
    constexpr int kVersion = 38, kHeaderSize = 8 + 8 * kLumpCount;
    Lump file(extended_);
    file.add(std::array{extended_ ? 'Q' : 'I', 'B', 'S', 'P'}, kVersion);
    Bytes body;
    for (const Lump& lump : lumps_) {
      if (lump.overflowed()) return fail("the map is too large for IBSP's 16-bit indexes; build it as QBSP");
      file.add(kHeaderSize + static_cast<int>(body.size()), static_cast<int>(lump.bytes().size()));
      body.insert(body.end(), lump.bytes().begin(), lump.bytes().end());
      body.resize((body.size() + 3) / 4 * 4);
    }
    file.add(body);
    return file.bytes();
  }

 private:
  void add_areas() {
    Lump& links = lumps_[kAreaPortals];
    links.add(0, 0);  // Portals count from 1, and a portal's number must be less than the count of links.
    for (int area = 0; area < areas_.count; ++area) {
      const int first = links.count();
      for (int i = 0; i < std::ssize(areas_.of_portal); ++i) {
        const auto [one, other] = areas_.of_portal[i];
        if (one == area || other == area) links.add(i + 1, one == area ? other : one);
      }
      lumps_[kAreas].add(links.count() - first, first);
    }
  }

  void add_leaf(const Leaf& leaf, int first_face, int first_brush) {
    lumps_[kLeaves].add(leaf.contents, Narrow{leaf.cluster},
                        Narrow{leaf.cluster < 0 ? 0 : areas_.of_cluster[leaf.cluster]}, leaf.box,
                        Narrow{lumps_[kLeafFaces].count()}, Narrow{static_cast<int>(leaf.faces.size())},
                        Narrow{lumps_[kLeafBrushes].count()}, Narrow{static_cast<int>(leaf.brushes.size())});
    for (const int face : leaf.faces) lumps_[kLeafFaces].add(Narrow{first_face + face});
    for (const int brush : leaf.brushes) lumps_[kLeafBrushes].add(Narrow{first_brush + brush});
  }

  void add_brush(const Brush& brush) {
    lumps_[kBrushes].add(lumps_[kBrushSides].count(), static_cast<int>(brush.volume.size()), brush.contents);
    for (const Side& side : brush.volume) {
      lumps_[kBrushSides].add(Narrow{plane_index(side.plane)},
                              Narrow{texinfo_index(side.texture, side.plane)});
    }
  }

  void add_face(const Face& face, int plane, bool faces_back, const Vec3& origin) {
    using Styles = std::array<std::uint8_t, 4>;
    const Bytes light = lighting_.lightmap(face, origin);
    const Polygon& polygon = face.polygon;
    lumps_[kFaces].add(Narrow{plane}, Narrow{faces_back}, lumps_[kFaceEdges].count(),
                       Narrow{static_cast<int>(polygon.size())},
                       Narrow{texinfo_index(face.texture, face.plane)},
                       light.empty() ? Styles{255, 255, 255, 255} : Styles{0, 255, 255, 255},
                       light.empty() ? -1 : static_cast<int>(lumps_[kLighting].bytes().size()));
    lumps_[kLighting].add(light);
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const int from = vertex_index(polygon[i]), to = vertex_index(polygon[(i + 1) % polygon.size()]);
      lumps_[kFaceEdges].add(lumps_[kEdges].add(Narrow{from}, Narrow{to}));
    }
  }

  // Adds the record unless the lump has one with that key.
  template <typename... Fields>
  int intern(LumpId id, const std::array<float, 4>& key, const Fields&... fields) {
    const auto [entry, is_new] = known_[id].try_emplace(key, lumps_[id].count());
    if (is_new) lumps_[id].add(fields...);
    return entry->second;
  }

  int vertex_index(const Vec3& point) { return intern(kVertices, {point[0], point[1], point[2]}, point); }

  int plane_index(const HalfSpace& plane) {
    const Vec3 normal = plane.normal + Vec3{};  // Turns -0 into 0.
    const int type = major_axis(normal) + (plane.is_axial() ? 0 : 3);
    return intern(kPlanes, {normal[0], normal[1], normal[2], plane.dist}, normal, plane.dist, type);
  }

  int texinfo_index(int texture, const HalfSpace& plane) {
    const auto [right, down] = texture_axes(plane);
    std::array<char, 32> name{};
    scene_.textures[texture].name.copy(name.data(), name.size() - 1);
    constexpr int kValue = 0, kNextFrame = -1;
    return intern(kTexinfo, {static_cast<float>(texture), right[0], right[1], down[2]}, right, 0.0F, down,
                  0.0F, scene_.textures[texture].flags, kValue, name, kNextFrame);
  }

  const Scene& scene_;
  const Areas& areas_;
  Lighting lighting_;
  bool extended_;
  std::vector<Lump> lumps_;
  std::array<std::map<std::array<float, 4>, int>, kLumpCount> known_;
};

}  // namespace

Result<Bytes> write_map(const Scene& scene, std::span<const Tree> trees, const ClusterSets& pvs,
                        const Areas& areas, MapOptions options) {
  Writer writer(scene, trees[0], areas, options.extended);
  for (std::size_t i = 0; i < trees.size(); ++i) writer.add_model(trees[i], scene.models[i].origin);
  writer.add_visibility(pvs);
  return writer.finish();
}

}  // namespace bulkhead::mapbuilder
