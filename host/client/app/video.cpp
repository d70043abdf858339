#include "host/client/app/video.h"

#include <algorithm>
#include <tuple>

#include "renderer/gl/gl_renderer.h"

namespace bulkhead {

template <typename Io>
void on_tape(Io& io, Size& it) {
  io(it.width, it.height);
}
template <typename Io>
void on_tape(Io& io, KeyEvent& it) {
  io(it.key, it.down, it.repeated, it.ctrl, it.shift, it.alt);
}
template <typename Io>
void on_tape(Io& io, TextEvent& it) {
  io(it.text);
}
template <typename Io>
void on_tape(Io& io, MouseEvent& it) {
  io(it.x, it.y, it.dx, it.dy);
}
template <typename Io>
void on_tape(Io& io, SticksEvent& it) {
  io(it.left_x, it.left_y, it.right_x, it.right_y);
}
template <typename Io>
void on_tape(Io& io, FocusEvent& it) {
  io(it.gained);
}

Status Video::restart() {
  renderer_.reset();
  window_.reset();
  applied_ = wanted_mode();
  Result<std::unique_ptr<Window>> window = Window::open(
      tape_.is_playing() ? Window::Mode{applied_.size, false, false} : applied_, !tape_.is_playing());
  if (!window) return window.error();
  Result<std::unique_ptr<Renderer>> renderer = make_gl_renderer(Window::find_gl_function, assets_);
  if (!renderer) return renderer.error();
  window_ = std::move(*window);
  renderer_ = std::move(*renderer);
  return kOk;
}

Window::Mode Video::wanted_mode() const {
  return {{settings_.width.integer(), settings_.height.integer()},
          settings_.full_screen.is_on(),
          settings_.vsync.is_on()};
}

void Video::settle_mode() {
  const Size size = tape_.observe(Tape::Subject::kWindow, [&] { return window_->mode().size; });
  if (wanted_mode() != applied_) {
    if (!tape_.is_playing()) window_->set_mode(wanted_mode());
  } else if (size != applied_.size) {
    std::ignore = cvars_.set(Rights::kLocal, settings_.width.name, std::to_string(size.width));
    std::ignore = cvars_.set(Rights::kLocal, settings_.height.name, std::to_string(size.height));
  }
  applied_ = wanted_mode();
}

std::vector<InputEvent> Video::take_events() {
  const std::vector<InputEvent> live = window_->take_events();
  std::vector<InputEvent> events = tape_.observe(
      Tape::Subject::kInput, [&] { return tape_.is_playing() ? std::vector<InputEvent>() : live; });
  if (!tape_.is_playing()) return events;
  std::erase_if(events, [](const InputEvent& event) {
    const auto* press = std::get_if<KeyEvent>(&event);
    return press != nullptr && static_cast<int>(press->key) >= kKeyCount;
  });
  std::ranges::copy_if(live, std::back_inserter(events),
                       [](const InputEvent& event) { return std::holds_alternative<CloseEvent>(event); });
  return events;
}

FrameOptions Video::frame_options() {
  constexpr int kMostPixels = 16384;
  Size pixels = tape_.observe(Tape::Subject::kWindow, [&] { return window_->pixels(); });
  pixels = {std::clamp(pixels.width, 1, kMostPixels), std::clamp(pixels.height, 1, kMostPixels)};
  if (tape_.is_playing() && pixels != window_->pixels()) window_->set_mode({pixels, false, false});
  return {pixels, settings_.gamma.number(), settings_.intensity.number(), settings_.smooth.is_on(),
          settings_.dynamic.is_on()};
}

}  // namespace bulkhead
