// The messages that a client sends inside a connection. Each is an opcode and then its fields.
#pragma once

#include <optional>
#include <variant>

#include "shared/protocol/wire.h"

namespace bulkhead {

// A checksum byte, the last frame received, and the last three moves, each as a delta from the one before.
// Our server does not check the first; see move_checksum.h.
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

using ClientMessage = std::variant<NopMessage, MoveMessage, UserinfoMessage, CommandMessage>;

// None if it is malformed. Text is a view of the packet.
std::optional<ClientMessage> read_client_message(Reader& in);
void write_client_message(Writer& out, const ClientMessage& message);

}  // namespace bulkhead
