// What an event journal holds. docs/journal.md has the order of the records.
#pragma once

#include "host/core/events/event.h"
#include "host/core/events/tape.h"
#include "host/server/server.h"

namespace bulkhead {

enum class Program : std::uint8_t { kServer, kClient };

// All that a program starts from.
struct Beginning {
  Program program{};
  CommandLine line;
  Places places;
  Server::Entropy entropy{};
  std::string engine = "Bulkhead " BULKHEAD_VERSION;
};

namespace taped {

// A file or folder in homedir that the run may change.
struct HomeFile {
  enum class Kind : std::uint8_t { kFile, kFolder, kTooLarge };

  Kind kind{};
  std::filesystem::path path;  // From homedir.
  Bytes content{};
};

struct LibraryCopy {
  static constexpr std::uint64_t kMostBytes = 512 << 20;  // Of all in one journal.

  std::string fingerprint;
  Bytes content;
};

struct Packet {
  Address from;
  Bytes data;
  Duration waited{};
};
// The answer itself is the mod's to give again.
struct Answer {
  std::vector<ClockReading> clock;
};
struct End {
  ProcessEnd end;
  Bytes last_words;  // Its Board::Progress.
};
struct GameNews {
  ProcessId process{};
  std::variant<Answer, GameEvent::Said, GameEvent::Denied, FileRead, FileUse, GameEvent::Standby,
               GameEvent::Broke, End>
      what;
};

struct Event {
  // `region` is that of the process that the event is about, if it is still there.
  static Event of(const bulkhead::Event& event, const SharedRegion* region);
  // An answer has no message.
  bulkhead::Event restored() const;

  Duration time{};
  bool is_followed = false;
  std::variant<ClockEvent, Packet, ConsoleEvent, SignalEvent, LookupEvent, GameNews> what;
};

// What a check leaves in the notes.
std::uint64_t digest_of(ByteView product, const Address& to);

template <typename Io>
void on_tape(Io& io, HomeFile& it) {
  io(it.kind, it.path, it.content);
}
template <typename Io>
void on_tape(Io& io, LibraryCopy& it) {
  io(it.fingerprint, it.content);
}
template <typename Io>
void on_tape(Io& io, Packet& it) {
  io(it.from, it.data, it.waited);
}
template <typename Io>
void on_tape(Io& io, Answer& it) {
  io(it.clock);
}
template <typename Io>
void on_tape(Io& io, End& it) {
  io(it.end.description, it.end.signal, it.end.status, it.end.by_itself, it.end.for_idle_cpu, it.last_words);
}
template <typename Io>
void on_tape(Io& io, GameNews& it) {
  io(it.process, it.what);
}
template <typename Io>
void on_tape(Io& io, Event& it) {
  io(it.time, it.is_followed, it.what);
}

}  // namespace taped

template <typename Io>
void on_tape(Io& io, CommandLine::Setting& it) {
  io(it.name, it.value);
}
template <typename Io>
void on_tape(Io& io, Beginning& it) {
  io(it.program, it.engine, it.line.settings, it.line.commands);
  io(it.places.working_directory, it.places.home, it.places.default_homedir);
  io(it.entropy.secret, it.entropy.for_mods.mod_seed, it.entropy.for_mods.journal_key,
     it.entropy.for_mods.placement_key);
}
template <typename Io>
void on_tape(Io& io, ConsoleEvent& it) {
  io(it.line, it.rights, it.single);
}
template <typename Io>
void on_tape(Io& io, SignalEvent& it) {
  io(it.number);
}
template <typename Io>
void on_tape(Io& io, LookupEvent& it) {
  io(it.name, it.address, it.trouble);
}
template <typename Io>
void on_tape(Io& io, ClockReading& it) {
  io(it.nanoseconds, it.clock, it.repeats);
}
template <typename Io>
void on_tape(Io& io, GameEvent::Said& it) {
  io(it.text);
}
template <typename Io>
void on_tape(Io& io, GameEvent::Denied& it) {
  io(it.notice);
}
template <typename Io>
void on_tape(Io& io, FileRead& it) {
  io(it.name, it.fingerprint);
}
template <typename Io>
void on_tape(Io& io, FileUse& it) {
  io(it.way, it.name);
}
template <typename Io>
void on_tape(Io& io, GameEvent::Standby& it) {
  io(it.step, it.why_lost);
}
template <typename Io>
void on_tape(Io& io, GameEvent::Broke& it) {
  io(it.how);
}

}  // namespace bulkhead
