#include "shared/media/picture_files.h"

#include <algorithm>

#include "shared/media/record.h"

namespace bulkhead {
namespace {

struct PcxHeader {
  std::uint8_t maker, version, encoding, bits;
  std::uint16_t left, top, right, bottom;
  std::array<std::uint8_t, 53> unused;
  std::uint8_t planes;
  std::uint16_t row_bytes;
  std::array<std::uint8_t, 60> padding;
};

struct WalHeader {
  std::array<char, 32> name;
  std::int32_t width, height;
  std::array<std::uint32_t, 4> offsets;
  std::array<char, 32> next_frame;
  std::int32_t flags, contents, value;
};

static_assert(sizeof(PcxHeader) == 128 && sizeof(WalHeader) == 100);

constexpr std::size_t kPaletteBytes = 256 * 3;

// A byte with both top bits set is the count of the one after it. A run may cross the end of a row.
std::optional<Bytes> unpack_runs(ByteView packed, std::size_t count) {
  constexpr int kRun = 0xc0;
  Bytes bytes;
  for (std::size_t at = 0; bytes.size() < count && at < packed.size();) {
    const int length = packed[at] >= kRun && at + 1 < packed.size() ? packed[at++] - kRun : 1;
    bytes.insert(bytes.end(), length, packed[at++]);
  }
  if (bytes.size() < count) return std::nullopt;
  return bytes;
}

Palette palette_of(ByteView triples) {
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    palette[i] = {triples[3 * i], triples[3 * i + 1], triples[3 * i + 2]};
  }
  return palette;
}

}  // namespace

Status check_picture_size(Size size) {
  if (std::min(size.width, size.height) > 0 && std::max(size.width, size.height) <= kMaxPictureSide)
    return kOk;
  return fail("the picture is {} by {}, but a side must be from 1 to {}", size.width, size.height,
              kMaxPictureSide);
}

Result<Pcx> read_pcx(ByteView file) {
  const auto header = record_at<PcxHeader>(file, 0);
  if (!header || header->maker != 10 || header->encoding != 1) return fail("this is not a PCX picture");
  if (header->bits != 8 || header->planes > 1) return fail("the picture must be saved with 256 colours");
  const Size size{header->right - header->left + 1, header->bottom - header->top + 1};
  if (const Status fits = check_picture_size(size); !fits) return fits.error();

  // Rows are padded to a multiple of two or four. Some tools write nonsense here, and do not pad.
  const bool padded = header->row_bytes > size.width && header->row_bytes < size.width + 4;
  const std::size_t stride = padded ? header->row_bytes : size.width;
  const ByteView body = file.subspan(sizeof(PcxHeader));
  const std::optional<Bytes> rows = unpack_runs(body, stride * size.height);
  if (!rows) return fail("the picture ends before its last row; it may be cut short");

  Pcx pcx{{size, {}}, {}};
  for (int y = 0; y < size.height; ++y) {
    const ByteView row = ByteView(*rows).subspan(y * stride, size.width);
    pcx.image.indexes.insert(pcx.image.indexes.end(), row.begin(), row.end());
  }
  if (body.size() > kPaletteBytes) pcx.palette = palette_of(body.last(kPaletteBytes));
  return pcx;
}

Result<Image> decode_pcx(ByteView file) {
  const Result<Pcx> pcx = read_pcx(file);
  if (!pcx) return pcx.error();
  if (!pcx->palette) return fail("the picture has no palette; it may be cut short");
  return pcx->image.coloured(*pcx->palette);
}

Result<IndexedImage> read_wal(ByteView file) {
  const auto header = record_at<WalHeader>(file, 0);
  if (!header) return fail("{} bytes are too few for a texture", file.size());
  const Size size{header->width, header->height};
  if (const Status fits = check_picture_size(size); !fits) return fits.error();
  auto indexes = records_at<std::uint8_t>(file, header->offsets[0], size.width * size.height);
  if (!indexes) return fail("the texture ends before its last row; it may be cut short");
  return IndexedImage{size, *std::move(indexes)};
}

}  // namespace bulkhead
