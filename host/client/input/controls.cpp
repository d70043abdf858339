#include "host/client/input/controls.h"

#include <algorithm>
#include <cmath>

#include "shared/base/text.h"
#include "shared/math/angles.h"

namespace bulkhead {
namespace {

constexpr float kWalkSpeed = 200, kRunSpeed = 400;
constexpr float kSteepestPitch = 89;
constexpr float kLongestMove = 250;  // In milliseconds.
constexpr float kDegreesPerUnit = 360.F / 65536;
constexpr std::uint8_t kButtonAttack = 1, kButtonUse = 2, kButtonAny = 128;
constexpr std::size_t kMostHolders = 8;

// From -180 to 180.
float wrapped(float degrees) { return std::remainder(degrees, 360.F); }

}  // namespace

Controls::Controls(Console& console) : settings_(console.cvars()) {
  constexpr std::pair<const char*, const char*> kButtons[kActionCount] = {
      {"forward", "Moves forward"},
      {"back", "Moves back"},
      {"moveleft", "Steps left"},
      {"moveright", "Steps right"},
      {"moveup", "Jumps or swims up"},
      {"movedown", "Crouches or swims down"},
      {"left", "Turns left"},
      {"right", "Turns right"},
      {"lookup", "Looks up"},
      {"lookdown", "Looks down"},
      {"speed", "Changes between walking and running"},
      {"strafe", "Makes +left and +right step sideways"},
      {"mlook", "Lets the mouse look up and down"},
      {"attack", "Fires"},
      {"use", "Presses the mod's second button"}};
  for (int action = 0; action < kActionCount; action++) {
    declare_button(console, static_cast<Action>(action), kButtons[action].first, kButtons[action].second);
  }
  console.declare({.name = "centerview", .help = "Looks straight ahead.", .run = [this](auto&) -> Status {
                     angles_[kPitch] = -delta_[kPitch];
                     return kOk;
                   }});
  console.declare({.name = "impulse",
                   .arguments = "NUMBER",
                   .help = "Sends the mod a number with the next move.",
                   .run = [this](const Invocation& call) -> Status {
                     const auto number = parse_number<std::uint8_t>(call.words[1]);
                     if (!number)
                       return fail("impulse takes a number from 0 to 255, not \"{}\"", call.words[1]);
                     impulse_ = *number;
                     return kOk;
                   }});
}

void Controls::declare_button(Console& console, Action action, const std::string& name,
                              const std::string& what) {
  Button& button = buttons_[action];
  console.declare({.name = "+" + name,
                   .help = fmt::format("{}, until -{}.", what, name),
                   .run = [&button](const Invocation& call) -> Status {
                     std::erase(button.holders, call.words[1]);
                     if (button.holders.size() < kMostHolders) button.holders.emplace_back(call.words[1]);
                     button.tapped = true;
                     return kOk;
                   }});
  console.declare({.name = "-" + name,
                   .help = fmt::format("Ends +{}.", name),
                   .run = [&button](const Invocation& call) -> Status {
                     std::erase_if(button.holders, [&](const std::string& key) {
                       return call.words.size() == 1 || key.empty() || key == call.words[1];
                     });
                     return kOk;
                   }});
}

void Controls::take(const MouseEvent& mouse) {
  const float sensitivity = settings_.sensitivity.number() * sensitivity_scale_;
  angles_[kYaw] -= mouse.dx * sensitivity * settings_.mouse_yaw.number();
  if (!settings_.free_look.is_on() && !is_on(kMouseLook)) return;
  const float down = settings_.mouse_invert.is_on() ? -mouse.dy : mouse.dy;
  // Held here, or a flick within one frame could pass half a turn and wrap round to the other pole.
  const float pitch = view_angles()[kPitch] + down * sensitivity * settings_.mouse_pitch.number();
  angles_[kPitch] = std::clamp(pitch, -kSteepestPitch, kSteepestPitch) - delta_[kPitch];
}

void Controls::release_all() {
  for (Button& button : buttons_) button = {};
  sticks_ = {};
}

float Controls::axis(Action positive, Action negative) const {
  return static_cast<float>(static_cast<int>(is_on(positive)) - static_cast<int>(is_on(negative)));
}

// The dead zone is round, and the travel beyond it starts from nothing.
std::array<float, 2> Controls::shaped(float x, float y) const {
  const float dead = settings_.dead_zone.number(), travel = std::hypot(x, y);
  if (travel <= dead) return {};
  const float scale = (std::min(travel, 1.F) - dead) / (1 - dead) / travel;
  return {x * scale, y * scale};
}

void Controls::advance(float real_seconds, float game_seconds, const Shorts3& delta_angles) {
  milliseconds_ = std::min(milliseconds_ + game_seconds * 1000, kLongestMove);

  const auto [across, down] = shaped(sticks_.right_x, sticks_.right_y);
  const float finesse = std::hypot(across, down);  // Squares the travel, for aiming.
  const float stick_down = settings_.stick_invert.is_on() ? -down : down;
  const float key_turn = is_on(kStrafe) ? 0 : axis(kLeft, kRight);
  angles_[kYaw] += real_seconds * (key_turn * settings_.key_yaw.number() -
                                   across * finesse * sensitivity_scale_ * settings_.stick_yaw.number());
  angles_[kPitch] +=
      real_seconds * (axis(kLookDown, kLookUp) * settings_.key_pitch.number() +
                      stick_down * finesse * sensitivity_scale_ * settings_.stick_pitch.number());

  for (int i = 0; i < 3; i++) delta_[i] = delta_angles[i] * kDegreesPerUnit;
  angles_[kYaw] = wrapped(angles_[kYaw]);
  angles_[kPitch] =
      std::clamp(wrapped(angles_[kPitch] + delta_[kPitch]), -kSteepestPitch, kSteepestPitch) - delta_[kPitch];
}

UserCmd Controls::move_so_far() const {
  const float speed = is_on(kSpeed) != settings_.run.is_on() ? kRunSpeed : kWalkSpeed;
  const auto pace = [&](float share) {
    return static_cast<std::int16_t>(std::clamp(share, -1.F, 1.F) * speed);
  };
  const auto [across, back] = shaped(sticks_.left_x, sticks_.left_y);

  UserCmd move{};
  move.msec = static_cast<std::uint8_t>(milliseconds_);
  move.forward = pace(axis(kForward, kBack) - back);
  move.side = pace(axis(kMoveRight, kMoveLeft) + across + (is_on(kStrafe) ? axis(kRight, kLeft) : 0));
  move.up = pace(axis(kMoveUp, kMoveDown));
  for (int i = 0; i < 3; i++)
    move.angles[i] = static_cast<std::int16_t>(std::lround(angles_[i] / kDegreesPerUnit));
  if (is_on(kAttack)) move.buttons |= kButtonAttack;
  if (is_on(kUse)) move.buttons |= kButtonUse;
  if (move.buttons != 0 || move.forward != 0 || move.side != 0 || move.up != 0) move.buttons |= kButtonAny;
  move.impulse = impulse_;
  return move;
}

UserCmd Controls::take_move() {
  const UserCmd move = move_so_far();
  milliseconds_ -= move.msec;  // The fraction is kept, or the player would be slower than the server allows.
  impulse_ = 0;
  for (Button& button : buttons_) button.tapped = false;
  return move;
}

}  // namespace bulkhead
