#include "host/supervisor/journal/container.h"

#include <capnp/serialize.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kVersionDigits = 3;

// As far as it goes.
Result<std::vector<std::uint64_t>> unpack_frame(ByteView frame) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::vector<std::uint64_t> words;
  ZSTD_inBuffer in{frame.data(), frame.size(), 0};
  ZSTD_outBuffer out{};
  for (std::size_t wanted = 1; wanted != 0 && (in.pos < in.size || out.pos == out.size);) {
    if (out.pos == out.size) {
      if (out.size >= kMaxBundleFrame) return fail("a part has an impossible size");
      words.resize(std::max<std::size_t>(2 * words.size(), (64 << 10) / kWord));
      out = {words.data(), words.size() * kWord, out.pos};
    }
    wanted = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(wanted) != 0) return Error{ZSTD_getErrorName(wanted)};
  }
  words.resize(out.pos / kWord);
  return words;
}

// Returns whether nothing is left over.
bool read_records(kj::ArrayPtr<const capnp::word> words, const ContainerReader::Take& take) {
  while (words.size() > 0) {
    const std::size_t size = capnp::expectedSizeInWordsFromPrefix(words);
    if (size > words.size()) return false;
    capnp::ReaderOptions options;
    options.traversalLimitInWords = 4 * size;
    capnp::FlatArrayMessageReader message(words, options);
    take(message.getRoot<rpc::Record>());
    words = kj::arrayPtr(message.getEnd(), words.end());
  }
  return true;
}

}  // namespace

std::string container_heading() { return fmt::format("{}{:03}\n", kContainerMagic, kBundleVersion); }

FramePacker::FramePacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

Bytes FramePacker::pack(ByteView records, bool ends_frame) {
  Bytes packed(ZSTD_compressBound(records.size()));
  ZSTD_inBuffer in{records.data(), records.size(), 0};
  ZSTD_outBuffer out{packed.data(), packed.size(), 0};
  // With room enough, nothing else can go wrong.
  if (ZSTD_compressStream2(context_.get(), &out, &in, ends_frame ? ZSTD_e_end : ZSTD_e_flush) != 0)
    throw std::bad_alloc();
  packed.resize(out.pos);
  return packed;
}

Result<ContainerReader> ContainerReader::open(std::shared_ptr<const Bytes> content, std::string_view kind) {
  const std::string_view text = as_text(*content);
  const std::optional<int> version =
      text.starts_with(kContainerMagic)
          ? parse_number<int>(text.substr(kContainerMagic.size(), kVersionDigits))
          : std::nullopt;
  if (!version || text.size() <= kContainerMagic.size() + kVersionDigits) return fail("is not {}", kind);
  if (*version < 1 || *version > kBundleVersion) {
    return fail(
        "is of version {}, and this Bulkhead reads versions 1 to {}; use the one that wrote it, or a later "
        "one",
        *version, kBundleVersion);
  }
  return ContainerReader(std::move(content), kContainerMagic.size() + kVersionDigits + 1);
}

Status ContainerReader::read_frame(const Take& take) {
  const ByteView rest = ByteView(*content_).subspan(position_);
  const auto cut_off = [&] {
    is_cut_off_ = true;
    return fail("is cut off after {} bytes", content_->size());
  };
  const auto damaged = [&](std::string_view how) {
    return fail("is damaged after byte {} ({})", position_, how);
  };
  const std::size_t packed = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
  const bool is_cut = rest.empty() || ZSTD_getErrorCode(packed) == ZSTD_error_srcSize_wrong;
  // A frame that states its size was written in one piece, and without its checksum nothing vouches for it.
  if (is_cut && ZSTD_getFrameContentSize(rest.data(), rest.size()) != ZSTD_CONTENTSIZE_UNKNOWN)
    return cut_off();
  if (!is_cut && ZSTD_isError(packed) != 0) return damaged(ZSTD_getErrorName(packed));

  const Result<std::vector<std::uint64_t>> words = unpack_frame(is_cut ? rest : rest.first(packed));
  if (!words) return damaged(words.error().message);
  try {
    const bool is_whole =
        read_records({reinterpret_cast<const capnp::word*>(words->data()), words->size()}, take);
    if (is_cut) return cut_off();
    if (!is_whole) return damaged("a record is cut short");
  } catch (const kj::Exception&) {
    return damaged("a record cannot be read");
  }
  position_ += packed;
  return kOk;
}

}  // namespace bulkhead
