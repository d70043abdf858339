// Not by stb_image: in the versions that systems ship, a damaged Huffman table makes it write out of bounds.
#include "shared/media/jpeg.h"

#include <turbojpeg.h>

#include <memory>

#include "shared/media/picture_files.h"

namespace bulkhead {
namespace {

constexpr int kMaxScans = 64;

// Each scan, however short, is a pass over the whole picture.
Status check_scans(ByteView file) {
  int scans = 0;
  for (std::size_t i = 1; i < file.size(); ++i) scans += file[i - 1] == 0xff && file[i] == 0xda ? 1 : 0;
  if (scans > 0 && scans <= kMaxScans) return kOk;
  return fail("the picture has {} scans, but must have from 1 to {}", scans, kMaxScans);
}

}  // namespace

bool is_jpeg(ByteView file) { return as_text(file).starts_with("\xff\xd8"); }

Result<Image> decode_jpeg(ByteView file) {
  if (const Status few = check_scans(file); !few) return few.error();
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) return fail("there is no memory for the picture");
  // Many tools write files that draw a warning, such as for stray bytes between segments.
  const auto failed = [&](int status) { return status != 0 && tjGetErrorCode(decoder.get()) == TJERR_FATAL; };
  const auto damaged = [&] { return fail("the picture is damaged: {}", tjGetErrorStr2(decoder.get())); };

  Size size;
  int sampling = 0, colour_space = 0;
  if (failed(tjDecompressHeader3(decoder.get(), file.data(), file.size(), &size.width, &size.height,
                                 &sampling, &colour_space))) {
    return damaged();
  }
  if (const Status fits = check_picture_size(size); !fits) return fits.error();

  Image image{size, std::vector<Rgba>(size.width * size.height)};
  if (failed(tjDecompress2(decoder.get(), file.data(), file.size(),
                           reinterpret_cast<std::uint8_t*>(image.pixels.data()), size.width, 0, size.height,
                           TJPF_RGBA, 0))) {
    return damaged();
  }
  return image;
}

}  // namespace bulkhead
