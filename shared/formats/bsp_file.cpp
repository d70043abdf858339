#include "shared/formats/bsp_file.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "shared/base/prefault.h"
#include "shared/formats/bsp_checks.h"

namespace bulkhead::bsp {
namespace {

// By copying, since some compilers do not align their lumps.
template <typename Record>
Record record_at(ByteView bytes, std::size_t index) {
  Record record;
  std::memcpy(&record, bytes.data() + index * sizeof(Record), sizeof(Record));
  return record;
}

Qbsp::Index widen_or_none(Ibsp::Index index) { return index == kNone<Ibsp> ? kNone<Qbsp> : index; }

Qbsp::Corner widen(const Ibsp::Corner& corner) {
  return {static_cast<float>(corner[0]), static_cast<float>(corner[1]), static_cast<float>(corner[2])};
}

Node<Qbsp> widen(const Node<Ibsp>& node) {
  return {node.plane, node.children, widen(node.mins), widen(node.maxs), node.first_face, node.face_count};
}

Leaf<Qbsp> widen(const Leaf<Ibsp>& leaf) {
  return {leaf.contents,    widen_or_none(leaf.cluster),
          leaf.area,        widen(leaf.mins),
          widen(leaf.maxs), leaf.first_face,
          leaf.face_count,  leaf.first_brush,
          leaf.brush_count};
}

BrushSide<Qbsp> widen(const BrushSide<Ibsp>& side) { return {side.plane, widen_or_none(side.texinfo)}; }

Face<Qbsp> widen(const Face<Ibsp>& face) {
  return {face.plane,   face.faces_back,   face.first_edge, face.edge_count,
          face.texinfo, face.light_styles, face.lighting};
}

Edge<Qbsp> widen(const Edge<Ibsp>& edge) { return {edge[0], edge[1]}; }

template <typename Record>
Record widen(const Record& record) {
  return record;
}

// Keeps the first complaint, and finds every lump after it empty.
class LumpReader {
 public:
  LumpReader(ByteView file, const Header& header) : file_(file), header_(header) {}

  ByteView bytes(Lump lump, std::string_view name, std::size_t record_size, std::size_t max_records) {
    auto [offset, size] = header_.lumps[static_cast<int>(lump)];
    // Some published maps overstate the size of their text, which ends at a NUL anyway.
    if (lump == Lump::kEntities && offset < file_.size())
      size = std::min<std::size_t>(size, file_.size() - offset);

    if (error_ || size == 0) return {};
    if (const std::uint64_t end = std::uint64_t{offset} + size; end > file_.size()) {
      error_ =
          fail("the {} end at byte {}, but the file has {}; it may be cut short", name, end, file_.size());
    } else if (size % record_size != 0) {
      error_ = fail("the {} take {} bytes, which is not a multiple of {}", name, size, record_size);
    } else if (size / record_size > max_records) {
      error_ = fail("the map has {} {}, but the limit is {}", size / record_size, name, max_records);
    }
    return error_ ? ByteView{} : file_.subspan(offset, size);
  }

  template <typename Stored, typename Wide>
  void read(Lump lump, std::string_view name, std::vector<Wide>& into, std::size_t limit = kMaxRecords) {
    const ByteView stored = bytes(lump, name, sizeof(Stored), limit);
    reserve_to_fill(into, stored.size() / sizeof(Stored));
    into.resize(stored.size() / sizeof(Stored));
    for (std::size_t i = 0; i < into.size(); ++i) into[i] = widen(record_at<Stored>(stored, i));
  }

  Status verdict() const { return error_ ? Status(*error_) : kOk; }

