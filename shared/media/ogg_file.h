#pragma once

#include <memory>
#include <span>

#include "shared/base/bytes.h"
#include "shared/base/result.h"
#include "shared/media/recording.h"

namespace bulkhead {

// Ogg Vorbis, decoded a little at a time. Of a chain of streams, only the first is read. The work done is in
// proportion to the samples given, whatever the file holds. Errors do not name the file.
class OggFile {
 public:
  static Result<OggFile> open(Bytes file);
  OggFile(OggFile&&) noexcept;
  OggFile& operator=(OggFile&&) noexcept;
  ~OggFile();

  SoundFormat format() const;
  // Fills `samples` with whole, interleaved frames, and gives the number of samples: fewer only at the end.
  Result<std::size_t> read(std::span<std::int16_t> samples);
  void rewind();

 private:
  class Decoder;
  explicit OggFile(std::unique_ptr<Decoder> decoder);

  std::unique_ptr<Decoder> decoder_;
};

}  // namespace bulkhead
