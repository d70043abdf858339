// Models are convex solids, grouped in parts that swing about a pivot. X is forwards, Y left, Z up.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "mods/arena/generator/generator.h"
#include "mods/arena/generator/md2.h"
#include "mods/arena/generator/skin.h"
#include "shared/math/angles.h"

namespace bulkhead::generator {
namespace {

using mapbuilder::along;
using mapbuilder::HalfSpace;
using mapbuilder::Volume;
using script::Reader;

Volume cube_around(const Vec3& centre, float radius) {
  return mapbuilder::make_box(Bounds{centre, centre}.grown(radius));
}

Volume read_box(Reader& in) {
  const Bounds box = mapbuilder::bounds({in.point(), in.point()});
  const float bevel = in.number("bevel", 0);
  Volume volume = mapbuilder::make_box(box);
  for (int edge = 0; edge < 12 && bevel > 0; ++edge) {
    const int u = edge / 4, v = (u + 1) % 3;
    const Vec3 corner = along(u, edge & 1 ? box.maxs[u] - bevel : box.mins[u] + bevel) +
                        along(v, edge & 2 ? box.maxs[v] : box.mins[v]);
    volume =
        behind(volume, HalfSpace::through(corner, along(u, edge & 1 ? 1 : -1) + along(v, edge & 2 ? 1 : -1)));
  }
  return volume;
}

Volume read_tube(Reader& in) {
  const Vec3 from = in.point(), to = in.point(), axis = normalized(to - from);
  const float radius = in.number(), end = in.number("end", radius), span = length(to - from);
  if (span == 0) return {};
  const Vec3 u = normalized(cross(axis, along((mapbuilder::major_axis(axis) + 1) % 3))), v = cross(axis, u);
  Volume volume = cube_around(from, span + 2 * std::max(radius, end));
  volume = behind(behind(volume, HalfSpace::through(from, -axis)), HalfSpace::through(to, axis));
  const int sides = static_cast<int>(std::clamp(in.number("sides", 8), 4.0F, 24.0F));
  for (int side = 0; side < sides; ++side) {
    const SinCos turn = SinCos::of(360.0F * side / sides);
    const Vec3 out = u * turn.cos + v * turn.sin;
    volume = behind(volume, HalfSpace::through(from + out * radius, out * span + axis * (radius - end)));
  }
  return volume;
}

Volume read_ball(Reader& in) {
  const Vec3 centre = in.point();
  const float radius = in.number();
  Volume volume = cube_around(centre, radius);
  for (int i = 0; i < 27; ++i) {
    const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
    const Vec3 out = normalized(Vec3(x, y, z));
    if (length(out) > 0) volume = behind(volume, HalfSpace::through(centre + out * radius, out));
  }
  return volume;
}

// A convex outline, as seen from the side, between two values of Y.
Volume read_slab(Reader& in) {
  const float one = in.number(), other = in.number(), bevel = in.number("bevel", 0);
  mapbuilder::Polygon outline;
  for (int left = read_count(in, 16); left > 0; --left) outline.push_back({in.number(), one, in.number()});
  Bounds box = mapbuilder::bounds(outline).grown(1);
  std::tie(box.mins[1], box.maxs[1]) = std::minmax(one, other);
  Volume volume = mapbuilder::make_box(box);
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3& corner = outline[i];
    Vec3 out = normalized(cross(outline[(i + 1) % outline.size()] - corner, along(1)));
    if (out == Vec3{}) return {};
    if (dot(out, corner - mapbuilder::centre(outline)) < 0) out = -out;
    volume = behind(volume, HalfSpace::through(corner, out));
    if (bevel <= 0) continue;
    volume = behind(volume, HalfSpace::through({corner[0], box.mins[1] + bevel, corner[2]}, out - along(1)));
    volume = behind(volume, HalfSpace::through({corner[0], box.maxs[1] - bevel, corner[2]}, out + along(1)));
  }
  return volume;
}

// Reflected in Y if `flank` is -1, and then shifted.
Volume moved(Volume volume, float flank, const Vec3& shift) {
  for (mapbuilder::Side& side : volume) {
    side.plane.normal[1] *= flank;
    side.plane.dist += dot(side.plane.normal, shift);
    for (Vec3& point : side.polygon) point = Vec3{point[0], point[1] * flank, point[2]} + shift;
    if (flank < 0) std::reverse(side.polygon.begin(), side.polygon.end());
  }
  return volume;
}

struct SolidKind {
  std::string_view name;
  Volume (*read)(Reader&);
  bool is_round;
};

constexpr SolidKind kSolids[] = {{"box", read_box, false},
                                 {"slab", read_slab, false},
                                 {"tube", read_tube, true},
                                 {"ball", read_ball, true}};

// A positive angle tips the top forwards.
Vec3 pitched(const Vec3& point, float degrees) {
  const SinCos turn = SinCos::of(degrees);
  return {point[0] * turn.cos + point[2] * turn.sin, point[1], point[2] * turn.cos - point[0] * turn.sin};
}

class ModelReader {
 public:
  explicit ModelReader(const Content& content) : content_(content) {}

  Status read(const std::vector<script::Statement>& block) {
    return read_each(block, content_, [&](std::string_view verb, Reader& in) -> Status {
      if (verb == "frame") {
        read_frame(in);
      } else if (!in.require(mesh_.frames.empty(), "frames must come last")) {
        return kOk;
      } else if (verb == "part") {
        return read_part(in);
      } else if (verb == "mirror") {
        return read_mirrored(in.block());
      } else {
        read_solid(in.choose(kSolids, verb), in);
      }
      return kOk;
    });
  }

