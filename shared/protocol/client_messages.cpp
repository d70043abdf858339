#include "shared/protocol/client_messages.h"

#include "shared/base/overloaded.h"
#include "shared/protocol/move_checksum.h"

namespace bulkhead {
namespace {

enum class ClientOp : std::uint8_t { kNop = 1, kMove, kUserinfo, kCommand };

// Calls visit(bit, field of each move) for the fields that go only when they change, in the order of the
// message.
template <typename Visit, typename... Moves>
void for_each_field(const Visit& visit, Moves&... moves) {
  for (int i = 0; i < 3; i++) visit(1 << i, moves.angles[i]...);
  visit(8, moves.forward...);
  visit(16, moves.side...);
  visit(32, moves.up...);
  visit(64, moves.buttons...);
  visit(128, moves.impulse...);
}

template <typename Io, typename Move>
void fields(Io io, int bits, Move& move) {
  for_each_field(
      [&](int bit, auto& value) {
        if ((bits & bit) != 0) io.field(value);
      },
      move);
  io.field(move.msec);
  io.field(move.lightlevel);
}

MoveMessage read_moves(Reader& in) {
  in.byte();
  MoveMessage message{in.get<std::int32_t>()};
  UserCmd latest{};
  for (UserCmd& move : message.moves) {
    fields(Decoding{in}, in.byte(), latest);
    move = latest;
  }
  return message;
}

void write_moves(Writer& out, const MoveMessage& message) {
  Writer body;
  body.put(message.last_frame);
  UserCmd before{};
  for (const UserCmd& move : message.moves) {
    int bits = 0;
    for_each_field([&](int bit, auto a, auto b) { bits |= a != b ? bit : 0; }, before, move);
    body.byte(bits);
    fields(Encoding{body}, bits, move);
    before = move;
  }
  out.put(ClientOp::kMove);
  out.put(move_checksum(body.view(), message.sequence));
  out.bytes(body.view());
}

// The last words of id's and Yamagi's clients, "disconnect", have no NUL.
std::string_view read_command(Reader& in) {
  const ByteView rest = in.rest();
  return std::ranges::find(rest, 0) != rest.end() ? in.string() : as_text(in.bytes(rest.size()));
}

std::optional<ClientMessage> read_unchecked(Reader& in) {
  switch (in.get<ClientOp>()) {
    case ClientOp::kNop:
      return NopMessage{};
    case ClientOp::kMove:
      return read_moves(in);
    case ClientOp::kUserinfo:
      return UserinfoMessage{in.string()};
    case ClientOp::kCommand:
      return CommandMessage{read_command(in)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<ClientMessage> read_client_message(Reader& in) {
  const std::optional<ClientMessage> message = read_unchecked(in);
  return in.ok() ? message : std::nullopt;
}

void write_client_message(Writer& out, const ClientMessage& message) {
  const auto text = [&](ClientOp op, std::string_view content) {
    out.put(op);
    out.string(content);
  };
  std::visit(Overloaded{[&](const NopMessage&) { out.put(ClientOp::kNop); },
                        [&](const MoveMessage& moves) { write_moves(out, moves); },
                        [&](const UserinfoMessage& userinfo) { text(ClientOp::kUserinfo, userinfo.info); },
                        [&](const CommandMessage& command) { text(ClientOp::kCommand, command.text); }},
             message);
}

}  // namespace bulkhead
