// Everything that can happen to the host. It has no other input, and it reads no clock but an event's time,
// so a record of these is a record of a whole run. They are plain data for that reason.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ipc/memory/unchecked.h"
#include "shared/base/bytes.h"
#include "shared/base/time.h"
#include "shared/protocol/address.h"

namespace bulkhead {

// A deadline has come.
struct ClockEvent {};

struct PacketEvent {
  Address from;
  Bytes data;
};

struct ConsoleEvent {
  std::string line;
};

struct SignalEvent {
  int number;
};

// Tells a game process's events from late ones of its predecessor.
enum class ProcessId : std::uint64_t {};

struct GameEvent {
  struct Answered {
    Unchecked<std::vector<std::uint64_t>> message;  // An rpc::Answer.
  };
  // Its stdout and stderr, or what the sandbox denied it.
  struct Said {
    std::string text;
  };
  // The RPC connection failed for another reason than the process's end.
  struct Broke {
    std::string how;
  };
  struct Ended {
    std::string how;  // "was killed by SIGSEGV"
  };

  ProcessId process;
  std::variant<Answered, Said, Broke, Ended> what;
};

struct Event {
  using What = std::variant<ClockEvent, PacketEvent, ConsoleEvent, SignalEvent, GameEvent>;

  Time time;
  What what;
};

}  // namespace bulkhead
