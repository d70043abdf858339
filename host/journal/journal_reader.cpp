#include "host/journal/journal_reader.h"

#include <csignal>

namespace bulkhead {
namespace {

constexpr std::chrono::years kLongestUptime(100);

void require(bool condition) {
  if (!condition)
    kj::throwFatalException({kj::Exception::Type::FAILED, "", 0, kj::str("a record is malformed")});
}

template <typename T>
T unpacked(capnp::Data::Reader data) {
  TapeUnpacker in({data.begin(), data.size()});
  T value = in.take<T>();
  require(in.ok());
  return value;
}

JournalReader::Notes notes_in(capnp::Data::Reader data) {
  JournalReader::Notes notes;
  for (TapeUnpacker in({data.begin(), data.size()}); !in.at_end(); require(in.ok()))
    notes.push_back({in.take<Tape::Subject>(), in.take<Bytes>()});
  return notes;
}

bool is_possible(const taped::Event& event) {
  const auto* signal = std::get_if<SignalEvent>(&event.what);
  const auto* packet = std::get_if<taped::Packet>(&event.what);
  const auto* typed = std::get_if<ConsoleEvent>(&event.what);
  return event.time > Duration() && event.time < kLongestUptime &&
         (signal == nullptr || (signal->number > 0 && signal->number <= SIGSYS)) &&
         (packet == nullptr || (packet->waited >= Duration() && packet->waited < kLongestUptime)) &&
         (typed == nullptr || (typed->rights >= Rights::kMod && typed->rights <= Rights::kLocal));
}

}  // namespace

Result<JournalReader> JournalReader::open(std::shared_ptr<const Bytes> content) {
  Result<ContainerReader> file = ContainerReader::open(std::move(content), "an event journal");
  if (!file) return file.error();
  JournalReader reader(std::move(*file));
  reader.peek();
  if (reader.is_bundle_) return fail("is a crash bundle; `bulkhead-server --replay FILE` plays it");
  if (!reader.beginning_)
    return fail("{}, before anything that can be played", reader.damage_ ? reader.damage_->message : "ends");
  return reader;
}

void JournalReader::take(rpc::Record::Reader record) {
  is_bundle_ = !beginning_ && record.isHeader();
  require(!ended_ && record.isBeginning() == !beginning_);
  if (record.isBeginning()) {
    beginning_ = unpacked<Beginning>(record.getBeginning());
  } else if (record.isHomeFile()) {
    ready_.emplace_back(unpacked<taped::HomeFile>(record.getHomeFile()));
  } else if (record.isEvent()) {
    auto event = unpacked<taped::Event>(record.getEvent());
    require(is_possible(event));
    ready_.emplace_back(std::move(event));
  } else if (record.isNotes()) {
    ready_.emplace_back(notes_in(record.getNotes()));
  } else if (record.isLibraryCopy()) {
    ready_.emplace_back(unpacked<taped::LibraryCopy>(record.getLibraryCopy()));
  } else {
    require(record.isEnd());
    ended_ = true;
  }
}

JournalReader::Entry* JournalReader::peek() {
  while (ready_.empty() && !ended_ && !damage_) {
    const Status read = file_.read_frame([&](rpc::Record::Reader record) { take(record); });
    if (!read && !ended_) damage_ = read.error();
  }
  return ready_.empty() ? nullptr : &ready_.front();
}

}  // namespace bulkhead
