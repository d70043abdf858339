#include "host/supervisor/journal/bundle.h"

#include <utility>

#include "host/supervisor/step_request.h"

namespace bulkhead {
namespace {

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
  Result<ContainerReader> file =
      ContainerReader::open(std::move(content), "a bundle; those are the .replay files beside crash reports");
  if (!file) return file.error();
  BundleReader reader(std::move(*file));
  const Status first = reader.read_frame();
  if (reader.is_event_journal_)
    return fail("is an event journal; `+set journal 2 +set journal_file FILE` plays it");
  if (!first) return fail("{}, before anything that can be played", first.error().message);
  if (!reader.has_header_) return fail("is damaged: it does not say which mod it is for");
  return reader;
}

Status BundleReader::read_frame() {
  return file_.read_frame([&](rpc::Record::Reader in) {
    if (ended_) return;
    is_event_journal_ = is_event_journal_ || in.isBeginning();
    if (in.isHeader() && !std::exchange(has_header_, true)) {
      header_ = header_from(in.getHeader());
    } else {
      ready_.push_back(record_from(in));
    }
    ended_ = in.isFault();
  });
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
