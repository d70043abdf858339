#include "shared/protocol/server_reader.h"

namespace bulkhead {
namespace {

EntityId entity_numbered(int number, Reader& in) {
  if (number >= kMaxEdicts) in.reject();
  return static_cast<EntityId>(in.ok() ? number : 0);
}

svc::MuzzleFlash read_flash(Reader& in, bool of_monster) {
  return {entity_numbered(in.word(), in), in.get<std::uint8_t>(), of_monster};
}

SoundStart read_sound(Reader& in) {
  const int flags = in.byte();
  SoundStart sound;
  sound.index = in.byte();
  if ((flags & kSoundVolume) != 0) sound.volume = in.byte();
  if ((flags & kSoundAttenuation) != 0) sound.attenuation = in.byte();
  if ((flags & kSoundDelay) != 0) sound.delay_ms = in.byte();
  const int source = (flags & kSoundEntity) != 0 ? in.word() : 0;
  sound.entity = entity_numbered(source >> 3, in);
  sound.channel = source & 7;
  sound.positioned = (flags & kSoundOrigin) != 0;
  if (sound.positioned) sound.origin = in.get<Shorts3>();
  return sound;
}

Result<ServerMessage> read_level_start(Reader& in) {
  constexpr int kDemoOfServer = 2;
  if (const auto protocol = in.get<std::int32_t>(); protocol != kProtocolVersion) {
    return fail("it is in protocol {}, and Bulkhead speaks {}", protocol, kProtocolVersion);
  }
  const auto id = in.get<std::int32_t>();
  if (in.byte() == kDemoOfServer) return fail("it was made by serverrecord, and has no player's view");
  svc::LevelStart start{id, in.string(), in.get<std::int16_t>(), in.string()};
  if (start.slot < -1 || start.slot >= kMaxClients) in.reject();
  return ServerMessage(start);
}

svc::Configstring read_configstring(Reader& in) {
  const svc::Configstring string{in.word(), in.string()};
  if (!Configstrings::valid(string.index)) in.reject();
  return string;
}

svc::Download read_download(Reader& in) {
  const int size = in.get<std::int16_t>();
  return {size < 0, in.byte(), in.bytes(std::max(size, 0))};
}

Result<ServerMessage> read_unchecked(ServerOp op, Reader& in) {
  const auto message = [](const auto& content) { return ServerMessage(content); };
  switch (op) {
    case ServerOp::kMuzzleFlash:
    case ServerOp::kMonsterFlash:
      return message(read_flash(in, op == ServerOp::kMonsterFlash));
    case ServerOp::kTempEntity:
      return message(read_temp_entity(in));
    case ServerOp::kLayout:
      return message(svc::Layout{in.string()});
    case ServerOp::kInventory:
      return message(in.get<svc::Inventory>());
    case ServerOp::kNop:
      return message(svc::Nop{});
    case ServerOp::kDisconnect:
      return message(svc::Disconnect{});
    case ServerOp::kReconnect:
      return message(svc::Reconnect{});
    case ServerOp::kSound:
      return message(read_sound(in));
    case ServerOp::kPrint:
      return message(svc::Print{in.get<PrintLevel>(), in.string()});
    case ServerOp::kStuffText:
      return message(svc::StuffText{in.string()});
    case ServerOp::kServerData:
      return read_level_start(in);
    case ServerOp::kConfigstring:
      return message(read_configstring(in));
    case ServerOp::kBaseline:
      return message(svc::Baseline{read_entity_delta(in, read_entity_header(in), {})});
    case ServerOp::kCenterPrint:
      return message(svc::CenterPrint{in.string()});
    case ServerOp::kDownload:
      return message(read_download(in));
    default:
      return fail("it has a message of the unknown type {}", static_cast<int>(op));
  }
}

}  // namespace

Result<ServerMessage> read_server_message(Reader& in) {
  const auto op = in.get<ServerOp>();
  Result<ServerMessage> message = read_unchecked(op, in);
  if (in.ok()) return message;
  return fail("a message of type {} is cut short or has a value out of range", static_cast<int>(op));
}

}  // namespace bulkhead
