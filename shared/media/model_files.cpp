#include "shared/media/model_files.h"

#include <algorithm>

#include "shared/media/record.h"

namespace bulkhead {
namespace {

using FileName = std::array<char, 64>;

struct Md2Header {
  std::uint32_t magic, version;
  std::int32_t skin_width, skin_height;
  std::uint32_t frame_bytes;
  std::uint32_t skins, vertices, texels, triangles, commands, frames;
  std::uint32_t skins_at, texels_at, triangles_at, frames_at, commands_at, end;
};

struct Md2FrameHeader {
  Vec3 scale, offset;
  std::array<char, 16> name;
};

struct SpriteHeader {
  std::uint32_t magic, version, frames;
};

struct SpriteFrame {
  std::int32_t width, height, left, below;
  FileName picture;
};

constexpr std::uint32_t kMd2Version = 8, kSpriteVersion = 2;

Error cut_short(std::string_view part) {
  return fail("the file ends before its {} do; it may be cut short", part);
}

Status check_header(const Md2Header& header) {
  if (header.version != kMd2Version) {
    return fail("the model has version {}, but Quake II's have {}", header.version, kMd2Version);
  }
  const struct {
    std::string_view name;
    std::uint32_t count, least, most;
  } counts[] = {{"skins", header.skins, 0, Md2::kMaxSkins},
                {"vertices", header.vertices, 1, Md2::kMaxVertices},
                {"texture coordinates", header.texels, 0, 3 * Md2::kMaxTriangles},
                {"triangles", header.triangles, 1, Md2::kMaxTriangles},
                {"frames", header.frames, 1, Md2::kMaxFrames}};
  for (const auto& row : counts) {
    if (row.count >= row.least && row.count <= row.most) continue;
    return fail("the model has {} {}, but must have from {} to {}", row.count, row.name, row.least, row.most);
  }
  if (header.frame_bytes < sizeof(Md2FrameHeader) + header.vertices * sizeof(Md2::Vertex)) {
    return fail("a frame of {} bytes cannot hold {} vertices", header.frame_bytes, header.vertices);
  }
  return kOk;
}

Status read_frames(ByteView file, const Md2Header& header, Md2& model) {
  for (std::uint64_t i = 0; i < header.frames; ++i) {
    const std::uint64_t at = header.frames_at + i * header.frame_bytes;
    const auto frame = record_at<Md2FrameHeader>(file, at);
    auto vertices = records_at<Md2::Vertex>(file, at + sizeof(Md2FrameHeader), header.vertices);
    if (!frame || !vertices) return cut_short("frames");
    if (!is_finite(frame->scale) || !is_finite(frame->offset)) {
      return fail("frame {} has a number that is not finite", i);
    }
    model.frames.push_back({frame->scale, frame->offset, *std::move(vertices)});
  }
  return kOk;
}

Status read_triangles(ByteView file, const Md2Header& header, Md2& model) {
  auto texels = records_at<std::array<std::int16_t, 2>>(file, header.texels_at, header.texels);
  auto triangles = records_at<Md2::Triangle>(file, header.triangles_at, header.triangles);
  if (!texels || !triangles) return cut_short("triangles");
  model.texels = *std::move(texels);
  model.triangles = *std::move(triangles);
  if (model.texels.empty()) model.texels.emplace_back();  // A model that was never given a skin.

  for (std::size_t i = 0; i < model.triangles.size(); ++i) {
    const Md2::Triangle& triangle = model.triangles[i];
    if (std::ranges::max(triangle.vertices) >= header.vertices ||
        std::ranges::max(triangle.texels) >= model.texels.size()) {
      return fail("triangle {} uses a vertex or a texture coordinate that the model lacks", i);
    }
  }
  return kOk;
}

}  // namespace

Result<Md2> Md2::parse(ByteView file) {
  const auto header = record_at<Md2Header>(file, 0);
  if (!header || !has_magic(file)) return fail("this is not an MD2 model");
  if (const Status sound = check_header(*header); !sound) return sound.error();

  Md2 model;
  model.skin_size = {std::max(header->skin_width, 1), std::max(header->skin_height, 1)};
  const auto skins = records_at<FileName>(file, header->skins_at, header->skins);
  if (!skins) return cut_short("skins");
  for (const FileName& skin : *skins) model.skins.push_back(text_in(skin));
  if (const Status read = read_triangles(file, *header, model); !read) return read.error();
  if (const Status read = read_frames(file, *header, model); !read) return read.error();
  return model;
}

Result<Sprite> Sprite::parse(ByteView file) {
  const auto header = record_at<SpriteHeader>(file, 0);
  if (!header || !has_magic(file)) return fail("this is not an SP2 sprite");
  if (header->version != kSpriteVersion) {
    return fail("the sprite has version {}, but Quake II's have {}", header->version, kSpriteVersion);
  }
  if (header->frames < 1 || header->frames > kMaxFrames) {
    return fail("the sprite has {} frames, but must have from 1 to {}", header->frames, kMaxFrames);
  }
  const auto frames = records_at<SpriteFrame>(file, sizeof(SpriteHeader), header->frames);
  if (!frames) return cut_short("frames");

  Sprite sprite;
  for (const SpriteFrame& frame : *frames) {
    sprite.frames.push_back({{frame.width, frame.height}, frame.left, frame.below, text_in(frame.picture)});
  }
  return sprite;
}

}  // namespace bulkhead
