#include "host/client/window/window.h"

#include <utility>

#include "host/client/window/translator.h"

namespace bulkhead {
namespace {

constexpr Uint32 kSubsystems = SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER;
constexpr Size kSmallest = {320, 240};

// With no display, SDL settles for a driver that shows nothing.
bool shows_nothing() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return SDL_getenv("SDL_VIDEODRIVER") == nullptr &&
         (driver == "offscreen" || driver == "dummy" || driver == "evdev");
}

Error no_opengl() {
  return fail("cannot get OpenGL 3.3: {}; Bulkhead needs a driver that has it, such as Mesa's",
              SDL_GetError());
}

}  // namespace

Window::Window() : translator_(std::make_unique<Translator>()) {}

Result<std::unique_ptr<Window>> Window::open(const Mode& mode, bool with_controllers) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  std::unique_ptr<Window> made(new Window);
  const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
  if (!started || shows_nothing()) {
    return fail(
        "cannot open a window: {}; check DISPLAY or WAYLAND_DISPLAY, or run bulkhead-server, which needs "
        "none",
        started ? "there is no display" : SDL_GetError());
  }
  if (with_controllers) SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);  // The game can be played without.

  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  for (const SDL_GLattr colour : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(colour, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  made->window_ =
      SDL_CreateWindow("Bulkhead", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, mode.size.width,
                       mode.size.height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (made->window_ == nullptr) return no_opengl();
  made->context_ = SDL_GL_CreateContext(made->window_);
  if (made->context_ == nullptr) return no_opengl();

  SDL_SetWindowMinimumSize(made->window_, kSmallest.width, kSmallest.height);
  made->mode_ = {mode.size, false, !mode.vsync};
  made->set_mode(mode);
  return made;
}

Window::~Window() {
  capture_mouse(false);
  if (context_ != nullptr) SDL_GL_DeleteContext(context_);
  if (window_ != nullptr) SDL_DestroyWindow(window_);
  SDL_QuitSubSystem(kSubsystems);
}

void* Window::find_gl_function(const char* name) { return SDL_GL_GetProcAddress(name); }

void Window::set_mode(const Mode& mode) {
  const Mode before = std::exchange(mode_, mode);
  if (mode.vsync != before.vsync) SDL_GL_SetSwapInterval(mode.vsync ? 1 : 0);
  if (mode.full_screen != before.full_screen) {
    SDL_SetWindowFullscreen(window_, mode.full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  }
  if (!mode.full_screen && (mode.size != before.size || before.full_screen)) {
    SDL_SetWindowSize(window_, mode.size.width, mode.size.height);
  }
}

Size Window::pixels() const {
  Size size;
  SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

bool Window::is_visible() const {
  return (SDL_GetWindowFlags(window_) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED)) == 0;
}

void Window::capture_mouse(bool captured) {
  if (std::exchange(captured_, captured) != captured)
    SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

std::vector<InputEvent> Window::take_events() {
  Size units;
  SDL_GetWindowSize(window_, &units.width, &units.height);
  const float density = static_cast<float>(pixels().width) / static_cast<float>(std::max(units.width, 1));
  std::vector<InputEvent> events;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    translator_->translate(event, density, events);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_RESIZED &&
        !mode_.full_screen) {
      mode_.size = {event.window.data1, event.window.data2};
    }
  }
  return events;
}

void Window::present() { SDL_GL_SwapWindow(window_); }

void Window::show_error(const std::string& text) {
  SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "Bulkhead", text.c_str(), nullptr);
}

}  // namespace bulkhead
