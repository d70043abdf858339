// A WAV file is "RIFF", a size and "WAVE", and then chunks: a four-letter name, a size, and a body that is
// padded to an even length. These matter:
//
//   "fmt "  how the samples are stored
//   "data"  the samples
//   "cue "  marked frames. To Quake II, the first is where a repeating sound starts again.
//   "LIST"  "adtl" and more chunks, of which an "ltxt" with the purpose "mark" gives that loop's length
//
// The "smpl" chunk's loops are ignored, as Quake II ignores them: editors leave them in sounds that must end.
#include "shared/media/wav_file.h"

#include <algorithm>
#include <cstring>

#include "shared/media/pcm.h"

namespace bulkhead {
namespace {

constexpr std::size_t kFileHeader = 12, kChunkHeader = 8;

// Zero if the field is not there.
template <typename T>
T field(ByteView chunk, std::size_t offset) {
  T value{};
  if (offset + sizeof value <= chunk.size()) std::memcpy(&value, &chunk[offset], sizeof value);
  return value;
}

bool has_tag(ByteView bytes, std::size_t offset, std::string_view tag) {
  return offset <= bytes.size() && as_text(bytes.subspan(offset)).starts_with(tag);
}

bool starts_with_known_chunk(ByteView bytes) {
  constexpr std::string_view kNames[] = {"fmt ", "data", "cue ", "LIST", "ltxt", "fact", "smpl"};
  return std::ranges::any_of(kNames, [&](std::string_view name) { return has_tag(bytes, 0, name); });
}

// The body of the first chunk of that name for which `wanted` holds.
template <typename Wanted>
std::optional<ByteView> find_chunk(ByteView chunks, std::string_view name, Wanted wanted) {
  while (chunks.size() >= kChunkHeader) {
    const std::size_t size =
        std::min<std::size_t>(field<std::uint32_t>(chunks, 4), chunks.size() - kChunkHeader);
    const ByteView body = chunks.subspan(kChunkHeader, size);
    if (has_tag(chunks, 0, name) && wanted(body)) return body;
    chunks = chunks.subspan(kChunkHeader + size);
    // Some writers leave the padding out, and some do not make it zero.
    if (size % 2 != 0 && !chunks.empty() && !starts_with_known_chunk(chunks)) chunks = chunks.subspan(1);
  }
  return std::nullopt;
}

std::optional<ByteView> find_chunk(ByteView chunks, std::string_view name) {
  return find_chunk(chunks, name, [](ByteView) { return true; });
}

struct Storage {
  SoundFormat format;
  std::size_t width;  // Of a sample, in bytes.
  bool is_float;
};

// The chunk's byte rate and block size follow from the rest, and are often wrong, so they are not read.
Result<Storage> read_storage(ByteView chunk) {
  constexpr int kInteger = 1, kFloat = 3, kExtensible = 0xfffe;
  int encoding = field<std::uint16_t>(chunk, 0);
  if (encoding == kExtensible) encoding = field<std::uint16_t>(chunk, 24);
  const SoundFormat format{.rate = field<std::int32_t>(chunk, 4), .channels = field<std::uint16_t>(chunk, 2)};
  const int bits = field<std::uint16_t>(chunk, 14);

  if (encoding != kInteger && encoding != kFloat)
    return fail("it is compressed (encoding {}); save it as plain PCM", encoding);
  if (encoding == kFloat ? bits != 32 && bits != 64 : bits < 8 || bits > 32)
    return fail("its samples have {} bits; save it with 8, 16, 24 or 32", bits);
  if (const Status playable = check_playable(format); !playable) return playable.error();
  return Storage{format, static_cast<std::size_t>(bits + 7) / 8, encoding == kFloat};
}

// In frames; 0 if none is given.
std::size_t loop_length(ByteView chunks) {
  const auto notes = find_chunk(chunks, "LIST", [](ByteView body) { return has_tag(body, 0, "adtl"); });
  if (!notes) return 0;
  const auto mark =
      find_chunk(notes->subspan(4), "ltxt", [](ByteView body) { return has_tag(body, 8, "mark"); });
  return mark ? field<std::uint32_t>(*mark, 4) : 0;
}

void apply_loop(ByteView chunks, Recording& sound) {
  constexpr std::size_t kFirstCueFrame = 24;
  const std::optional<ByteView> cues = find_chunk(chunks, "cue ");
  if (!cues || cues->size() < kFirstCueFrame + 4 || field<std::uint32_t>(*cues, 0) == 0) return;
  const std::size_t start = field<std::uint32_t>(*cues, kFirstCueFrame);
  if (start >= sound.frames()) return;

  sound.loop_start = start;
  const std::size_t length = loop_length(chunks);
  if (length > 0 && length < sound.frames() - start)
    sound.samples.resize((start + length) * sound.format.channels);
}

}  // namespace

Result<Recording> read_wav(ByteView file) {
  if (file.size() > kMaxWavBytes) return fail("it is larger than {} MiB; shorten it", kMaxWavBytes >> 20);
  if (!has_tag(file, 0, "RIFF") || !has_tag(file, 8, "WAVE")) return fail("it is not a WAV file");
  const ByteView chunks = file.subspan(kFileHeader);

  const std::optional<ByteView> description = find_chunk(chunks, "fmt ");
  if (!description) return fail("it has no \"fmt \" chunk, so it is damaged");
  const Result<Storage> storage = read_storage(*description);
  if (!storage) return storage.error();

  std::optional<ByteView> data = find_chunk(chunks, "data");
  if (!data) return fail("it has no \"data\" chunk, so it is damaged");
  data = data->first(data->size() - data->size() % (storage->width * storage->format.channels));

  const auto decode = storage->is_float ? decode_float_samples : decode_integer_samples;
  Recording sound{storage->format, decode(*data, storage->width)};
  // Players silence a sound by putting an empty one in its place.
  if (sound.samples.empty()) sound.samples.resize(sound.format.channels);
  apply_loop(chunks, sound);
  return sound;
}

}  // namespace bulkhead
