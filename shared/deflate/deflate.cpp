#include "shared/deflate/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

namespace bulkhead {
namespace {

constexpr int kRaw = -MAX_WBITS, kMemoryLevel = 7;

}  // namespace

Bytes deflated(ByteView plain, DeflateTerms terms) {
  constexpr std::size_t kFlushBytes = 16;
  z_stream stream{};
  const int level = terms.only_stores ? Z_NO_COMPRESSION : Z_BEST_SPEED;
  if (deflateInit2(&stream, level, Z_DEFLATED, kRaw, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
  Bytes packed(deflateBound(&stream, plain.size()) + kFlushBytes);
  stream.next_in = plain.data();
  stream.avail_in = plain.size();
  stream.next_out = packed.data();
  stream.avail_out = packed.size();
  deflate(&stream, terms.ends_stream ? Z_FINISH : Z_SYNC_FLUSH);
  packed.resize(stream.total_out);
  return packed;
}

Inflater::Inflater()
    : stream_(new z_stream{}, [](z_stream* stream) {
        inflateEnd(stream);
        delete stream;
      }) {
  if (inflateInit2(stream_.get(), kRaw) != Z_OK) throw std::bad_alloc();
}

Result<Bytes> Inflater::take(ByteView piece, std::size_t most_bytes) {
  z_stream& stream = *stream_;
  stream.next_in = piece.data();
  stream.avail_in = piece.size();
  Bytes plain;
  std::array<std::uint8_t, 16 << 10> room;
  for (bool has_more = !piece.empty(); has_more;) {
    stream.next_out = room.data();
    stream.avail_out = room.size();
    const int result = inflate(&stream, Z_SYNC_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) return fail("cannot be unpacked");
    if (plain.size() + room.size() - stream.avail_out > most_bytes)
      return fail("unpacks to more than {} bytes", most_bytes);
    plain.insert(plain.end(), room.data(), stream.next_out);
    is_between_streams_ = result == Z_STREAM_END;
    has_more = stream.avail_in > 0 || (stream.avail_out == 0 && !is_between_streams_);
    if (is_between_streams_) inflateReset(&stream);
  }
  return plain;
}

}  // namespace bulkhead
