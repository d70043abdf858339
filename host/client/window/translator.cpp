#include "host/client/window/translator.h"

#include <cstdlib>
#include <utility>

namespace bulkhead {
namespace {

constexpr std::pair<SDL_Keycode, Key> kNamedKeys[] = {{SDLK_BACKSPACE, Key::kBackspace},
                                                      {SDLK_DELETE, Key::kDelete},
                                                      {SDLK_UP, Key::kUp},
                                                      {SDLK_DOWN, Key::kDown},
                                                      {SDLK_LEFT, Key::kLeft},
                                                      {SDLK_RIGHT, Key::kRight},
                                                      {SDLK_LALT, Key::kAlt},
                                                      {SDLK_RALT, Key::kAlt},
                                                      {SDLK_LCTRL, Key::kCtrl},
                                                      {SDLK_RCTRL, Key::kCtrl},
                                                      {SDLK_LSHIFT, Key::kShift},
                                                      {SDLK_RSHIFT, Key::kShift},
                                                      {SDLK_INSERT, Key::kInsert},
                                                      {SDLK_PAGEDOWN, Key::kPageDown},
                                                      {SDLK_PAGEUP, Key::kPageUp},
                                                      {SDLK_HOME, Key::kHome},
                                                      {SDLK_END, Key::kEnd},
                                                      {SDLK_PAUSE, Key::kPause},
                                                      {SDLK_CAPSLOCK, Key::kCapsLock},
                                                      {SDLK_KP_7, Key::kPadHome},
                                                      {SDLK_KP_8, Key::kPadUp},
                                                      {SDLK_KP_9, Key::kPadPageUp},
                                                      {SDLK_KP_4, Key::kPadLeft},
                                                      {SDLK_KP_5, Key::kPad5},
                                                      {SDLK_KP_6, Key::kPadRight},
                                                      {SDLK_KP_1, Key::kPadEnd},
                                                      {SDLK_KP_2, Key::kPadDown},
                                                      {SDLK_KP_3, Key::kPadPageDown},
                                                      {SDLK_KP_ENTER, Key::kPadEnter},
                                                      {SDLK_KP_0, Key::kPadInsert},
                                                      {SDLK_KP_PERIOD, Key::kPadDelete},
                                                      {SDLK_KP_DIVIDE, Key::kPadSlash},
                                                      {SDLK_KP_MINUS, Key::kPadMinus},
                                                      {SDLK_KP_PLUS, Key::kPadPlus},
                                                      {SDLK_KP_MULTIPLY, Key::kPadStar}};

// By SDL's number, from 1.
constexpr Key kMouseButtons[] = {Key::kMouse1, Key::kMouse3, Key::kMouse2, Key::kMouse4, Key::kMouse5};

// Our controller buttons are in SDL's order.
static_assert(static_cast<int>(Key::kDpadRight) - static_cast<int>(Key::kButtonA) ==
              SDL_CONTROLLER_BUTTON_DPAD_RIGHT);

Key key_after(Key first, int places) { return static_cast<Key>(static_cast<int>(first) + places); }

// Letters follow the layout. The console's key and the digits go by their place, since many layouts put other
// signs there, and so does any key whose sign is not ASCII.
Key key_of(const SDL_Keysym& symbol) {
  const SDL_Scancode place = symbol.scancode;
  if (place == SDL_SCANCODE_GRAVE) return Key::kConsole;
  if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0)
    return static_cast<Key>("1234567890"[place - SDL_SCANCODE_1]);
  for (const auto& [code, key] : kNamedKeys) {
    if (code == symbol.sym) return key;
  }
  if (symbol.sym >= SDLK_F1 && symbol.sym <= SDLK_F12) return key_after(Key::kF1, symbol.sym - SDLK_F1);
  if (symbol.sym > 0 && symbol.sym < 127) return static_cast<Key>(symbol.sym);
  if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z)
    return static_cast<Key>('a' + place - SDL_SCANCODE_A);
  return Key::kNone;
}

bool asks_to_paste(const KeyEvent& key) {
  return key.down &&
         ((key.ctrl && key.key == static_cast<Key>('v')) || (key.shift && key.key == Key::kInsert));
}

}  // namespace

