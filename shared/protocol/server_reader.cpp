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

Status read_r1q2_ending(Reader& in, svc::LevelStart& start) {
  if (in.byte() != 0) return fail("it is in an enhanced form of protocol 35, which Bulkhead does not speak");
  start.revision = in.word();
  in.byte();
  start.style = start.style.with(kToldTraits[0], in.byte() != 0);
  return kOk;
}

Status read_q2pro_ending(Reader& in, svc::LevelStart& start) {
  constexpr int kExtendedLimits = 8;
  const Dialect agreed{Dialect::kQ2pro, start.revision = in.word()};
  in.byte();
  int flags = agreed.has_level_flags() ? in.word() : 0;
  if ((flags & kExtendedLimits) != 0)
    return fail("its mod needs Q2PRO's extended limits, which Bulkhead lacks");
  for (const MoveStyle::Trait trait : kToldTraits) {
    start.style = start.style.with(trait, (agreed.has_level_flags() ? flags & 1 : in.byte()) != 0);
    flags >>= 1;
  }
  return kOk;
}

Result<ServerMessage> read_level_start(Reader& in, const Dialect& dialect) {
  constexpr int kDemoOfServer = 2;
  if (const auto protocol = in.get<std::int32_t>(); protocol != dialect.version) {
    return fail("it is in protocol {}, where {} was expected", protocol, dialect.version);
  }
  const auto id = in.get<std::int32_t>();
  if (in.byte() == kDemoOfServer) return fail("it was made by serverrecord, and has no player's view");
  svc::LevelStart start{id, in.string(), in.get<std::int16_t>(), in.string()};
  if (start.slot < -1 || start.slot >= kMaxClients) in.reject();
  start.style = dialect.move_style();
  const Status ended = dialect.is_r1q2()    ? read_r1q2_ending(in, start)
                       : dialect.is_q2pro() ? read_q2pro_ending(in, start)
                                            : kOk;
  if (!ended) return ended.error();
  return ServerMessage(start);
}

svc::Configstring read_configstring(Reader& in) {
  const svc::Configstring string{in.word(), in.string()};
  if (!Configstrings::valid(string.index)) in.reject();
  return string;
}

svc::Download read_download(Reader& in, bool is_packed, const Dialect& dialect) {
  const int size = in.get<std::int16_t>(), percent = in.byte();
  if (is_packed && size >= 0 && dialect.is_r1q2()) in.word();
  return {size < 0, percent, in.bytes(std::max(size, 0)), is_packed};
}

svc::Packed read_packed(Reader& in) {
  const std::size_t packed = in.word(), size = in.word();
  if (size > kMaxMessage) in.reject();
  return {in.bytes(packed), size};
}

ServerMessage read_setting(Reader& in) {
  const auto name = in.get<std::int32_t>(), value = in.get<std::int32_t>();
  if (name != kFpsSetting) return svc::Nop{};
  return svc::FrameRate{std::clamp(value, kUsualFps, kMostFps) / kUsualFps * kUsualFps};
}

svc::GameState read_game_state(ServerOp op, Reader& in, const Dialect& dialect) {
  svc::GameState state;
  while (op != ServerOp::kBaselineList && in.ok()) {
    const int index = in.word();
    if (index == kMaxConfigstrings) break;
    if (!Configstrings::valid(index)) in.reject();
    state.configstrings.emplace_back(index, in.string());
  }
  while (op != ServerOp::kConfigstringList) {
    const EntityHeader header = read_entity_header(in);
    if (header.number == 0) break;
    state.baselines.push_back(read_entity_delta(in, header, {}, dialect.entity_coding()));
  }
  return state;
}

bool is_spoken(ServerOp op, const Dialect& dialect) {
  if (op == ServerOp::kPacked || op == ServerOp::kPackedDownload) return dialect.has_zlib;
  if (op == ServerOp::kSetting) return dialect.has_settings();
  if (op == ServerOp::kExtension) return dialect.has_extensions;
  return op < ServerOp::kPlayerInfo ||
         (op >= ServerOp::kGameState && op <= ServerOp::kBaselineList && dialect.has_game_state_lists());
}

Result<ServerMessage> read_unchecked(ServerOp op, Reader& in, const Dialect& dialect) {
  const auto message = [](const auto& content) { return ServerMessage(content); };
  switch (is_spoken(op, dialect) ? op : ServerOp{}) {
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
      return read_level_start(in, dialect);
    case ServerOp::kConfigstring:
      return message(read_configstring(in));
    case ServerOp::kBaseline:
      return message(
          svc::Baseline{read_entity_delta(in, read_entity_header(in), {}, dialect.entity_coding())});
    case ServerOp::kCenterPrint:
      return message(svc::CenterPrint{in.string()});
    case ServerOp::kDownload:
    case ServerOp::kPackedDownload:
      return message(read_download(in, op == ServerOp::kPackedDownload, dialect));
    case ServerOp::kPacked:
      return message(read_packed(in));
    case ServerOp::kSetting:
      return read_setting(in);
    case ServerOp::kGameState:
    case ServerOp::kConfigstringList:
    case ServerOp::kBaselineList:
      return message(read_game_state(op, in, dialect));
    case ServerOp::kExtension:
      return message(read_extension(in));
    default:
      return fail("it has a message of the unknown type {}", static_cast<int>(op));
  }
}

}  // namespace

Result<ServerMessage> read_server_message(Reader& in, const Dialect& dialect) {
  const auto op = in.get<ServerOp>();
  Result<ServerMessage> message = read_unchecked(op, in, dialect);
  if (in.ok()) return message;
  return fail("a message of type {} is cut short or has a value out of range", static_cast<int>(op));
}

}  // namespace bulkhead
