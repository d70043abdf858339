#pragma once

#include <deque>

#include "host/journal/records.h"
#include "host/supervisor/journal/container.h"

namespace bulkhead {

// Reads an event journal's records in order. Any bytes are safe.
class JournalReader {
 public:
  struct Note {
    Tape::Subject subject;
    Bytes data;
  };
  using Notes = std::vector<Note>;
  using Entry = std::variant<taped::HomeFile, taped::Event, Notes, taped::LibraryCopy>;

  // An error is the end of a sentence about the file.
  static Result<JournalReader> open(std::shared_ptr<const Bytes> content);

  const Beginning& beginning() const { return *beginning_; }

  // Null at the end of what is whole.
  Entry* peek();
  void pop() { ready_.pop_front(); }
  // After that: what is wrong with the rest, unless the recording has ended as it should.
  const std::optional<Error>& damage() const { return damage_; }
  bool is_cut_off() const { return file_.is_cut_off(); }

 private:
  explicit JournalReader(ContainerReader file) : file_(std::move(file)) {}

  void take(rpc::Record::Reader record);

  ContainerReader file_;
  std::optional<Beginning> beginning_;
  std::deque<Entry> ready_;
  bool is_bundle_ = false, ended_ = false;
  std::optional<Error> damage_;
};

}  // namespace bulkhead