void Window::Translator::translate(const SDL_Event& event, float density, std::vector<InputEvent>& out) {
  const auto scaled = [&](int units) { return static_cast<float>(units) * density; };
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      take_key(event.key, out);
      break;
    case SDL_TEXTINPUT:
      if (!std::exchange(console_key_typed_, false)) out.emplace_back(TextEvent{event.text.text});
      break;
    case SDL_MOUSEMOTION:
      out.emplace_back(MouseEvent{scaled(event.motion.x), scaled(event.motion.y),
                                  static_cast<float>(event.motion.xrel),
                                  static_cast<float>(event.motion.yrel)});
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      if (const std::size_t index = event.button.button - 1; index < std::size(kMouseButtons)) {
        out.emplace_back(KeyEvent{kMouseButtons[index], event.type == SDL_MOUSEBUTTONDOWN});
      }
      break;
    case SDL_MOUSEWHEEL:
      for (int edge = 0; edge < 2 * std::min(std::abs(event.wheel.y), 8); edge++) {
        out.emplace_back(KeyEvent{event.wheel.y > 0 ? Key::kWheelUp : Key::kWheelDown, edge % 2 == 0});
      }
      break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      if (event.cbutton.button <= SDL_CONTROLLER_BUTTON_DPAD_RIGHT) {
        out.emplace_back(KeyEvent{key_after(Key::kButtonA, event.cbutton.button), event.cbutton.state != 0});
      }
      break;
    case SDL_CONTROLLERAXISMOTION:
      take_axis(event.caxis, out);
      break;
    case SDL_CONTROLLERDEVICEADDED:
      SDL_GameControllerOpen(event.cdevice.which);  // SDL closes those that are left when it quits.
      break;
    case SDL_CONTROLLERDEVICEREMOVED:
      SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
      out.emplace_back(sticks_ = {});
      break;
    case SDL_WINDOWEVENT:
      if (const int what = event.window.event;
          what == SDL_WINDOWEVENT_FOCUS_GAINED || what == SDL_WINDOWEVENT_FOCUS_LOST) {
        out.emplace_back(FocusEvent{what == SDL_WINDOWEVENT_FOCUS_GAINED});
      }
      break;
    case SDL_QUIT:
      out.emplace_back(CloseEvent{});
      break;
    default:
      break;
  }
}

void Window::Translator::take_key(const SDL_KeyboardEvent& event, std::vector<InputEvent>& out) {
  const auto held = [&](int modifier) { return (event.keysym.mod & modifier) != 0; };
  const KeyEvent key{key_of(event.keysym), event.state == SDL_PRESSED, event.repeat != 0,
                     held(KMOD_CTRL),      held(KMOD_SHIFT),           held(KMOD_ALT)};
  if (key.down) console_key_typed_ = key.key == Key::kConsole && !key.shift;
  if (key.key != Key::kNone) out.emplace_back(key);
  if (!asks_to_paste(key)) return;
  const std::unique_ptr<char, decltype(&SDL_free)> text(SDL_GetClipboardText(), SDL_free);
  if (text) out.emplace_back(TextEvent{text.get()});
}

void Window::Translator::take_axis(const SDL_ControllerAxisEvent& event, std::vector<InputEvent>& out) {
  const float travel = std::max(static_cast<float>(event.value) / SDL_JOYSTICK_AXIS_MAX, -1.F);
  float* const axes[] = {&sticks_.left_x, &sticks_.left_y, &sticks_.right_x, &sticks_.right_y};
  if (event.axis < std::size(axes)) {
    *axes[event.axis] = travel;
    out.emplace_back(sticks_);
  } else {
    pull_trigger(event.axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT ? Key::kLeftTrigger : Key::kRightTrigger,
                 travel, out);
  }
}

// It lets go later than it engages, so that a finger at rest does not make it chatter.
void Window::Translator::pull_trigger(Key trigger, float travel, std::vector<InputEvent>& out) {
  bool& pulled = triggers_[trigger == Key::kRightTrigger ? 1 : 0];
  const bool now = travel > (pulled ? 0.2F : 0.35F);
  if (std::exchange(pulled, now) != now) out.emplace_back(KeyEvent{trigger, now});
}

}  // namespace bulkhead
