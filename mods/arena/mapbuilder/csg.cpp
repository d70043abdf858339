#include "mods/arena/mapbuilder/csg.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "shared/abi/contents.h"

namespace bulkhead::mapbuilder {
namespace {

constexpr int kLiquid = kContentsWater | kContentsSlime | kContentsLava;

// Whether the volume fills the space next to all of the polygon, on the side that `towards` points to.
bool adjoins(const Volume& volume, const Polygon& polygon, const Vec3& towards) {
  return std::all_of(volume.begin(), volume.end(), [&](const Side& side) {
    const Position where = position(polygon, side.plane);
    return where == Position::kBack || (where == Position::kOn && dot(side.plane.normal, towards) < 0);
  });
}

// Finds the parts of one side of one shape that no other shape hides or repeats.
class Exposure {
 public:
  Exposure(std::span<const Shape> shapes, const Shape& shape, const Face& face) : shape_(shape), face_(face) {
    const Bounds box = bounds(face.polygon);
    for (const Shape& other : shapes) {
      if ((!other.is_filler() || other.contents == shape.contents) && meet(other.box, box))
        near_.push_back(&other);
    }
  }

  std::vector<Polygon> parts() {
    collect(face_.polygon, 0);
    return std::move(parts_);
  }

 private:
  // Cuts the polygon by each near shape in turn. Returns whether all of it is exposed; it then stays in one
  // piece.
  bool collect(const Polygon& polygon, std::size_t next) {
    while (next < near_.size() && inside(polygon, near_[next]->volume).empty()) ++next;
    const std::size_t first = parts_.size();
    bool whole = true;
    if (next == near_.size()) {
      whole = is_exposed(polygon);
    } else {
      Polygon rest = polygon;
      for (const Side& side : near_[next]->volume) {
        if (position(rest, side.plane) != Position::kAcross) continue;
        whole &= collect(behind(rest, side.plane.flipped()), next + 1);
        rest = behind(rest, side.plane);
      }
      whole &= collect(rest, next + 1);
    }
    if (whole) {
      parts_.resize(first);
      parts_.push_back(polygon);
    }
    return whole;
  }

  bool is_exposed(const Polygon& polygon) const {
    const Vec3 front = face_.plane.normal, back = -front;
    const Shape *before = last_by(polygon, front, false), *beyond = last_by(polygon, back, false);
    if (is_solid(before)) return false;
    if (!shape_.is_filler())
      return is_solid(beyond) && &shape_ == (before ? std::max(before, beyond) : beyond);
    return !is_solid(beyond) && !last_by(polygon, front, true) && last_by(polygon, back, true) == &shape_;
  }

  const Shape* last_by(const Polygon& polygon, const Vec3& towards, bool filler) const {
    const auto found = std::find_if(near_.rbegin(), near_.rend(), [&](const Shape* shape) {
      return shape->is_filler() == filler && adjoins(shape->volume, polygon, towards);
    });
    return found == near_.rend() ? nullptr : *found;
  }

  static bool is_solid(const Shape* shape) { return shape && !shape->is_room(); }

