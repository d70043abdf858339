#include "mods/arena/mapbuilder/tree.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "shared/abi/contents.h"

namespace bulkhead::mapbuilder {
namespace {

// Renderers refuse a lit face that spans more than 256 texels.
constexpr float kFaceGrid = 240;

// The plane of the two that clients expect in a node.
HalfSpace facing_positive(const HalfSpace& plane) {
  return plane.normal[major_axis(plane.normal)] < 0 ? plane.flipped() : plane;
}

// Few cuts matter most, then balance. Of many faces, a sample is tried.
HalfSpace choose_plane(const std::vector<Face>& faces) {
  constexpr std::size_t kSample = 48;
  std::pair<int, HalfSpace> best{std::numeric_limits<int>::max(), {}};
  for (std::size_t i = 0; i < faces.size(); i += 1 + faces.size() / kSample) {
    std::array<int, 4> counts{};
    for (const Face& face : faces) ++counts[static_cast<int>(position(face.polygon, faces[i].plane))];
    const auto [on, front, back, across] = counts;
    const int cost = 8 * across - 2 * on + std::abs(front - back) + (faces[i].plane.is_axial() ? 0 : 30);
    if (cost < best.first) best = {cost, faces[i].plane};
  }
  return facing_positive(best.second);
}

std::vector<Face> faces_behind(const std::vector<Face>& faces, const HalfSpace& plane) {
  std::vector<Face> kept;
  for (const Face& face : faces) {
    const Position where = position(face.polygon, plane);
    if (where == Position::kBack || where == Position::kAcross) {
      kept.push_back({behind(face.polygon, plane), face.plane, face.texture, face.drawn});
    }
  }
  return kept;
}

class TreeBuilder {
 public:
  TreeBuilder(const Scene& scene, std::size_t model) : scene_(scene), shapes_(scene.models[model].shapes) {
    for (const Shape& shape : shapes_) {
      extend(tree_.box, shape.box);
      if (model == 0 && (shape.is_rock() || shape.is_room() || shape.is_portal()))
        structure_.push_back(shape);
    }
  }

  Tree build() {
    const std::vector<Face> faces = make_faces(shapes_);
    if (faces.empty()) return {};
    const float air_around = shapes_[0].is_rock() ? 0 : 8;
    divide(make_box(tree_.box.grown(air_around)), make_faces(structure_), faces, std::nullopt);
    tree_.brushes = make_brushes(shapes_);
    for (int i = 0; i < std::ssize(tree_.brushes); ++i) list_brush(i, tree_.brushes[i].volume, 0);
    for (const Node& node : tree_.nodes) {
      for (int i = node.first_face; i < node.first_face + node.face_count; ++i) {
        const Face& face = tree_.faces[i];
        list_face(i, face.polygon, node.children[dot(face.plane.normal, node.plane.normal) < 0]);
      }
    }
    weld(tree_.faces);
    return std::move(tree_);
  }

 private:
  Child divide(const Volume& cell, const std::vector<Face>& walls, const std::vector<Face>& faces,
               std::optional<int> cluster) {
    const Polygon points = corners(cell);
    if (points.empty()) return add_leaf({{{}, {}}, kContentsSolid, -1, {}, {}});
    if (walls.empty() && !cluster) cluster = add_cluster(cell);
    if (walls.empty() && faces.empty()) {
      const int contents = contents_at(shapes_, centre(points));
      return add_leaf({bounds(points), contents, contents == kContentsSolid ? -1 : *cluster, {}, {}});
    }

    Node node{choose_plane(walls.empty() ? faces : walls), bounds(points)};
    node.first_face = static_cast<int>(tree_.faces.size());
    for (const Face& face : faces) {
      const bool drawn = face.drawn && !(scene_.textures[face.texture].flags & kSurfaceNoDraw);
      if (drawn && position(face.polygon, node.plane) == Position::kOn) add_face(face);
    }
    node.face_count = static_cast<int>(tree_.faces.size()) - node.first_face;
    const auto index = static_cast<Child>(tree_.nodes.size());
    tree_.nodes.push_back(node);
    for (int side = 0; side < 2; ++side) {
      const HalfSpace limit = side == 0 ? node.plane.flipped() : node.plane;
      const Child child =
          divide(behind(cell, limit), faces_behind(walls, limit), faces_behind(faces, limit), cluster);
      tree_.nodes[index].children[side] = child;
    }
    return index;
  }

  Child add_leaf(Leaf leaf) {
    tree_.leaves.push_back(std::move(leaf));
    return ~static_cast<Child>(tree_.leaves.size() - 1);
  }

  int add_cluster(const Volume& cell) {
    if (structure_.empty() || contents_at(structure_, centre(corners(cell))) == kContentsSolid) return -1;
    tree_.clusters.push_back(cell);
    return static_cast<int>(tree_.clusters.size() - 1);
  }

  void add_face(const Face& face) {
    const Bounds box = bounds(face.polygon);
    for (int axis = 0; axis < 3; ++axis) {
      if (box.maxs[axis] - box.mins[axis] <= kFaceGrid) continue;
      const HalfSpace cut{along(axis),
                          kFaceGrid * std::round((box.mins[axis] + box.maxs[axis]) / 2 / kFaceGrid)};
      if (position(face.polygon, cut) != Position::kAcross) continue;
      for (const HalfSpace& limit : {cut, cut.flipped()})
        add_face({behind(face.polygon, limit), face.plane, face.texture});
      return;
    }
    tree_.faces.push_back(face);
  }

  void list_brush(int brush, const Volume& part, Child at) {
    if (part.empty()) return;
    if (at < 0) return tree_.leaves[~at].brushes.push_back(brush);
    const Node& node = tree_.nodes[at];
    list_brush(brush, behind(part, node.plane.flipped()), node.children[0]);
    list_brush(brush, behind(part, node.plane), node.children[1]);
  }

  void list_face(int face, const Polygon& part, Child at) {
    if (part.empty()) return;
    if (at < 0) return tree_.leaves[~at].faces.push_back(face);
    const Node& node = tree_.nodes[at];
    list_face(face, behind(part, node.plane.flipped()), node.children[0]);
    list_face(face, behind(part, node.plane), node.children[1]);
  }

  const Scene& scene_;
  const std::vector<Shape>& shapes_;
  std::vector<Shape> structure_;
  Tree tree_;
};

}  // namespace

std::optional<Hit> Tree::first_hit(const Vec3& from, const Vec3& to, Child at) const {
  while (at >= 0) {
    const Node& node = nodes[at];
    const float start = node.plane.height(from), end = node.plane.height(to);
    at = node.children[start < 0];
    if ((start < 0) == (end < 0)) continue;
    const Vec3 middle = from + (to - from) * (start / (start - end));
    if (const auto hit = first_hit(from, middle, at)) return hit;
    auto hit = first_hit(middle, to, node.children[end < 0]);
    if (hit && hit->normal == Vec3{}) hit->normal = start < 0 ? -node.plane.normal : node.plane.normal;
    return hit;
  }
  return leaves[~at].contents == kContentsSolid ? std::optional(Hit{from, {}}) : std::nullopt;
}

Tree make_tree(const Scene& scene, std::size_t model) { return TreeBuilder(scene, model).build(); }

}  // namespace bulkhead::mapbuilder
