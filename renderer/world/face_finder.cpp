#include "renderer/world/face_finder.h"

#include <utility>

namespace bulkhead::render {

FaceFinder::FaceFinder(const WorldMesh& mesh)
    : mesh_(mesh),
      tree_(mesh.map->geometry()),
      open_nodes_(mesh.nodes.size()),
      last_seen_(mesh.faces.size()),
      last_walked_(mesh.leaves.size()) {}

std::span<const std::uint32_t> FaceFinder::in_world(const Camera& camera, const AreaBits& open_areas) {
  const Map& map = *mesh_.map;
  AreaBits areas = open_areas;
  if (map.locate(camera.eye()).cluster >= 0) {
    map.pvs_around(camera.eye(), next_clusters_);
  } else {
    next_clusters_.clear();
    areas.fill(0xff);
  }
  const NodeRef root = map.model(0).headnode;
  if (walks_ == 0 || next_clusters_ != clusters_ || areas != areas_) {
    clusters_ = next_clusters_;
    areas_ = areas;
    mark_open(root);
  }
  ++walks_;
  found_.clear();
  walk(camera, root, Camera::kAllSides);
  return found_;
}

std::span<const std::uint32_t> FaceFinder::in_model(const Camera& camera, const WorldMesh::Part& model,
                                                    const Stance& stance) {
  found_.clear();
  if (!camera.sees(stance.to_world(model.bounds))) return found_;
  const Vec3 eye = stance.to_local(camera.eye());
  for (std::uint32_t i = model.first_face; i < model.first_face + model.face_count; ++i) {
    if (mesh_.faces[i].height_of(eye) > 0) found_.push_back(i);
  }
  return found_;
}

bool FaceFinder::is_open(const Geometry::Leaf& leaf) const {
  return (clusters_.empty() || has_cluster(clusters_, leaf.cluster)) && has_cluster(areas_, leaf.area);
}

bool FaceFinder::mark_open(NodeRef ref) {
  if (is_leaf(ref)) return is_open(tree_.leaf(ref));
  const bool front = mark_open(tree_.nodes[ref].children[Geometry::kFront]);
  const bool back = mark_open(tree_.nodes[ref].children[Geometry::kBack]);
  open_nodes_[ref] = front || back;
  return front || back;
}

void FaceFinder::walk(const Camera& camera, NodeRef ref, Camera::Sides sides) {
  if (is_leaf(ref) ? !is_open(tree_.leaf(ref)) : !open_nodes_[ref]) return;
  const WorldMesh::Part& part = is_leaf(ref) ? mesh_.leaves[-1 - ref] : mesh_.nodes[ref];
  const std::optional<Camera::Sides> cutting = camera.sides_cutting(part.bounds, sides);
  if (!cutting) return;

  if (is_leaf(ref)) {
    std::uint64_t& walked = last_walked_[-1 - ref];  // Nodes may share a leaf.
    if (std::exchange(walked, walks_) == walks_) return;
    for (const std::uint32_t face : std::span(mesh_.leaf_faces).subspan(part.first_face, part.face_count)) {
      last_seen_[face] = walks_;
    }
    return;
  }

  // A face that is turned to the eye belongs to leaves on the eye's side, so they have been met by its turn.
  const Geometry::Node& node = tree_.nodes[ref];
  const int near = dot(node.normal, camera.eye()) < node.dist ? Geometry::kBack : Geometry::kFront;
  walk(camera, node.children[near], *cutting);
  for (std::uint32_t i = part.first_face; i < part.first_face + part.face_count; ++i) {
    if (last_seen_[i] != walks_) continue;
    const WorldMesh::Face& face = mesh_.faces[i];
    if (face.height_of(camera.eye()) > 0 && camera.sides_cutting(face.bounds, *cutting)) found_.push_back(i);
  }
  walk(camera, node.children[1 - near], *cutting);
}

}  // namespace bulkhead::render
