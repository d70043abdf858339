#include "shared/protocol/client_messages.h"

#include "shared/base/overloaded.h"
#include "shared/protocol/move_checksum.h"

namespace bulkhead {
namespace {

enum class ClientOp : std::uint8_t {
  kNop = 1,
  kMove,
  kUserinfo,
  kCommand,
  kSetting,
  kFirstBatches = 10,
  kBatches,
  kUserinfoChange
};

constexpr int kOpBits = 5;  // The rest of a batch's opcode says how many earlier packets it repeats.
constexpr int kButtonsBit = 64;
constexpr int kRealButtons = 1 | 2 | 128;

// Calls visit(bit, field of each move) for the fields that go only when they change, in the order of the
// message.
template <typename Visit, typename... Moves>
void for_each_field(const Visit& visit, Moves&... moves) {
  for (int i = 0; i < 3; i++) visit(1 << i, moves.angles[i]...);
  visit(8, moves.forward...);
  visit(16, moves.side...);
  visit(32, moves.up...);
  visit(kButtonsBit, moves.buttons...);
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

// In R1Q2's later revisions the buttons come first, and five bits among them mark the fields that go as a
// byte, in coarser units.
void read_buttons_first(Reader& in, UserCmd& move) {
  int bits = in.byte();
  const int marks = (bits & kButtonsBit) != 0 ? in.byte() : 0;
  if ((bits & kButtonsBit) != 0) move.buttons = marks & kRealButtons;
  const auto field = [&](int bit, std::int16_t& value, int mark, int unit) {
    if ((bits & bit) != 0)
      value = static_cast<std::int16_t>((marks & mark) != 0 ? in.get<std::int8_t>() * unit : in.word());
    bits &= ~bit;
  };
  field(1, move.angles[0], 32, 64);
  field(2, move.angles[1], 64, 256);
  field(4, move.angles[2], 0, 1);
  field(8, move.forward, 4, 5);
  field(16, move.side, 8, 5);
  field(32, move.up, 16, 5);
  fields(Decoding{in}, bits & ~kButtonsBit, move);
}

MoveMessage read_moves(Reader& in, const Dialect& dialect) {
  if (dialect.has_move_checksum()) in.byte();
  MoveMessage message{in.get<std::int32_t>()};
  UserCmd latest{};
  for (UserCmd& move : message.moves) {
    dialect.has_buttons_first() ? read_buttons_first(in, latest) : fields(Decoding{in}, in.byte(), latest);
    move = latest;
  }
  return message;
}

void write_moves(Writer& out, const MoveMessage& message, const Dialect& dialect) {
  Writer body;
  body.put(message.last_frame);
  UserCmd before{};
  for (const UserCmd& move : message.moves) {
    int bits = 0;
    for_each_field([&](int bit, auto a, auto b) { bits |= a != b ? bit : 0; }, before, move);
    body.byte(bits);
    if (dialect.has_buttons_first() && (bits & kButtonsBit) != 0) {
      body.byte(move.buttons & kRealButtons);
      bits &= ~kButtonsBit;
    }
    fields(Encoding{body}, bits, move);
    before = move;
  }
  out.put(ClientOp::kMove);
  if (dialect.has_move_checksum()) out.put(move_checksum(body.view(), message.sequence));
  out.bytes(body.view());
}

std::optional<ClientMessage> read_batch_message(Reader& in, bool has_frame, int repeats) {
  if (repeats >= MoveBatches::kMost) return std::nullopt;
  MoveBatches batches{.last_frame = has_frame ? in.get<std::int32_t>() : -1, .count = repeats + 1};
  read_batches(in, batches);
  return batches;
}

void write_batch_message(Writer& out, const MoveBatches& batches) {
  const bool has_frame = batches.last_frame != -1;
  out.byte(static_cast<int>(has_frame ? ClientOp::kBatches : ClientOp::kFirstBatches) | (batches.count - 1)
                                                                                            << kOpBits);
  if (has_frame) out.put(batches.last_frame);
  write_batches(out, batches);
}

// The last words of id's and Yamagi's clients, "disconnect", have no NUL.
std::string_view read_command(Reader& in) {
  const ByteView rest = in.rest();
  return std::ranges::find(rest, 0) != rest.end() ? in.string() : as_text(in.bytes(rest.size()));
}

std::optional<ClientMessage> read_unchecked(Reader& in, const Dialect& dialect) {
  const int first = in.byte();
  const auto op = static_cast<ClientOp>(first % (1 << kOpBits));
  if (dialect.has_move_batches() && (op == ClientOp::kBatches || op == ClientOp::kFirstBatches))
    return read_batch_message(in, op == ClientOp::kBatches, first >> kOpBits);
  if (first != static_cast<int>(op)) return std::nullopt;
  if (op == ClientOp::kMove) return read_moves(in, dialect);
  if (op == ClientOp::kNop) return NopMessage{};
  if (op == ClientOp::kUserinfo) return UserinfoMessage{in.string()};
  if (op == ClientOp::kCommand) return CommandMessage{read_command(in)};
  if (op == ClientOp::kSetting && dialect.has_settings()) return in.get<SettingMessage>();
  if (op == ClientOp::kUserinfoChange && dialect.has_userinfo_changes())
    return UserinfoChange{in.string(), in.string()};
  return std::nullopt;
}

}  // namespace

std::optional<ClientMessage> read_client_message(Reader& in, const Dialect& dialect) {
  std::optional<ClientMessage> message = read_unchecked(in, dialect);
  if (!in.ok()) message.reset();
  return message;
}

void write_client_message(Writer& out, const ClientMessage& message, const Dialect& dialect) {
  const auto text = [&](ClientOp op, std::string_view content) {
    out.put(op);
    out.string(content);
  };
  std::visit(Overloaded{[&](const NopMessage&) { out.put(ClientOp::kNop); },
                        [&](const MoveMessage& moves) { write_moves(out, moves, dialect); },
                        [&](const MoveBatches& batches) { write_batch_message(out, batches); },
                        [&](const UserinfoMessage& userinfo) { text(ClientOp::kUserinfo, userinfo.info); },
                        [&](const UserinfoChange& change) {
                          text(ClientOp::kUserinfoChange, change.key);
                          out.string(change.value);
                        },
                        [&](const SettingMessage& setting) {
                          out.put(ClientOp::kSetting);
                          out.put(setting);
                        },
                        [&](const CommandMessage& command) { text(ClientOp::kCommand, command.text); }},
             message);
}

}  // namespace bulkhead