  const Shape& shape_;
  const Face& face_;
  std::vector<const Shape*> near_;
  std::vector<Polygon> parts_;
};

Face reversed(Face face) {
  std::reverse(face.polygon.begin(), face.polygon.end());
  face.plane = face.plane.flipped();
  return face;
}

// A box is traced as a point against planes that are pushed out by its size. That is exact only if the brush
// also has the planes of its bounds, and those that hold one of its edges and an axis.
void add_bevels(Volume& volume) {
  const Polygon points = corners(volume);
  Volume candidates = make_box(bounds(points));
  for (const Side& side : volume) {
    for (std::size_t i = 0; i < side.polygon.size(); ++i) {
      const Vec3 edge = unit(side.polygon[(i + 1) % side.polygon.size()] - side.polygon[i]);
      for (int axis = 0; axis < 3; ++axis) {
        const Vec3 normal = cross(edge, along(axis));
        if (length(normal) > 0.1F) candidates.push_back({HalfSpace::through(side.polygon[i], normal), 0, {}});
      }
    }
  }
  for (const Side& bevel : candidates) {
    const auto parallel = [&](const Side& side) {
      return dot(side.plane.normal, bevel.plane.normal) > 0.999999F;
    };
    if (position(points, bevel.plane) == Position::kBack &&
        std::none_of(volume.begin(), volume.end(), parallel)) {
      volume.push_back({bevel.plane, volume[0].texture, {}});
    }
  }
}

void add_without(const Brush& brush, const Shape& room, std::vector<Brush>& brushes) {
  if (brush.contents != kContentsSolid || !bounds(corners(brush.volume)).touches(room.box.grown(-0.25F))) {
    brushes.push_back(brush);
    return;
  }
  Volume rest = brush.volume;
  for (const Side& side : room.volume) {
    Volume outside = behind(rest, side.plane.flipped(), side.texture);
    if (!outside.empty()) brushes.push_back({std::move(outside), brush.contents});
    rest = behind(rest, side.plane, side.texture);
  }
}

// Appends `from`, then those of `points` that lie on the way to `to`.
void append_edge(const Vec3& from, const Vec3& to, const Polygon& points, Polygon& out) {
  const float span = length(to - from);
  if (span < kOnPlane) return;
  const Vec3 direction = unit(to - from);
  std::map<float, Vec3> stops{{0, from}};
  for (const Vec3& point : points) {
    const float way = dot(point - from, direction);
    const bool between = way > kOnPlane && way < span - kOnPlane;
    if (between && length(point - from - direction * way) < kOnPlane) stops.emplace(way, point);
  }
  for (const auto& stop : stops) out.push_back(stop.second);
}

}  // namespace

int contents_at(std::span<const Shape> shapes, const Vec3& point) {
  int base = 0, filling = 0;
  for (const Shape& shape : shapes) {
    if (!contains(shape.volume, point)) continue;
    if (shape.is_filler()) {
      filling |= shape.contents;
    } else {
      base = shape.contents;
    }
  }
  return base ? base : filling;
}

std::vector<Face> make_faces(std::span<const Shape> shapes) {
  std::vector<Face> faces;
  for (const Shape& shape : shapes) {
    if (shape.is_rock()) continue;  // Nobody sees it from outside.
    const bool drawn = !shape.is_filler() || (shape.contents & (kLiquid | kContentsWindow));
    for (const Side& side : shape.volume) {
      Face whole{side.polygon, side.plane, side.texture, drawn};
      if (shape.is_room()) whole = reversed(whole);
      for (Polygon& part : Exposure(shapes, shape, whole).parts()) {
        faces.push_back({std::move(part), whole.plane, side.texture, drawn});
        if (shape.contents & kLiquid) faces.push_back(reversed(faces.back()));
      }
    }
  }
  return faces;
}

void weld(std::vector<Face>& faces) {
  constexpr float kGrid = 64;
  std::vector<Bounds> boxes;
  for (Face& face : faces) {
    for (Vec3& point : face.polygon) {
      for (float& coordinate : point.v) coordinate = std::round(coordinate * kGrid) / kGrid;
    }
    boxes.push_back(bounds(face.polygon));
  }
  for (std::size_t i = 0; i < faces.size(); ++i) {
    Polygon near;
    for (std::size_t j = 0; j < faces.size(); ++j) {
      if (meet(boxes[i], boxes[j])) near.insert(near.end(), faces[j].polygon.begin(), faces[j].polygon.end());
    }
    const Polygon& old = faces[i].polygon;
    Polygon joined;
    for (std::size_t k = 0; k < old.size(); ++k) append_edge(old[k], old[(k + 1) % old.size()], near, joined);
    if (joined.size() >= 3) faces[i].polygon = std::move(joined);
  }
}

std::vector<Brush> make_brushes(std::span<const Shape> shapes) {
  std::vector<Brush> brushes;
  for (const Shape& shape : shapes) {
    if (shape.is_room()) {
      for (const Brush& brush : std::exchange(brushes, {})) add_without(brush, shape, brushes);
    } else {
      brushes.push_back({shape.volume, shape.contents});
    }
  }
  for (Brush& brush : brushes) add_bevels(brush.volume);
  return brushes;
}

}  // namespace bulkhead::mapbuilder
