#include "shared/protocol/server_messages.h"

#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

constexpr int kSlotsPerMessage = (kMaxPayload - 4) / kConfigstringSlot;  // Less the opcode, index and NUL.

Writer start(ServerOp op) {
  Writer out;
  out.put(op);
  return out;
}

Bytes finish(Writer out, std::string_view text) {
  out.string(text.substr(0, kMaxPayload - out.size() - 1));
  return out.copy();
}

}  // namespace

Bytes bare_message(ServerOp op) { return start(op).copy(); }

Bytes server_data_message(const ServerData& data) {
  Writer out = start(ServerOp::kServerData);
  out.put<std::int32_t>(kProtocolVersion);
  out.put(data.level_id);
  out.byte(data.for_demo ? 1 : 0);
  out.string(data.game.substr(0, kConfigstringSlot - 1));
  out.word(data.slot ? number(*data.slot) : -1);
  return finish(std::move(out), data.title);
}

Bytes print_message(PrintLevel level, std::string_view text) {
  Writer out = start(ServerOp::kPrint);
  out.put(level);
  return finish(std::move(out), text);
}

Bytes center_print_message(std::string_view text) { return finish(start(ServerOp::kCenterPrint), text); }

Bytes stuff_text_message(std::string_view text) { return finish(start(ServerOp::kStuffText), text); }

Bytes baseline_message(const WireEntity& entity) {
  Writer out = start(ServerOp::kBaseline);
  write_entity_delta(out, {}, entity, DeltaKind::kNew);
  return out.copy();
}

Bytes download_message(ByteView chunk, int percent) {
  Writer out = start(ServerOp::kDownload);
  out.word(static_cast<int>(chunk.size()));
  out.byte(percent);
  out.bytes(chunk);
  return out.copy();
}

Bytes download_refusal_message() {
  Writer out = start(ServerOp::kDownload);
  out.word(-1);
  out.byte(0);
  return out.copy();
}

void write_sound(Writer& out, const SoundStart& sound) {
  const bool has_volume = sound.volume != SoundStart::kFullVolume;
  const bool has_attenuation = sound.attenuation != SoundStart::kNormalAttenuation;
  const bool has_delay = sound.delay_ms != 0;
  out.put(ServerOp::kSound);
  out.byte(kSoundEntity | (has_volume ? kSoundVolume : 0) | (has_attenuation ? kSoundAttenuation : 0) |
           (has_delay ? kSoundDelay : 0) | (sound.positioned ? kSoundOrigin : 0));
  out.put(sound.index);
  if (has_volume) out.put(sound.volume);
  if (has_attenuation) out.put(sound.attenuation);
  if (has_delay) out.put(sound.delay_ms);
  out.word(number(sound.entity) << 3 | sound.channel);
  if (sound.positioned) out.put(sound.origin);
}

std::vector<Bytes> configstring_messages(int index, std::string_view text) {
  std::vector<Bytes> messages;
  do {
    const std::string_view piece = text.substr(0, kSlotsPerMessage * kConfigstringSlot);
    Writer out = start(ServerOp::kConfigstring);
    out.word(index);
    messages.push_back(finish(std::move(out), piece));
    text.remove_prefix(piece.size());
    index += kSlotsPerMessage;
  } while (!text.empty());
  return messages;
}

}  // namespace bulkhead
