// Raw deflate, as the later protocols use it. It is a box of its own to keep zlib out of the game process,
// where it would take the place of a mod's.
#pragma once

#include <memory>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace bulkhead {

struct DeflateTerms {
  bool ends_stream = true;   // Otherwise more deflated pieces may follow, and all make one stream.
  bool only_stores = false;  // That costs no more than a copy.
};

Bytes deflated(ByteView plain, DeflateTerms terms = {});

// Unpacks streams that follow one another, piece by piece.
class Inflater {
 public:
  Inflater();

  // An error is the end of a sentence about the data. Nothing can be taken after one.
  Result<Bytes> take(ByteView piece, std::size_t most_bytes);
  bool is_between_streams() const { return is_between_streams_; }

 private:
  std::shared_ptr<z_stream_s> stream_;
  bool is_between_streams_ = true;
};

}  // namespace bulkhead
