#include "shared/protocol/server_messages.h"

#include "shared/base/text.h"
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

// The zeros decline extensions that R1Q2 gave up.
void write_r1q2_ending(Writer& out, const ServerData& data) {
  out.byte(0);
  out.word(data.dialect.revision);
  out.byte(0);
  out.byte(data.style.has(kToldTraits[0]) ? 1 : 0);
}

void write_q2pro_ending(Writer& out, const ServerData& data) {
  constexpr int kGame = 2, kPicture = 3, kCinematic = 5;
  const bool is_film = data.dialect.tells_of_cinematics() && to_lower(data.title).ends_with(".cin");
  out.word(data.dialect.revision);
  out.byte(data.slot ? kGame : is_film ? kCinematic : kPicture);
  int flags = 0, place = 0;
  for (const MoveStyle::Trait trait : kToldTraits) {
    const int bit = data.style.has(trait) ? 1 : 0;
    flags |= bit << place++;
    if (!data.dialect.has_level_flags()) out.byte(bit);
  }
  if (data.dialect.has_level_flags()) out.word(flags);
}

}  // namespace

Bytes bare_message(ServerOp op) { return start(op).copy(); }

Bytes server_data_message(const ServerData& data) {
  Writer out = start(ServerOp::kServerData);
  out.put<std::int32_t>(data.dialect.version);
  out.put(data.level_id);
  out.byte(data.for_demo ? 1 : 0);
  out.string(data.game.substr(0, kConfigstringSlot - 1));
  out.word(data.slot ? number(*data.slot) : -1);
  constexpr std::size_t kLongestEnding = 7;
  out.string(data.title.substr(0, kMaxPayload - out.size() - kLongestEnding));
  if (data.dialect.is_r1q2()) write_r1q2_ending(out, data);
  if (data.dialect.is_q2pro()) write_q2pro_ending(out, data);
  return out.copy();
}

Bytes print_message(PrintLevel level, std::string_view text) {
  Writer out = start(ServerOp::kPrint);
  out.put(level);
  return finish(std::move(out), text);
}

Bytes center_print_message(std::string_view text) { return finish(start(ServerOp::kCenterPrint), text); }

Bytes stuff_text_message(std::string_view text) { return finish(start(ServerOp::kStuffText), text); }

Bytes baseline_message(const WireEntity& entity, const Dialect& dialect) {
  Writer out = start(ServerOp::kBaseline);
  write_entity_delta(out, {}, entity, DeltaKind::kNew, dialect.entity_coding());
  return out.copy();
}

Bytes download_message(ByteView chunk, int percent) {
  Writer out = start(ServerOp::kDownload);
  out.word(static_cast<int>(chunk.size()));
  out.byte(percent);
  out.bytes(chunk);
  return out.copy();
}

Bytes frame_rate_message(int fps) {
  Writer out = start(ServerOp::kSetting);
  out.put(kFpsSetting);
  out.put<std::int32_t>(fps);
  return out.copy();
}

Bytes packed_message(ByteView deflated, std::size_t size) {
  Writer out = start(ServerOp::kPacked);
  out.word(static_cast<int>(deflated.size()));
  out.word(static_cast<int>(size));
  out.bytes(deflated);
  return out.copy();
}

Bytes packed_download_message(ByteView deflated, std::size_t size, int percent, const Dialect& dialect) {
  Writer out = start(ServerOp::kPackedDownload);
  out.word(static_cast<int>(deflated.size()));
  out.byte(percent);
  if (dialect.is_r1q2()) out.word(static_cast<int>(size));
  out.bytes(deflated);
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
