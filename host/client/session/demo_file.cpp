#include "host/client/session/demo_file.h"
#include <cmath>

namespace bulkhead {
namespace {

constexpr std::int32_t kEndMark = -1;

template <typename... Kinds>
bool is_one_of(const ServerMessage& message) {
  return (std::holds_alternative<Kinds>(message) || ...);
}

}  // namespace

Result<std::optional<ByteView>> DemoReader::next_block() {
  Reader in(ByteView(file_).subspan(at_));
  const std::int32_t length = in.at_end() ? kEndMark : in.get<std::int32_t>();
  if (length == kEndMark) return std::optional<ByteView>();
  if (length < 0 || length > kMaxBlockBytes) {
    return fail("it is damaged or no demo: at byte {}, a block claims {} bytes", at_, length);
  }
  const ByteView block = in.bytes(length);
  if (!in.ok()) return fail("it is cut short, in the block at byte {}", at_);
  if (at_ == 0 && DemoCamera::is_needed_for(block)) camera_ = std::make_unique<DemoCamera>();
  at_ = file_.size() - in.rest().size();
  const Result<ByteView> shown = camera_ ? camera_->rewrite(block) : block;
  if (!shown) return shown.error();
  return std::optional(*shown);
}

DemoWriter::DemoWriter(const LevelState& level, Sink sink) : level_(level), sink_(std::move(sink)) {
  const Configstrings& strings = level.configstrings;
  add(server_data_message(
      {level.id, level.game, static_cast<ClientSlot>(level.slot), strings[kCsName], true}));
  for (int index = 0; index < kMaxConfigstrings; index = strings.after(index)) {
    if (strings[index].empty()) continue;
    for (const Bytes& message : configstring_messages(index, strings[index])) add(message);
  }
  for (const WireEntity& baseline : level.baselines) {
    if (baseline.number != 0) add(baseline_message(baseline));
  }
  add_custom_state();
  add(stuff_text_message("precache\n"));
  write_block();
}

void DemoWriter::add_custom_state() {
  const CustomState& custom = level_.custom;
  if (!custom.program.empty()) add_extension(svc::Program{custom.program});
  if (level_.time_scale != 1) add_extension(svc::TimeScale{level_.time_scale});
  for (const auto& [id, entity] : custom.entities)
    add_extension(svc::CustomEntity{id, entity.life, entity.revision, entity.data});
  for (int index = kMaxStats; index < kCustomValues; index++) {
    if (custom.values[index] != 0) add_extension(svc::CustomValue{index, custom.values[index]});
  }
}

void DemoWriter::add_extension(const svc::Extension& extension) {
  add(disguise_for_demo(extension_message(extension)));
}

void DemoWriter::take(const ServerMessage& message, ByteView as_sent) {
  if (const auto* extension = std::get_if<svc::Extension>(&message)) return add_extension(*extension);
  if (!is_one_of<svc::Nop, svc::Disconnect, svc::Reconnect, svc::StuffText, svc::LevelStart, svc::Baseline,
                 svc::Download, svc::FrameRate>(message)) {
    add(as_sent);
  }
}

void DemoWriter::frame_arrived() {
  if (!level_.timing.is_key(level_.frame.number)) return;
  Frame frame = level_.frame;
  frame.number = static_cast<std::int32_t>(
      std::lround(std::clamp(level_.timing.time_of(frame.number) / kFrameSeconds, 0.0, 2e9)));
  const Vec3 eye = from_eighths(frame.player.origin);
  const auto remoteness = [&](const WireEntity& entity) { return length(from_eighths(entity.origin) - eye); };
  const int gap = frame.number - std::max(last_frame_.number, 0);
  const bool has_base = last_frame_.number > 0 && gap > 0 && gap < kFrameBackup;
  Writer out;
  write_frame_within(kMaxPayload, remoteness, out, has_base ? &last_frame_ : nullptr, frame,
                     {level_.baselines, kMaxClients});
  add(out.view());
  last_frame_ = std::move(frame);
  block_has_frame_ = true;
}

void DemoWriter::packet_ended() {
  if (block_has_frame_) write_block();
}

void DemoWriter::finish() {
  write_block();
  block_.put(kEndMark);
  sink_(block_.view());
}

void DemoWriter::add(ByteView message) {
  if (message.size() > kMaxPayload) return;
  if (block_.size() + message.size() > kMaxPayload) write_block();
  block_.bytes(message);
}

void DemoWriter::write_block() {
  block_has_frame_ = false;
  if (block_.size() == 0) return;
  Writer framed;
  framed.put(static_cast<std::int32_t>(block_.size()));
  framed.bytes(block_.view());
  sink_(framed.view());
  block_.truncate(0);
}

}  // namespace bulkhead