  Mesh finish() {
    if (mesh_.frames.empty()) mesh_.frames.push_back(vertices_);
    return std::move(mesh_);
  }

 private:
  struct Part {
    std::string name;
    Vec3 pivot;
    std::size_t first, end;  // Vertices.
  };

  // The block's coordinates are relative to the pivot.
  Status read_part(Reader& in) {
    const std::string name = in.word();
    const Vec3 offset = in.point(), outer = origin_;
    origin_ = outer + Vec3{offset[0], offset[1] * flank_, offset[2]};
    Part part{name, origin_, vertices_.size(), 0};
    Status status = read(in.block());
    part.end = vertices_.size();
    origin_ = outer;
    parts_.push_back(std::move(part));  // After those within it, which must swing first.
    return status;
  }

  Status read_mirrored(const std::vector<script::Statement>& block) {
    if (auto status = read(block); !status) return status;
    flank_ = -flank_;
    Status status = read(block);
    flank_ = -flank_;
    return status;
  }

  void read_solid(const SolidKind& kind, Reader& in) {
    Volume volume = moved(kind.read(in), flank_, origin_);
    const std::string word = in.word();
    const Material material{script::parse_triple(word), kind.is_round, in.number("glow", 0),
                            in.number("ribs", 0), in.number("mottle", 0.1F)};
    in.require(material.colour || word == "paint", "its colour must be R,G,B or paint");
    in.require(!volume.empty(), "it has no volume");
    const std::size_t first = vertices_.size();
    for (std::size_t side = 0; side < volume.size(); ++side) {
      if (volume[side].polygon.size() < 3) continue;
      Mesh::Facet& facet = mesh_.facets.emplace_back(Mesh::Facet{mesh_.solids.size(), side, {}, {}});
      for (const Vec3& point : volume[side].polygon) facet.vertices.push_back(vertex_index(point, first));
      triangles_ += facet.vertices.size() - 2;
    }
    mesh_.solids.push_back({std::move(volume), material});
    in.require(vertices_.size() <= kMaxModelVertices && triangles_ <= kMaxModelTriangles,
               "the model has more vertices or triangles than clients take");
  }

  int vertex_index(const Vec3& point, std::size_t first) {
    while (first < vertices_.size() && length(vertices_[first] - point) > mapbuilder::kOnPlane) ++first;
    if (first == vertices_.size()) vertices_.push_back(point);
    return static_cast<int>(first);
  }

  // With a count, that many frames lead evenly from the last pose to this one.
  void read_frame(Reader& in) {
    const int count = in.has_argument() ? read_count(in, 64) : 1;
    std::vector<Vec3> posed = vertices_;
    const std::string hidden = in.word("hide", "");
    for (const Part& part : parts_) {
      const float swing = in.number(part.name, 0), size = part.name == hidden ? 0 : 1;
      for (std::size_t i = part.first; i < part.end; ++i)
        posed[i] = part.pivot + pitched(posed[i] - part.pivot, swing) * size;
    }
    const float pitch = in.number("pitch", 0), scale = in.number("scale", 1);
    const Vec3 move = in.triple("move", {});
    for (Vec3& vertex : posed) vertex = pitched(vertex * scale, pitch) + move;

    const std::vector<Vec3> last = mesh_.frames.empty() ? vertices_ : mesh_.frames.back();
    for (int step = 1; step <= count; ++step) {
      std::vector<Vec3>& frame = mesh_.frames.emplace_back();
      for (std::size_t i = 0; i < posed.size(); ++i)
        frame.push_back(lerp(last[i], posed[i], static_cast<float>(step) / count));
    }
  }

  const Content& content_;
  std::vector<Vec3> vertices_;
  std::vector<Part> parts_;
  Mesh mesh_;
  std::size_t triangles_ = 0;
  Vec3 origin_;      // The pivot of the part that is being read.
  float flank_ = 1;  // -1 for the second half of a mirror.
};

}  // namespace

Status make_skin(Reader& in, Content& content) {
  const std::string path = in.word();
  content.blank_skins[path] = in.triple("paint", {});
  return kOk;
}

Status make_model(Reader& in, Content& content) {
  const std::string path = in.word();
  std::vector<std::string> skins;
  std::vector<Colour> paints;
  do {
    const auto blank = content.blank_skins.extract(skins.emplace_back(in.word()));
    if (!in.require(!blank.empty(), "its skin is not yet defined, or is another model's")) return kOk;
    paints.push_back(blank.mapped());
  } while (in.has_argument());
  ModelReader reader(content);
  if (auto status = reader.read(in.block()); !status) return status;
  Mesh mesh = reader.finish();
  if (!in.require(!mesh.facets.empty(), "it has no solid")) return kOk;

  const Skin skin(mesh);
  content.files[path] = encode_md2(mesh, skins);
  for (std::size_t i = 0; i < skins.size(); ++i) {
    Image image = skin.painted(paints[i]);
    content.files[tga_beside(skins[i])] = encode_tga(image);
    image.at(0, 0).reset();  // Or renderers take that colour for a background, and flood it.
    content.files[skins[i]] = encode_pcx(image, *content.palette);
  }
  return kOk;
}

}  // namespace bulkhead::generator
