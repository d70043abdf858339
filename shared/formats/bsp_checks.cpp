#include "shared/formats/bsp_checks.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace bulkhead::bsp {
namespace {

// Goes through records and keeps the first complaint, so that the rules can be stated one to a line.
class Checker {
 public:
  template <typename Record, typename Rules>
  void each(std::string_view kind, const std::vector<Record>& records, Rules rules) {
    kind_ = kind;
    for (number_ = 0; number_ < records.size() && !error_; ++number_) rules(records[number_]);
  }

  void uses(std::string_view kind, std::uint64_t index, std::size_t count) {
    if (index >= count) refuse_use(kind, index, count);
  }

  // An empty run may start anywhere.
  void uses_run(std::string_view kind, std::uint64_t first, std::uint64_t length, std::size_t count) {
    if (length > 0) uses(kind, first + length - 1, count);
  }

  void uses_child(std::int32_t child, const File& file) {
    if (child < 0) {
      uses("leaf", -1 - child, file.leaves.size());
    } else {
      uses("node", child, file.nodes.size());
    }
  }

  void expect(bool holds, std::string_view complaint) {
    if (!holds && !error_) error_ = fail("{} {} {}", kind_, number_, complaint);
  }

  Status verdict() const { return error_ ? Status(*error_) : kOk; }

 private:
  [[gnu::cold, gnu::noinline]] void refuse_use(std::string_view kind, std::uint64_t index,
                                               std::size_t count) {
    if (!error_) error_ = fail("{} {} uses {} {}, but the map has {}", kind_, number_, kind, index, count);
  }

  std::string_view kind_;
  std::size_t number_ = 0;
  std::optional<Error> error_;
};

void check_brushes(const File& file, Checker& check) {
  check.each("plane", file.planes, [&](const Plane& plane) {
    check.expect(is_finite(plane.normal) && std::isfinite(plane.dist), "has a number that is not finite");
  });
  check.each("brush side", file.brush_sides, [&](const BrushSide<Qbsp>& side) {
    check.uses("plane", side.plane, file.planes.size());
    if (side.texinfo != kNone<Qbsp>) check.uses("texinfo", side.texinfo, file.texinfos.size());
  });
  check.each("brush", file.brushes, [&](const Brush& brush) {
    check.uses_run("brush side", brush.first_side, brush.side_count, file.brush_sides.size());
  });
  check.each("leaf brush", file.leaf_brushes,
             [&](Qbsp::Index brush) { check.uses("brush", brush, file.brushes.size()); });
}

void check_trees(const File& file, Checker& check) {
  check.each("leaf", file.leaves, [&](const Leaf<Qbsp>& leaf) {
    check.uses_run("leaf brush", leaf.first_brush, leaf.brush_count, file.leaf_brushes.size());
    check.uses("area", leaf.area, file.areas.size());
    if (leaf.cluster != kNone<Qbsp>) check.uses("cluster", leaf.cluster, file.cluster_count);
  });
  check.each("node", file.nodes, [&](const Node<Qbsp>& node) {
    check.uses("plane", node.plane, file.planes.size());
    for (const std::int32_t child : node.children) check.uses_child(child, file);
  });
  check.each("model", file.models, [&](const Model& model) {
    check.expect(is_finite(model.mins) && is_finite(model.maxs), "has bounds that are not finite");
    check.uses_child(model.headnode, file);
  });
}

void check_visibility(const File& file, Checker& check) {
  check.each("cluster", file.vis_offsets, [&](const VisOffsets& offsets) {
    check.uses("visibility byte", offsets.pvs, file.visibility.size());
    check.uses("visibility byte", offsets.phs, file.visibility.size());
  });
  std::uint64_t ways_out =
      0;  // The runs of several areas may overlap, so the lump's size does not bound this.
  check.each("area", file.areas, [&](const Area& area) {
    check.uses_run("area portal", area.first_portal, area.portal_count, file.area_portals.size());
    ways_out += area.portal_count;
    check.expect(ways_out <= kMaxAreaPortals, "takes the map past the limit of area portals");
  });
  check.each("area portal", file.area_portals, [&](const AreaPortal& portal) {
    check.uses("area", portal.other_area, file.areas.size());
    check.expect(portal.portal <= kMaxAreaPortals, "has a number past the limit of area portals");
  });
}

void check_faces(const Drawing& drawing, const File& file, Checker& check) {
  check.each("vertex", drawing.vertices,
             [&](const Vec3& vertex) { check.expect(is_finite(vertex), "is not finite"); });
  check.each("face edge", drawing.face_edges, [&](std::int64_t signed_edge) {
    const auto edge = static_cast<std::uint64_t>(std::abs(signed_edge));
    check.uses("edge", edge, drawing.edges.size());
    if (edge >= drawing.edges.size()) return;
    for (const Qbsp::Index vertex : drawing.edges[edge])
      check.uses("vertex", vertex, drawing.vertices.size());
  });
  std::uint64_t edges = 0;
  check.each("face", drawing.faces, [&](const Face<Qbsp>& face) {
    check.uses("plane", face.plane, file.planes.size());
    check.uses("texinfo", face.texinfo, file.texinfos.size());
    check.uses_run("face edge", face.first_edge, face.edge_count, drawing.face_edges.size());
    edges += face.edge_count;
    check.expect(edges <= kMaxFaceEdges, "takes the map past the limit of face edges");
  });
}

void check_users_of_faces(const Drawing& drawing, const File& file, Checker& check) {
  const std::size_t faces = drawing.faces.size();
  check.each("leaf face", drawing.leaf_faces, [&](Qbsp::Index face) { check.uses("face", face, faces); });
  std::uint64_t in_leaves = 0, in_nodes = 0;
  check.each("leaf", file.leaves, [&](const Leaf<Qbsp>& leaf) {
    check.uses_run("leaf face", leaf.first_face, leaf.face_count, drawing.leaf_faces.size());
    in_leaves += leaf.face_count;
    check.expect(in_leaves <= kMaxRecords, "takes the map past the limit of leaf faces");
  });
  check.each("node", file.nodes, [&](const Node<Qbsp>& node) {
    check.uses_run("face", node.first_face, node.face_count, faces);
    in_nodes += node.face_count;
    check.expect(in_nodes <= kMaxFaces, "takes the map past the limit of faces");
  });
  check.each("model", file.models,
             [&](const Model& model) { check.uses_run("face", model.first_face, model.face_count, faces); });
}

}  // namespace

Status check_records(const File& file) {
  if (file.models.empty()) return fail("the map has no models, not even the world");
  Checker check;
  check_brushes(file, check);
  check_trees(file, check);
  check_visibility(file, check);
  return check.verdict();
}

Status check_records(const Drawing& drawing, const File& file) {
  Checker check;
  check_faces(drawing, file, check);
  check_users_of_faces(drawing, file, check);
  return check.verdict();
}

}  // namespace bulkhead::bsp
