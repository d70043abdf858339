#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/abi/physics.h"
#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/world/geometry.h"
#include "shared/world/survey.h"
#include "shared/world/visibility.h"

namespace bulkhead {

// A level's fixed shape. It never changes once loaded, and keeps no reference to the file.
//
// The file is untrusted: loading refuses one that could make any query crash or run without bound. The limits
// are in shared/formats/bsp_file.h and survey.h. Queries take any float, finite or not.
class Map {
 public:
  struct Model {
    Vec3 mins, maxs;  // As setmodel gives them: 1 wider than in the file.
    NodeRef headnode;
  };

  struct Spot {
    int cluster;  // -1 inside a wall.
    int area;
  };

  // Two areas that are joined while a portal is open.
  struct Passage {
    int portal, from_area, to_area;
  };

  // Only traces need them. They are checked either way.
  enum class Brushes { kKept, kLeftOut };

  // The error does not name the file.
  static Result<std::unique_ptr<Map>> load(ByteView file, Brushes brushes = Brushes::kKept);
  // The same, a little sooner, for a file that load() has accepted.
  static Result<std::unique_ptr<Map>> load_again(ByteView file);

  std::string_view entities() const { return entities_; }

  // The world is model 0, and the inline model "*N" is model N. Throws for a number that is out of range.
  int model_count() const { return static_cast<int>(models_.size()); }
  const Model& model(int number) const { return models_.at(number); }

  int cluster_count() const { return cluster_count_; }
  int area_count() const { return area_count_; }
  int portal_count() const { return portal_count_; }
  std::span<const Passage> passages() const { return passages_; }

  Spot locate(const Vec3& point) const;

  // The clusters that can be seen or heard from a cluster; none from one that is out of range, such as -1. A
  // row is valid at least until the next call of the same function.
  std::size_t row_bytes() const { return pvs_.row_bytes(); }
  ByteView pvs(int cluster) const { return pvs_.row(cluster); }
  ByteView phs(int cluster) const { return phs_.row(cluster); }

  // What can be seen from anywhere near the eye, since a client draws from between two frames' positions. It
  // sets the size of `row`, and counts as a call of pvs().
  void pvs_around(const Vec3& eye, Bytes& row) const;

  // Whether the row has a cluster under a node or leaf; false if there is no such node or leaf. It reads the
  // row once at most, whatever a mod has written. That is exact where clusters are numbered in the tree's
  // order, as compilers do it, and otherwise errs toward true.
  bool any_cluster_under(int headnode, ByteView row) const;

  const Geometry& geometry() const { return geometry_; }
  Hull hull(int model_number) const { return {geometry_, model(model_number).headnode}; }

  // The first is blank, for a miss and for a side without a texture.
  std::span<const Surface> surfaces() const { return surfaces_; }

 private:
  static Result<std::unique_ptr<Map>> of(const Result<bsp::File>& parsed, Brushes brushes);
  Map(const bsp::File& file, Geometry geometry, std::vector<ClusterSpan> clusters_under);

  std::string entities_;
  Geometry geometry_;
  std::vector<ClusterSpan> clusters_under_;  // By node.
  std::vector<Model> models_;
  std::vector<Surface> surfaces_;
  std::vector<Passage> passages_;
  int cluster_count_, area_count_, portal_count_;
  ClusterRows pvs_, phs_;
};

}  // namespace bulkhead
