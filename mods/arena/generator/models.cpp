// Models are flat-shaded convex solids, grouped in parts that swing about a pivot. X is forwards, Y left, Z
// up.
#include <algorithm>
#include <cmath>

#include "mods/arena/generator/generator.h"
#include "mods/arena/generator/image.h"
#include "mods/arena/generator/md2.h"
#include "shared/math/angles.h"

namespace bulkhead::generator {
namespace {

using mapbuilder::along;
using mapbuilder::HalfSpace;
using mapbuilder::Volume;
using script::Reader;

// The swatches after the palette's are shades of the skin's paint, from dark to full.
constexpr int kPaintShades = Palette::kTransparent - Palette::kUsable;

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
  for (int side = 0; side < 8; ++side) {
    const SinCos turn = SinCos::of(45.0F * side);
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

struct SolidKind {
  std::string_view name;
  Volume (*read)(Reader&);
};

constexpr SolidKind kSolids[] = {{"box", read_box}, {"tube", read_tube}, {"ball", read_ball}};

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
      } else {
        add_solid(in.choose(kSolids, verb).read(in), in);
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
    Part part{in.word(), in.point(), vertices_.size(), 0};
    Status status = read(in.block());
    part.end = vertices_.size();
    for (std::size_t i = part.first; i < part.end; ++i) vertices_[i] = vertices_[i] + part.pivot;
    parts_.push_back(std::move(part));
    return status;
  }

  void add_solid(const Volume& volume, Reader& in) {
    const std::string word = in.word();
    const auto colour = script::parse_triple(word);
    in.require(colour || word == "paint", "its colour must be R,G,B or paint");
    in.require(!volume.empty(), "it has no volume");
    const std::size_t first = vertices_.size();
    for (const mapbuilder::Side& side : volume) {
      const float light = 0.7F + 0.3F * dot(side.plane.normal, normalized({0.3F, 0.45F, 0.85F}));
      Mesh::Facet facet;
      facet.swatch = colour ? content_.palette->nearest(*colour * light)
                            : Palette::kUsable + static_cast<int>(light * (kPaintShades - 1));
      for (const Vec3& point : side.polygon) facet.vertices.push_back(vertex_index(point, first));
      if (facet.vertices.size() >= 3) mesh_.facets.push_back(std::move(facet));
    }
    in.require(vertices_.size() <= kMaxModelVertices, "the model has more vertices than clients take");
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
    for (const Part& part : parts_) {
      const float swing = in.number(part.name, 0);
      for (std::size_t i = part.first; i < part.end; ++i)
        posed[i] = part.pivot + pitched(posed[i] - part.pivot, swing);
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
};

}  // namespace

Status make_skin(Reader& in, Content& content) {
  const std::string path = in.word();
  const Colour paint = in.triple("paint", {});
  Bytes indexes;
  for (int i = 0; i < kSkinSize * kSkinSize; ++i) {
    const int swatch = i / kSkinSize / kSwatchSize * 16 + i % kSkinSize / kSwatchSize,
              shade = swatch - Palette::kUsable;
    indexes.push_back(shade < 0
                          ? swatch
                          : content.palette->nearest(paint * (static_cast<float>(shade + 1) / kPaintShades)));
  }
  content.files[path] = encode_pcx(kSkinSize, indexes, *content.palette);
  return kOk;
}

Status make_model(Reader& in, Content& content) {
  const std::string path = in.word(), skin = in.word();
  const int skin_count = in.has_argument() ? read_count(in, 32) : 1;
  in.require(content.files.contains(skin), "its skin is not yet defined");
  ModelReader reader(content);
  if (auto status = reader.read(in.block()); !status) return status;
  const Mesh mesh = reader.finish();
  if (in.require(!mesh.facets.empty(), "it has no solid"))
    content.files[path] = encode_md2(mesh, skin, skin_count);
  return kOk;
}

}  // namespace bulkhead::generator
