#include "host/client/play/demo_session.h"

namespace bulkhead {
namespace {

// Both keep the window answering, whatever the file holds.
constexpr int kMostBlocksAtOnce = 256, kMostFramesAtOnce = 16;

}  // namespace

void DemoSession::advance(Tick tick) {
  if (phase() == Phase::kWaiting) {
    read_frame();
    if (level().has_frame() && !ending()) begin_loading();
    return;
  }
  go_on_loading();
  if (!playing()) return;

  if (timed_) {
    frames_drawn_ == 0 ? void(first_drawn_at_ = facilities_.now) : read_frame();
    frames_drawn_++;
    clock_.go_to(level());
  } else if (!paused_) {
    clock_.advance(tick.game());
    for (int i = 0; i < kMostFramesAtOnce && playing() && clock_.is_past(level()); i++) read_frame();
  }
  moment_ = clock_.settle(level());
}

void DemoSession::on_message(const ServerMessage& message, ByteView /*as_sent*/) {
  if (std::holds_alternative<svc::StuffText>(message)) facilities_.companion->takes(message);
}

void DemoSession::read_frame() {
  const int before = frames_read_;
  for (int blocks = 0; blocks < kMostBlocksAtOnce && frames_read_ == before && !ending(); blocks++) {
    const Result<std::optional<ByteView>> block = demo_.next_block();
    if (block && !*block) return finish();
    if (const Status played = block ? read(**block) : block.error(); !played) {
      end(fmt::format("{}: {}", name_, played.error().message));
    }
  }
}

void DemoSession::finish() {
  if (frames_read_ == 0) return end(name_ + ": it has no frames");
  if (timed_) {
    const double seconds = std::chrono::duration<double>(facilities_.now - first_drawn_at_).count();
    facilities_.output.line("{} frames, {:.2f} seconds: {:.1f} fps", frames_drawn_, seconds,
                            frames_drawn_ / seconds);
  }
  end("");
}

}  // namespace bulkhead
