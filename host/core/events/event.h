// Everything that can happen to the host. It reads no clock but an event's time, so these and what passes the
// Tape are a record of a whole run. They are plain data for that reason.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "host/core/events/datagram.h"
#include "ipc/memory/unchecked.h"
#include "shared/base/bytes.h"
#include "shared/base/time.h"
#include "shared/console/rights.h"
#include "shared/protocol/address.h"

namespace bulkhead {

// A deadline has come.
struct ClockEvent {};

struct PacketEvent {
  Address from;
  Datagram data;
  Duration waited{};  // In the socket, before the event's time.
};

struct ConsoleEvent {
  std::string line;
  Rights rights = Rights::kLocal;
  bool single = false;  // One statement, whatever semicolons it holds.
};

struct SignalEvent {
  int number;
};

// What a Resolver has found.
struct LookupEvent {
  std::string name;  // As it was asked for.
  Address address{};
  std::string trouble{};  // Empty if there is an address.
};

// Tells a game process's events from late ones of its predecessor.
enum class ProcessId : std::uint64_t {};

// Rises with each step that a mod is sent, but for one that is repeated.
enum class StepId : std::uint64_t {};

struct ProcessEnd {
  std::string description;  // "was killed by SIGSEGV", "exited with status 3"
  int signal = 0;           // 0 if it exited.
  int status = 0;
  bool by_itself = false;     // It sent that signal.
  bool for_idle_cpu = false;  // The host killed it for what it did between calls.
};

// One of the game's files, as it was when the mod first opened it.
struct FileRead {
  std::string name;         // In lower case, from the game's folder.
  std::string fingerprint;  // Empty if it was empty or missing.
};

// The first time that a process used a file in that way.
struct FileUse {
  enum class Way { kRead, kMissed, kWritten, kSystemLibrary };

  Way way;
  std::string name;  // As in FileRead, or the full path of one that is not the game's.

  auto operator<=>(const FileUse&) const = default;
};

struct GameEvent {
  struct Answered {
    Unchecked<std::vector<std::uint64_t>> message;  // An rpc::Answer.
  };
  // Its stdout and stderr.
  struct Said {
    std::string text;
  };
  struct Denied {
    std::string notice;
  };
  // What has become of the copy that it was to leave after a step.
  struct Standby {
    StepId step;
    std::string why_lost;  // Empty if it is there, and can take over.
  };
  // The RPC connection failed for another reason than the process's end.
  struct Broke {
    std::string how;
  };

  ProcessId process;
  std::variant<Answered, Said, Denied, FileRead, FileUse, Standby, Broke, ProcessEnd> what;
};

struct Event {
  using What = std::variant<ClockEvent, PacketEvent, ConsoleEvent, SignalEvent, LookupEvent, GameEvent>;

  Time time;
  What what;
  bool is_followed = false;  // Another is waiting already.

  // What is not about such a packet can wait for the last of them.
  bool is_packet_among_more() const { return is_followed && std::holds_alternative<PacketEvent>(what); }
};

}  // namespace bulkhead
