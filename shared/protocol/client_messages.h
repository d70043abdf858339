// The messages that a client sends inside a connection. Each is an opcode and then its fields.
#pragma once

#include <optional>
#include <variant>

#include "shared/protocol/dialect.h"
#include "shared/protocol/move_batches.h"

namespace bulkhead {

// In protocol 34 a checksum byte; the last frame received, and the last three moves, each as a delta from the
// one before. Our server does not check the first; see move_checksum.h.
struct MoveMessage {
  std::int32_t last_frame = -1;
  std::array<UserCmd, 3> moves{};  // The newest is last.
  std::uint32_t sequence = 0;      // Of the packet, for the checksum. It is not sent.
};

struct UserinfoMessage {
  std::string_view info;
};

struct CommandMessage {
  std::string_view text;
};

struct NopMessage {};

// One key of the userinfo. An empty value removes it.
struct UserinfoChange {
  std::string_view key, value;
};

// What a client does not need to be sent, or how often it wants frames.
struct SettingMessage {
  enum class Name : std::uint16_t {
    kNoGun = 0,  // With 2, the gun's model is still wanted.
    kNoBlend = 1,
    kRecording = 2,  // A demo needs all of the player's state.
    kFps = 4,        // 0 for the most.
    kNoGibs = 10,
    kNoFootsteps = 11,
    kNoPrediction = 12,
  };

  Name name;
  std::int16_t value;
};

using ClientMessage = std::variant<NopMessage, MoveMessage, UserinfoMessage, CommandMessage, MoveBatches,
                                   UserinfoChange, SettingMessage>;

// None if it is malformed, or the dialect has no such message. Text is a view of the packet.
std::optional<ClientMessage> read_client_message(Reader& in, const Dialect& dialect = {});
void write_client_message(Writer& out, const ClientMessage& message, const Dialect& dialect = {});

}  // namespace bulkhead
