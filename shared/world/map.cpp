#include "shared/world/map.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace bulkhead {
namespace {

std::vector<Map::Model> models_of(const bsp::File& file) {
  std::vector<Map::Model> models;
  for (const bsp::Model& model : file.models) {
    const Bounds bounds = Bounds{model.mins, model.maxs}.grown(1);
    models.push_back({bounds.mins, bounds.maxs, model.headnode});
  }
  return models;
}

std::vector<Surface> surfaces_of(const bsp::File& file) {
  std::vector<Surface> surfaces(1);
  surfaces.reserve(1 + file.texinfos.size());
  for (const bsp::Texinfo& texinfo : file.texinfos) {
    Surface& surface = surfaces.emplace_back(Surface{{}, texinfo.flags, texinfo.value});
    const char* const name = texinfo.texture.data();
    std::copy(name, std::find(name, name + sizeof(surface.name) - 1, '\0'), surface.name);
  }
  return surfaces;
}

// Some maps have portals to area 0, the outside. They work like any other.
std::vector<Map::Passage> passages_of(const bsp::File& file) {
  std::vector<Map::Passage> passages;
  for (std::size_t from = 0; from < file.areas.size(); ++from) {
    for (std::size_t i = 0; i < file.areas[from].portal_count; ++i) {
      const bsp::AreaPortal& way = file.area_portals[file.areas[from].first_portal + i];
      passages.push_back(
          {static_cast<int>(way.portal), static_cast<int>(from), static_cast<int>(way.other_area)});
    }
  }
  return passages;
}

// The real engines accept any number up to and including the count of records, used or not.
int portal_count_of(const bsp::File& file) {
  std::size_t highest = file.area_portals.size();
  for (const bsp::AreaPortal& way : file.area_portals) highest = std::max<std::size_t>(highest, way.portal);
  return static_cast<int>(highest) + 1;
}

}  // namespace

Result<std::unique_ptr<Map>> Map::load(ByteView file, Brushes brushes) {
  return of(bsp::File::parse(file), brushes);
}

Result<std::unique_ptr<Map>> Map::load_again(ByteView file) {
  return of(bsp::File::parse_again(file), Brushes::kKept);
}

Result<std::unique_ptr<Map>> Map::of(const Result<bsp::File>& parsed, Brushes brushes) {
  if (!parsed) return parsed.error();
  Result<std::vector<ClusterSpan>> clusters_under = survey_trees(*parsed);
  if (!clusters_under) return clusters_under.error();
  Geometry geometry = Geometry::trees_of(*parsed);
  if (brushes == Brushes::kKept) geometry.add_brushes(*parsed);
  return std::unique_ptr<Map>(new Map(*parsed, std::move(geometry), *std::move(clusters_under)));
}

Map::Map(const bsp::File& file, Geometry geometry, std::vector<ClusterSpan> clusters_under)
    : entities_(file.entities),
      geometry_(std::move(geometry)),
      clusters_under_(std::move(clusters_under)),
      models_(models_of(file)),
      surfaces_(surfaces_of(file)),
      passages_(passages_of(file)),
      cluster_count_(static_cast<int>(file.cluster_count)),
      area_count_(static_cast<int>(file.areas.size())),
      portal_count_(portal_count_of(file)),
      pvs_(file, &bsp::VisOffsets::pvs),
      phs_(file, &bsp::VisOffsets::phs) {}

Map::Spot Map::locate(const Vec3& point) const {
  const Geometry::Leaf& leaf = hull(0).leaf_at(point);
  return {leaf.cluster, leaf.area};
}

void Map::pvs_around(const Vec3& eye, Bytes& row) const {
  constexpr float kReach = 8;
  std::array<const Geometry::Leaf*, 64> room;
  const auto touched = hull(0).leaves_touching(Bounds4::of(eye, eye).grown(splat(kReach)), room);

  row.assign(row_bytes(), 0);
  int previous = -1;  // The leaves of one cluster come together.
  for (const Geometry::Leaf* leaf : touched.leaves) {
    if (leaf->cluster < 0 || leaf->cluster == previous) continue;
    previous = leaf->cluster;
    std::transform(row.begin(), row.end(), pvs(leaf->cluster).begin(), row.begin(), std::bit_or<>());
  }
}

bool Map::any_cluster_under(int headnode, ByteView row) const {
  if (is_leaf(headnode)) {
    return std::cmp_less(-1 - headnode, geometry_.leaves.size()) &&
           has_cluster(row, geometry_.leaf(headnode).cluster);
  }
  if (std::cmp_greater_equal(headnode, clusters_under_.size())) return false;
  return has_cluster_between(row, clusters_under_[headnode].first, clusters_under_[headnode].last);
}

}  // namespace bulkhead
