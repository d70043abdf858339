#pragma once

#include <array>

#include "host/client/input/input_event.h"
#include "shared/abi/state.h"
#include "shared/console/console.h"
#include "shared/console/preference_cvars.h"

namespace bulkhead {

class ControlSettings : PreferenceCvars {
 public:
  using PreferenceCvars::PreferenceCvars;

  const Cvar& sensitivity = number("sensitivity", "3", 0.01, 100, "How fast the mouse turns the view.");
  const Cvar& mouse_yaw = number("m_yaw", "0.022", -1, 1, "Degrees sideways for each count of the mouse.");
  const Cvar& mouse_pitch =
      number("m_pitch", "0.022", -1, 1, "Degrees up and down for each count of the mouse.");
  const Cvar& mouse_invert = number("m_invert", "0", 0, 1, "Whether pushing the mouse looks down.");
  const Cvar& free_look =
      number("freelook", "1", 0, 1, "Whether the mouse looks up and down without +mlook.");
  const Cvar& run = number("cl_run", "1", 0, 1, "Whether you run unless +speed is held.");
  const Cvar& key_yaw = number("cl_yawspeed", "140", 0, 2000, "Degrees a second for +left and +right.");
  const Cvar& key_pitch =
      number("cl_pitchspeed", "150", 0, 2000, "Degrees a second for +lookup and +lookdown.");
  const Cvar& stick_yaw =
      number("joy_yawspeed", "240", 10, 1000, "Degrees a second sideways for the right stick.");
  const Cvar& stick_pitch =
      number("joy_pitchspeed", "160", 10, 1000, "Degrees a second up and down for the right stick.");
  const Cvar& stick_invert = number("joy_invert", "0", 0, 1, "Whether pushing the right stick looks down.");
  const Cvar& dead_zone =
      number("joy_deadzone", "0.15", 0, 0.9, "The share of a stick's travel that does nothing.");
};

// Turns buttons, the mouse and the sticks into view angles and moves. Turning goes by real time, and moves by
// game time, so that `timescale` slows the player and not the aim.
class Controls {
 public:
  // Declares +forward and its kind.
  explicit Controls(Console& console);

  void take(const MouseEvent& mouse);
  void take(const SticksEvent& sticks) { sticks_ = sticks; }
  // How fast the mouse and the right stick turn, for a zoom.
  void set_sensitivity_scale(float scale) { sensitivity_scale_ = scale; }
  // For when the game loses the keyboard.
  void release_all();
  // Angles are counted from the server's delta angles, which a new level starts afresh.
  void reset_view() { angles_ = {}; }

  void advance(float real_seconds, float game_seconds, const Shorts3& delta_angles);
  // With the delta angles of the last advance().
  Vec3 view_angles() const { return angles_ + delta_; }

  // All since the last take_move().
  UserCmd move_so_far() const;
  UserCmd take_move();

 private:
  enum Action {
    kForward,
    kBack,
    kMoveLeft,
    kMoveRight,
    kMoveUp,
    kMoveDown,
    kLeft,
    kRight,
    kLookUp,
    kLookDown,
    kSpeed,
    kStrafe,
    kMouseLook,
    kAttack,
    kUse,
    kActionCount
  };

  struct Button {
    std::vector<std::string> holders;  // The keys that hold it down.
    bool tapped = false;               // Pressed since the last move, so that the shortest press counts.
  };

  void declare_button(Console& console, Action action, const std::string& name, const std::string& what);
  bool is_on(Action action) const { return !buttons_[action].holders.empty() || buttons_[action].tapped; }
  float axis(Action positive, Action negative) const;
  std::array<float, 2> shaped(float x, float y) const;

  ControlSettings settings_;
  std::array<Button, kActionCount> buttons_;
  SticksEvent sticks_;
  Vec3 angles_, delta_;
  float milliseconds_ = 0, sensitivity_scale_ = 1;
  std::uint8_t impulse_ = 0;
};

}  // namespace bulkhead
