#include "host/supervisor/journal/bundle.h"

#include <capnp/serialize.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "host/supervisor/journal/format.h"
#include "host/supervisor/step_request.h"
#include "ipc/rpc/journal.capnp.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr std::size_t kVersionDigits = 3;

FileRead file_from(rpc::Record::File::Reader in) { return {in.getName().cStr(), in.getFingerprint().cStr()}; }

BundleHeader header_from(rpc::Record::Header::Reader in) {
  return {in.getEngine().cStr(),
          {in.getBasedir().cStr(), in.getHomedir().cStr(), in.getGame().cStr()},
          file_from(in.getLibrary()),
          std::uint64_t{in.getMemoryMib()} << 20};
}

Record record_from(rpc::Record::Reader in) {
  switch (in.which()) {
    case rpc::Record::STEP: {
      const auto step = in.getStep();
      return record::Step{static_cast<StepId>(step.getId()),
                          read_step(step.getRequest()),
                          {step.getShownHash(), step.getEdictsHash(), 0}};
    }
    case rpc::Record::MAP:
      return record::Map{file_from(in.getMap())};
    case rpc::Record::BUILD: {
      record::Build build{file_from(in.getBuild().getLibrary()), {}};
      for (const auto file : in.getBuild().getInner()) build.inner.push_back(file_from(file));
      return build;
    }
    case rpc::Record::FILE:
      return file_from(in.getFile());
    case rpc::Record::ROLLBACK:
      return record::Rollback{static_cast<StepId>(in.getRollback())};
    case rpc::Record::FAULT: {
      const auto fault = in.getFault();
      return record::Fault{read_step(fault.getRequest()), fault.getDescription().cStr(), fault.getSignature(),
                           std::chrono::milliseconds(fault.getTimeoutMs()), fault.getFromOutside()};
    }
    default:
      kj::throwFatalException({kj::Exception::Type::FAILED, "", 0, kj::str("a record is of no known kind")});
  }
}

}  // namespace

Result<BundleReader> BundleReader::open(std::shared_ptr<const Bytes> content) {
  const std::string_view text = as_text(*content);
  const std::optional<int> version = text.starts_with(kBundleMagic)
                                         ? parse_number<int>(text.substr(kBundleMagic.size(), kVersionDigits))
                                         : std::nullopt;
  if (!version || text.size() <= kBundleMagic.size() + kVersionDigits)
    return fail("is not a bundle; those are the .replay files beside crash reports");
  if (*version < 1 || *version > kBundleVersion) {
    return fail(
        "is a bundle of version {}, and this Bulkhead reads versions 1 to {}; use the one that wrote it, or "
        "a "
        "later one",
        *version, kBundleVersion);
  }
  BundleReader reader(std::move(content));
  reader.position_ = kBundleMagic.size() + kVersionDigits + 1;
  const Status first = reader.read_frame();
  if (!first) return fail("{}, before anything that can be played", first.error().message);
  if (!reader.has_header_) return fail("is damaged: it does not say which mod it is for");
  return reader;
}

Status BundleReader::read_frame() {
  const ByteView rest = ByteView(*content_).subspan(position_);
  const std::size_t packed = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
  if (rest.empty() || ZSTD_getErrorCode(packed) == ZSTD_error_srcSize_wrong)
    return fail("is cut off after {} bytes", content_->size());

  const auto damaged = [&](std::string_view how) {
    return fail("is damaged after byte {} ({})", position_, how);
  };
  if (ZSTD_isError(packed) != 0) return damaged(ZSTD_getErrorName(packed));
  const std::uint64_t size = ZSTD_getFrameContentSize(rest.data(), packed);
  if (size > kMaxBundleFrame || size % sizeof(capnp::word) != 0)
    return damaged("a part has an impossible size");
  auto words = kj::heapArray<capnp::word>(size / sizeof(capnp::word));
  const std::size_t unpacked = ZSTD_decompress(words.begin(), size, rest.data(), packed);
  if (unpacked != size) return damaged(ZSTD_getErrorName(unpacked));
  try {
    read_records(words);
  } catch (const kj::Exception&) {
    return damaged("a record cannot be read");
  }
  position_ += packed;
  return kOk;
}

void BundleReader::read_records(kj::ArrayPtr<const capnp::word> words) {
  while (words.size() > 0 && !ended_) {
    capnp::ReaderOptions options;
    options.traversalLimitInWords = 4 * std::min(capnp::expectedSizeInWordsFromPrefix(words), words.size());
    capnp::FlatArrayMessageReader message(words, options);
    const auto in = message.getRoot<rpc::Record>();
    if (in.isHeader() && !std::exchange(has_header_, true)) {
      header_ = header_from(in.getHeader());
    } else {
      ready_.push_back(record_from(in));
    }
    ended_ = in.isFault();
    words = kj::arrayPtr(message.getEnd(), words.end());
  }
}

std::optional<Record> BundleReader::next() {
  while (ready_.empty() && !ended_ && !damage_) {
    if (const Status read = read_frame(); !read) damage_ = read.error();
  }
  if (ready_.empty()) return std::nullopt;
  Record record = std::move(ready_.front());
  ready_.pop_front();
  return record;
}

}  // namespace bulkhead
