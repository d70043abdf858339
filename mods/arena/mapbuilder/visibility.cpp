#include "mods/arena/mapbuilder/visibility.h"

#include <algorithm>
#include <map>
#include <set>

namespace bulkhead::mapbuilder {
namespace {

bool reaches(const Polygon& polygon, const HalfSpace& plane) {
  const Position where = position(polygon, plane);
  return where == Position::kFront || where == Position::kAcross;
}

// The part of `target` that a line through `source` and then `gap` can reach. A plane that holds an edge of
// one and a corner of the other, and has the two on opposite sides, bounds all such lines beyond the gap.
Polygon in_sight(Polygon target, const Polygon& source, const Polygon& gap) {
  for (const bool edge_of_gap : {false, true}) {
    const Polygon& edges = edge_of_gap ? gap : source;
    for (std::size_t i = 0; i < edges.size() && !target.empty(); ++i) {
      const Vec3 edge = edges[(i + 1) % edges.size()] - edges[i];
      for (const Vec3& corner : edge_of_gap ? source : gap) {
        const Vec3 normal = cross(edge, corner - edges[i]);
        if (length(normal) < 1) continue;
        const auto plane = HalfSpace::through(corner, normal);
        const Position of_source = position(source, plane), of_gap = position(gap, plane);
        if (of_source == Position::kFront && of_gap == Position::kBack) target = behind(target, plane);
        if (of_source == Position::kBack && of_gap == Position::kFront)
          target = behind(target, plane.flipped());
      }
    }
  }
  return target;
}

// Follows every chain of openings that one straight line can pass through.
class SightLines {
 public:
  explicit SightLines(const Openings& openings) : openings_(openings) {
    for (const auto& exits : openings) {
      for (const Opening& opening : exits) {
        flood(opening, opening.to, ahead_[&opening] = std::vector<bool>(openings.size()));
      }
    }
  }

  std::vector<bool> from(std::size_t cluster) {
    seen_.assign(openings_.size(), false);
    seen_[cluster] = true;
    for (const Opening& first : openings_[cluster]) follow(first, first, first.polygon, ahead_.at(&first));
    return seen_;
  }

 private:
  // A quick upper bound on what lies through `first`, which spares most of the exact work.
  void flood(const Opening& first, int cluster, std::vector<bool>& reached) const {
    reached[cluster] = true;
    for (const Opening& next : openings_[cluster]) {
      if (!reached[next.to] && reaches(next.polygon, first.plane) &&
          reaches(first.polygon, next.plane.flipped())) {
        flood(first, next.to, reached);
      }
    }
  }

  void follow(const Opening& first, const Opening& last, const Polygon& gap, std::vector<bool> possible) {
    seen_[last.to] = true;
    possible[last.to] = false;
    for (const Opening& next : openings_[last.to]) {
      if (!possible[next.to] || !reaches(first.polygon, next.plane.flipped())) continue;
      std::vector<bool> beyond = ahead_.at(&next);
      bool has_news = false;
      for (std::size_t i = 0; i < beyond.size(); ++i) {
        beyond[i] = beyond[i] && possible[i];
        has_news |= beyond[i] && !seen_[i];
      }
      if (!has_news) continue;
      Polygon target = behind(next.polygon, first.plane.flipped());
      if (&last != &first) target = in_sight(std::move(target), first.polygon, gap);
      if (!target.empty()) follow(first, next, target, std::move(beyond));
    }
  }

  const Openings& openings_;
  std::map<const Opening*, std::vector<bool>> ahead_;
  std::vector<bool> seen_;
};

void flood_area(const Openings& openings, int cluster, int area, std::vector<int>& areas) {
  if (areas[cluster] != 0) return;
  areas[cluster] = area;
  for (const Opening& opening : openings[cluster]) flood_area(openings, opening.to, area, areas);
}

}  // namespace

Openings find_openings(const std::vector<Volume>& clusters) {
  std::vector<Bounds> boxes(clusters.size());
  std::transform(clusters.begin(), clusters.end(), boxes.begin(),
                 [](const Volume& cell) { return bounds(corners(cell)); });
  Openings openings(clusters.size());
  for (int from = 0; from < std::ssize(clusters); ++from) {
    for (int to = 0; to < std::ssize(clusters); ++to) {
      if (to == from || !meet(boxes[from], boxes[to])) continue;
      for (const Side& side : clusters[from]) {
        Polygon shared = inside(side.polygon, clusters[to]);
        if (!shared.empty()) openings[from].push_back({std::move(shared), side.plane, to});
      }
    }
  }
  return openings;
}

ClusterSets make_pvs(const Openings& openings) {
  SightLines lines(openings);
  ClusterSets pvs;
  for (std::size_t i = 0; i < openings.size(); ++i) pvs.push_back(lines.from(i));
  for (std::size_t a = 0; a < pvs.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) pvs[a][b] = pvs[b][a] = pvs[a][b] || pvs[b][a];
  }
  return pvs;
}

ClusterSets make_phs(const ClusterSets& pvs) {
  ClusterSets phs = pvs;
  for (std::size_t ear = 0; ear < pvs.size(); ++ear) {
    for (std::size_t seen = 0; seen < pvs.size(); ++seen) {
      if (!pvs[ear][seen]) continue;
      for (std::size_t i = 0; i < pvs.size(); ++i) phs[ear][i] = phs[ear][i] || pvs[seen][i];
    }
  }
  return phs;
}

Result<Areas> make_areas(const Model& world, const std::vector<Volume>& clusters, const Openings& openings) {
  // While areas are flooded, the clusters of portal N hold -N, which stops the flood.
  Areas areas{1, std::vector<int>(clusters.size()), {}};
  std::vector<int> lines;
  for (const Shape& shape : world.shapes) {
    if (!shape.is_portal()) continue;
    lines.push_back(shape.line);
    for (std::size_t i = 0; i < clusters.size(); ++i) {
      if (contains(shape.volume, centre(corners(clusters[i]))))
        areas.of_cluster[i] = -static_cast<int>(lines.size());
    }
  }
  for (int i = 0; i < std::ssize(clusters); ++i) {
    if (areas.of_cluster[i] == 0) flood_area(openings, i, areas.count++, areas.of_cluster);
  }

  std::vector<std::set<int>> touched(lines.size());
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    for (const Opening& opening : openings[i]) {
      const int here = areas.of_cluster[i], there = areas.of_cluster[opening.to];
      if (here < 0 && there > 0) touched[-here - 1].insert(there);
    }
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (touched[i].size() != 2) {
      return fail("line {}: portal: it must part 2 areas, not {}; plug every way round it", lines[i],
                  touched[i].size());
    }
    areas.of_portal.push_back({*touched[i].begin(), *touched[i].rbegin()});
  }
  for (int& area : areas.of_cluster) {
    if (area < 0) area = areas.of_portal[-area - 1][0];
  }
  return areas;
}

}  // namespace bulkhead::mapbuilder
