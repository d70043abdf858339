// The readers of pictures. Their errors do not name the file.
#pragma once

#include <optional>

#include "shared/base/result.h"
#include "shared/media/palette.h"

namespace bulkhead {

// Checked before anything is decoded, so a picture takes 64 MiB at most.
inline constexpr int kMaxPictureSide = 4096;
Status check_picture_size(Size size);

struct Pcx {
  IndexedImage image;
  std::optional<Palette> palette;  // All opaque.
};

// Only the kind that Quake II uses, with one plane of eight bits.
Result<Pcx> read_pcx(ByteView file);
// In its own palette and without holes, as a picture screen is shown.
Result<Image> decode_pcx(ByteView file);

// The largest of a wall texture's four sizes.
Result<IndexedImage> read_wal(ByteView file);

// A PNG, JPEG or TGA, whichever the bytes are.
Result<Image> decode_true_colour(ByteView file);

}  // namespace bulkhead
