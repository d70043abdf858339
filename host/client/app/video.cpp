#include "host/client/app/video.h"

#include <tuple>

#include "renderer/gl/gl_renderer.h"

namespace bulkhead {

Status Video::restart() {
  renderer_.reset();
  window_.reset();
  applied_ = wanted_mode();
  Result<std::unique_ptr<Window>> window = Window::open(applied_);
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
  if (wanted_mode() != applied_) {
    window_->set_mode(wanted_mode());
  } else if (const Size size = window_->mode().size; size != applied_.size) {
    std::ignore = cvars_.set(Rights::kLocal, settings_.width.name, std::to_string(size.width));
    std::ignore = cvars_.set(Rights::kLocal, settings_.height.name, std::to_string(size.height));
  }
  applied_ = wanted_mode();
}

FrameOptions Video::frame_options() const {
  return {window_->pixels(), settings_.gamma.number(), settings_.intensity.number(), settings_.smooth.is_on(),
          settings_.dynamic.is_on()};
}

}  // namespace bulkhead
