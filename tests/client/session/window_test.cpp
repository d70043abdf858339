// A window without a display, and a game controller that SDL makes up.
#include "host/client/window/window.h"

#include <SDL.h>
#include <gtest/gtest.h>

#include "host/client/input/controls.h"

namespace bulkhead::testing {
namespace {

TEST(Window, TakesAControllerThatIsPluggedInAndLetsGoWhenItIsPulledOut) {
  setenv("SDL_VIDEODRIVER", "offscreen", 1);
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  const auto window = Window::open({{320, 240}});
  ASSERT_TRUE(window) << window.error().message;
  Console console;
  Controls controls(console);
  std::string keys;
  const auto move = [&] {
    for (const InputEvent& event : (*window)->take_events()) {
      if (const auto* sticks = std::get_if<SticksEvent>(&event)) controls.take(*sticks);
      if (const auto* key = std::get_if<KeyEvent>(&event))
        keys += (key->down ? " +" : " -") + name_of(key->key);
    }
    return controls.take_move();
  };

  const int pad = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                            SDL_CONTROLLER_BUTTON_MAX, 0);
  move();
  move();
  SDL_Joystick* const stick = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(pad));
  ASSERT_NE(stick, nullptr) << "it was not opened";
  keys.clear();
  SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
  SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
  SDL_JoystickSetVirtualButton(stick, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
  EXPECT_EQ(move().forward, 400);
  EXPECT_EQ(keys, " +TRIG_RIGHT +BTN_A");

  keys.clear();
  SDL_JoystickDetachVirtual(pad);
  EXPECT_EQ(move().forward, 0);
  EXPECT_EQ(keys, " -TRIG_RIGHT -BTN_A");
}

}  // namespace
}  // namespace bulkhead::testing
