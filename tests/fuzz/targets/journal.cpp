// The input is read as an event journal and as a bundle. Then it is packed as the records of one, with a
// checksum that is right.
#include "host/journal/journal_reader.h"
#include "host/supervisor/journal/bundle.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

Bytes contained(ByteView records, bool is_cut) {
  Writer file;
  file.bytes(as_bytes(container_heading()));
  file.bytes(FramePacker().pack(records, !is_cut));
  return file.copy();
}

void read_container(Bytes file) {
  const auto content = std::make_shared<const Bytes>(std::move(file));
  if (Result<BundleReader> bundle = BundleReader::open(content)) {
    while (bundle->next()) continue;
  }
  Result<JournalReader> reader = JournalReader::open(content);
  for (; reader && reader->peek() != nullptr; reader->pop()) {
    const auto* event = std::get_if<taped::Event>(reader->peek());
    expect(
        event == nullptr || taped::Event::of(event->restored(), nullptr).what.index() == event->what.index(),
        "an event changes its kind");
  }
}

}  // namespace

std::vector<Bytes> seeds() {
  using Builder = rpc::Record::Builder;
  Bytes records;
  const auto add = [&](void (Builder::*set)(capnp::Data::Reader), const auto&... values) {
    TapePacker out;
    out(values...);
    add_record(records, [&](Builder record) { (record.*set)({out.view().data(), out.view().size()}); });
  };
  const Duration time = std::chrono::seconds(1);
  add(&Builder::setBeginning, Beginning{});
  add(&Builder::setHomeFile, taped::HomeFile{{}, "bans.txt", {1}});
  add(&Builder::setEvent, taped::Event{time, false, taped::Packet{{}, {1, 2}}});
  add(&Builder::setNotes, Tape::Subject::kPacket, Bytes(8));
  add(&Builder::setEvent, taped::Event{time, true, ConsoleEvent{"quit"}});
  add(&Builder::setEvent, taped::Event{time, false, taped::GameNews{{}, taped::Answer{{{1, 2, 3}}}}});
  add(&Builder::setEvent, taped::Event{time, false, taped::GameNews{{}, taped::End{{"ended"}, {1}}}});
  add(&Builder::setLibraryCopy, taped::LibraryCopy{"abc", {1}});
  return {records, contained(records, false), contained(records, true)};
}

void run(ByteView input) {
  read_container({input.begin(), input.end()});
  read_container(contained(input, input.size() % 16 == 0));
}

}  // namespace bulkhead::fuzz