 private:
  ByteView file_;
  Header header_;
  std::optional<Error> error_;
};

template <typename Layout>
Status read_lumps(LumpReader lumps, File& file) {
  lumps.read<Plane>(Lump::kPlanes, "planes", file.planes);
  lumps.read<Node<Layout>>(Lump::kNodes, "nodes", file.nodes);
  lumps.read<Texinfo>(Lump::kTexinfos, "texinfos", file.texinfos);
  lumps.read<Leaf<Layout>>(Lump::kLeaves, "leaves", file.leaves);
  lumps.read<typename Layout::Index>(Lump::kLeafBrushes, "leaf brushes", file.leaf_brushes);
  lumps.read<Model>(Lump::kModels, "models", file.models, kMaxModels);
  lumps.read<Brush>(Lump::kBrushes, "brushes", file.brushes);
  lumps.read<BrushSide<Layout>>(Lump::kBrushSides, "brush sides", file.brush_sides, kMaxBrushSides);
  lumps.read<Area>(Lump::kAreas, "areas", file.areas, kMaxAreas);
  lumps.read<AreaPortal>(Lump::kAreaPortals, "area portals", file.area_portals, kMaxAreaPortals);
  if (file.areas.empty()) file.areas.emplace_back();

  file.visibility = lumps.bytes(Lump::kVisibility, "bytes of visibility", 1, kMaxVisibilityBytes);
  const std::string_view text =
      as_text(lumps.bytes(Lump::kEntities, "bytes of entities", 1, kMaxEntityBytes));
  file.entities = text.substr(0, text.find('\0'));
  return lumps.verdict();
}

template <typename Layout>
Status read_drawing_lumps(LumpReader lumps, Drawing& drawing) {
  lumps.read<Vec3>(Lump::kVertices, "vertices", drawing.vertices);
  lumps.read<Edge<Layout>>(Lump::kEdges, "edges", drawing.edges, kMaxFaceEdges);
  lumps.read<std::int32_t>(Lump::kFaceEdges, "face edges", drawing.face_edges, kMaxFaceEdges);
  lumps.read<Face<Layout>>(Lump::kFaces, "faces", drawing.faces, kMaxFaces);
  lumps.read<typename Layout::Index>(Lump::kLeafFaces, "leaf faces", drawing.leaf_faces);
  drawing.lighting = lumps.bytes(Lump::kLighting, "bytes of lighting", 1, kMaxLightingBytes);
  return lumps.verdict();
}

std::size_t clusters_in_leaves(const File& file) {
  std::size_t count = 0;
  for (const Leaf<Qbsp>& leaf : file.leaves) {
    if (leaf.cluster != kNone<Qbsp>) count = std::max<std::size_t>(count, leaf.cluster + 1);
  }
  return count;
}

Status read_clusters(File& file) {
  using Count = std::uint32_t;
  const std::size_t listed =
      file.visibility.size() < sizeof(Count) ? 0 : record_at<Count>(file.visibility, 0);
  file.cluster_count = listed > 0 ? listed : clusters_in_leaves(file);
  if (file.cluster_count > kMaxClusters) {
    return fail("the map has {} clusters, but the limit is {}", file.cluster_count, kMaxClusters);
  }
  if (listed == 0) return kOk;

  const ByteView table = file.visibility.subspan(sizeof(Count));
  if (const std::size_t room = table.size() / sizeof(VisOffsets); listed > room) {
    return fail("the visibility lists {} clusters, but has room for {}", listed, room);
  }
  for (std::size_t i = 0; i < listed; ++i) file.vis_offsets.push_back(record_at<VisOffsets>(table, i));
  return kOk;
}

Result<Header> read_header(ByteView bytes) {
  if (bytes.size() < sizeof(Header)) return fail("{} bytes are too few for a map", bytes.size());
  if (bytes.size() > kMaxFileBytes) {
    return fail("the map has {} bytes, but the limit is {}", bytes.size(), kMaxFileBytes);
  }
  const auto header = record_at<Header>(bytes, 0);
  if (header.magic != Ibsp::kMagic && header.magic != Qbsp::kMagic) {
    return fail("this is not a Quake II map: it starts with neither IBSP nor QBSP");
  }
  if (header.version != kVersion) {
    return fail("the map has version {}, but Quake II's have {}; it is for another game", header.version,
                kVersion);
  }
  return header;
}

Result<Header> fetch_header(std::uint64_t file_size, const Source& source) {
  Bytes start(std::min<std::uint64_t>(file_size, sizeof(Header)));
  if (const Status read = source(0, start); !read) return read.error();
  return read_header(start);
}

}  // namespace

Status check_header(std::uint64_t file_size, const Source& source) {
  const Result<Header> header = fetch_header(file_size, source);
  return header ? Status(kOk) : header.error();
}

Result<Bytes> read_shape(std::uint64_t file_size, const Source& source) {
  constexpr Lump kOfShape[] = {Lump::kEntities, Lump::kPlanes,     Lump::kVisibility,  Lump::kNodes,
                               Lump::kTexinfos, Lump::kLeaves,     Lump::kLeafBrushes, Lump::kModels,
                               Lump::kBrushes,  Lump::kBrushSides, Lump::kAreas,       Lump::kAreaPortals};
  const Result<Header> whole = fetch_header(file_size, source);
  if (!whole) return whole.error();

  Header header{whole->magic, whole->version, {}};
  std::uint64_t size = sizeof header;
  bool is_tidy = true;
  for (const Lump lump : kOfShape) {
    const auto [offset, length] = whole->lumps[static_cast<int>(lump)];
    header.lumps[static_cast<int>(lump)] = {static_cast<std::uint32_t>(size), length};
    size += length;
    is_tidy = is_tidy && std::uint64_t{offset} + length <= file_size && size < file_size;
  }
  size = is_tidy ? (size + 7) / 8 * 8 : file_size;  // Whole words can be sent without a copy.
  Bytes shape;
  reserve_to_fill(shape, size);
  shape.resize(size);
  Status read = is_tidy ? kOk : source(0, shape);
  if (is_tidy) std::memcpy(shape.data(), &header, sizeof header);
  for (int index = 0; index < kLumpCount && is_tidy && read; ++index) {
    const auto [offset, length] = header.lumps[index];
    if (length > 0) read = source(whole->lumps[index].offset, std::span(shape).subspan(offset, length));
  }
  if (!read) return read.error();
  return shape;
}

Result<File> File::parse(ByteView bytes) {
  Result<File> file = parse_again(bytes);
  if (const Status checked = file ? check_records(*file) : Status(kOk); !checked) return checked.error();
  return file;
}

Result<File> File::parse_again(ByteView bytes) {
  const Result<Header> header = read_header(bytes);
  if (!header) return header.error();

  File file;
  const auto read_layout = header->magic == Ibsp::kMagic ? read_lumps<Ibsp> : read_lumps<Qbsp>;
  if (const Status read = read_layout({bytes, *header}, file); !read) return read.error();
  if (const Status read = read_clusters(file); !read) return read.error();
  return file;
}

Result<Drawing> Drawing::parse(ByteView bytes, const File& file) {
  const Result<Header> header = read_header(bytes);
  if (!header) return header.error();

  Drawing drawing;
  const auto read_layout =
      header->magic == Ibsp::kMagic ? read_drawing_lumps<Ibsp> : read_drawing_lumps<Qbsp>;
  if (const Status read = read_layout({bytes, *header}, drawing); !read) return read.error();
  if (const Status checked = check_records(drawing, file); !checked) return checked.error();
  return drawing;
}

}  // namespace bulkhead::bsp
