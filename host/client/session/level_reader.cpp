#include "host/client/session/level_reader.h"

#include <utility>
#include "shared/base/overloaded.h"

namespace bulkhead {

Status LevelReader::read(ByteView messages, Listener& listener) {
  bool started_level = false;
  for (Reader in(messages); !in.at_end();) {
    const ByteView start = in.rest();
    if (static_cast<ServerOp>(start.front()) == ServerOp::kFrame) {
      in.byte();
      in_step_ = take_frame(in);
      if (!in.ok()) return fail("a frame is cut short or has a value out of range");
      if (in_step_) listener.frame_arrived();
      continue;
    }
    const Result<ServerMessage> message = read_server_message(in);
    if (!message) return message.error();
    if (std::holds_alternative<svc::LevelStart>(*message) && std::exchange(started_level, true)) {
      return fail("it starts two levels at once");
    }
    note(*message);
    if (Status taken = listener.take(*message, start.first(start.size() - in.rest().size())); !taken)
      return taken;
  }
  return kOk;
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
            std::ranges::fill(frames_, Frame{});
            in_step_ = false;
          },
          [&](const svc::Configstring& string) { level.configstrings.set(string.index, string.text); },
          [&](const svc::Baseline& baseline) { level.baselines[baseline.entity.number] = baseline.entity; },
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
  Frame frame = read_frame(in, earlier, level_->baselines);
  if (frame.number < 0) in.reject();
  if (!in.ok() || !has_base) return false;

  const bool follows = level_->has_frame() && frame.number - 1 == level_->frame.number;
  level_->previous_player = follows ? level_->frame.player : frame.player;
  frames_[frame.number % frames_.size()] = frame;
  level_->frame = std::move(frame);
  return true;
}

}  // namespace bulkhead
