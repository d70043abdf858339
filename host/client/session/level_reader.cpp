#include "host/client/session/level_reader.h"

#include <utility>

#include "shared/base/overloaded.h"
#include "shared/deflate/deflate.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostUnpackedBytes = 512 << 10;  // From one packet. A whole level has less.
constexpr int kMostFrames = 4, kMostMessages = 8192;   // Likewise, where packets can be compressed.

}  // namespace

Status LevelReader::read(ByteView messages, Listener& listener) {
  Reading reading{listener};
  return read_all(messages, reading);
}

Status LevelReader::read_all(ByteView messages, Reading& reading) {
  for (Reader in(messages); !in.at_end();) {
    const ByteView start = in.rest();
    if (starts_frame(start.front(), dialect_)) {
      if (!dialect_.is_original() && ++reading.frames > kMostFrames)
        return fail("it has more than {} frames", kMostFrames);
      in_step_ = take_frame(in);
      if (!in.ok()) return fail("a frame is cut short or has a value out of range");
      if (in_step_) reading.listener.frame_arrived();
      continue;
    }
    const Result<ServerMessage> message = read_server_message(in, dialect_);
    if (!message) return message.error();
    if (!dialect_.is_original() && !std::holds_alternative<svc::Nop>(*message) &&
        ++reading.messages > kMostMessages)
      return fail("it has more than {} messages", kMostMessages);
    if (Status taken = take(*message, start.first(start.size() - in.rest().size()), reading); !taken)
      return taken;
  }
  return kOk;
}

Status LevelReader::unpack(const svc::Packed& packed, Reading& reading) {
  constexpr std::size_t kLeastCost = 1 << 10;
  if (reading.is_unpacking) return fail("it has compressed data within compressed data");
  reading.unpacked_bytes += std::max(packed.size, kLeastCost);
  if (reading.unpacked_bytes > kMostUnpackedBytes)
    return fail("it unpacks to more than {} bytes", kMostUnpackedBytes);
  const Result<Bytes> plain = Inflater().take(packed.data, packed.size);
  if (!plain) return fail("its compressed data {}", plain.error().message);
  if (plain->size() != packed.size) return fail("its compressed data is cut short");
  reading.is_unpacking = true;
  Status read = read_all(*plain, reading);
  reading.is_unpacking = false;
  return read;
}

Status LevelReader::take(const ServerMessage& message, ByteView as_sent, Reading& reading) {
  if (const auto* packed = std::get_if<svc::Packed>(&message)) return unpack(*packed, reading);
  if (const auto* state = std::get_if<svc::GameState>(&message)) {
    for (const auto& [index, text] : state->configstrings) {
      if (Status taken = take(svc::Configstring{index, text}, {}, reading); !taken) return taken;
    }
    for (const WireEntity& baseline : state->baselines) note(svc::Baseline{baseline});
    return kOk;
  }
  if (const auto* stuffed = std::get_if<svc::StuffText>(&message); stuffed != nullptr && is_demo_) {
    if (const std::optional<Bytes> hidden = undisguise(stuffed->text))
      return take_disguised(*hidden, reading);
  }
  if (std::holds_alternative<svc::LevelStart>(message) && std::exchange(reading.started_level, true))
    return fail("it starts two levels at once");
  note(message);
  return reading.listener.take(message, as_sent);
}

Status LevelReader::take_disguised(ByteView message, Reading& reading) {
  Reader in(message);
  const bool is_extension = in.get<ServerOp>() == ServerOp::kExtension;
  const svc::Extension extension = read_extension(in);
  if (!is_extension || !in.ok()) return fail("a message for the client module is damaged");
  return take(extension, message, reading);
}

void LevelReader::note_extension(const svc::Extension& extension) {
  LevelState& level = *level_;
  CustomState& custom = level.custom;
  const auto note_entity = [&](const svc::CustomEntity& sent) {
    if (sent.life == 0) return void(custom.entities.erase(sent.entity));
    CustomState::Entity& entity = custom.entities[sent.entity];
    if (entity.life == sent.life && entity.revision == sent.revision &&
        std::ranges::equal(entity.data, sent.data))
      return;
    entity = {sent.life, sent.revision, Bytes(sent.data.begin(), sent.data.end()),
              level.timing.time_of(std::max(level.frame.number, 0)), ++custom.serials};
  };
  std::visit(Overloaded{[&](const svc::Program& program) { custom.program = program.checksum; },
                        [&](const svc::TimeScale& time) { level.time_scale = time.scale; }, note_entity,
                        [&](const svc::CustomValue& value) { custom.values[value.index] = value.bits; }},
             extension);
}

void LevelReader::note(const ServerMessage& message) {
  LevelState& level = *level_;
  std::visit(
      Overloaded{
          [&](const svc::LevelStart& start) {
            level = {};
            level.id = start.level_id;
            level.game = start.game;
            level.title = start.title;
            level.slot = start.slot;
            level.move_style = start.style;
            dialect_.revision = std::min(dialect_.revision, start.revision);
            std::ranges::fill(frames_, Frame{});
            in_step_ = false;
          },
          [&](const svc::FrameRate& rate) {
            const double now = level.timing.time_of(level.frame.number);
            level.timing.divisor = rate.fps / kUsualFps;
            if (level.has_frame()) level.timing.epoch += now - level.timing.time_of(level.frame.number);
          },
          [&](const svc::Configstring& string) { level.configstrings.set(string.index, string.text); },
          [&](const svc::Baseline& baseline) { level.baselines[baseline.entity.number] = baseline.entity; },
          [&](const svc::Extension& extension) { note_extension(extension); },
          [&](const svc::Layout& layout) { level.layout = layout.text; },
          [&](const svc::Inventory& inventory) { level.inventory = inventory.counts; }, [](const auto&) {}},
      message);
}

bool LevelReader::take_frame(Reader& in) {
  const Frame blank;
  bool has_base = true;
  const auto earlier = [&](int number) {
    const Frame& kept = frames_[number % frames_.size()];
    has_base = kept.number == number;
    return has_base ? &kept : &blank;
  };
  Frame frame = read_frame(in, earlier, level_->baselines, dialect_);
  if (frame.number < 0) in.reject();
  if (!in.ok() || !has_base) return false;

  const bool follows = level_->has_frame() && frame.number - 1 == level_->frame.number;
  level_->previous_player = follows ? level_->frame.player : frame.player;
  if (const int divisor = level_->timing.divisor;
      !level_->has_frame() || frame.number / divisor != level_->frame.number / divisor) {
    level_->previous_key_player = level_->has_frame() ? level_->key_player : frame.player;
    level_->key_player = frame.player;
  }
  frames_[frame.number % frames_.size()] = frame;
  level_->frame = std::move(frame);
  return true;
}

}  // namespace bulkhead
