#include "host/client/menu/ui/controls.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "shared/base/overloaded.h"

namespace bulkhead::menu {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRepeatDelay = 400ms, kRepeatPeriod = 90ms;
// A stick lets go nearer the centre than it takes hold, so that a shaky thumb makes one step.
constexpr float kStickHolds = 0.6F, kStickLetsGo = 0.4F;
constexpr float kFarthestPointer = 1 << 16;

constexpr std::pair<Key, Action> kActions[] = {
    {Key::kUp, Action::kUp},
    {Key::kDpadUp, Action::kUp},
    {Key::kDown, Action::kDown},
    {Key::kDpadDown, Action::kDown},
    {Key::kTab, Action::kDown},
    {Key::kLeft, Action::kLeft},
    {Key::kDpadLeft, Action::kLeft},
    {Key::kRight, Action::kRight},
    {Key::kDpadRight, Action::kRight},
    {Key::kPageUp, Action::kPageUp},
    {Key::kLeftShoulder, Action::kPageUp},
    {Key::kPageDown, Action::kPageDown},
    {Key::kRightShoulder, Action::kPageDown},
    {Key::kHome, Action::kFirst},
    {Key::kEnd, Action::kLast},
    {Key::kEnter, Action::kAccept},
    {Key::kPadEnter, Action::kAccept},
    {Key::kButtonA, Action::kAccept},
    {Key::kEscape, Action::kBack},
    {Key::kMouse2, Action::kBack},
    {Key::kButtonB, Action::kBack},
    {Key::kButtonStart, Action::kBack},
    {Key::kDelete, Action::kClear},
    {Key::kButtonX, Action::kClear},
    {Key::kBackspace, Action::kErase},
};

Action action_of(const KeyEvent& event) {
  if (event.key == Key::kTab && event.shift) return Action::kUp;
  const auto* found = std::ranges::find(kActions, event.key, &std::pair<Key, Action>::first);
  return found != std::end(kActions) ? found->second : Action::kNone;
}

}  // namespace

void Controls::handle(const InputEvent& event) {
  std::visit(Overloaded{[&](const KeyEvent& key) { on_key(key); },
                        [&](const SticksEvent& sticks) { on_sticks(sticks); },
                        [&](const TextEvent& typed) { add({.text = typed.text.substr(0, kMaxText)}); },
                        [&](const MouseEvent& mouse) {
                          if (!(std::abs(mouse.x) + std::abs(mouse.y) < kFarthestPointer)) return;
                          if (!waiting_.empty() && waiting_.back().pointer) waiting_.pop_back();
                          add({.pointer = Point{mouse.x, mouse.y}});
                        },
                        [&](const FocusEvent&) { hold(Action::kNone); }, [](const CloseEvent&) {}},
             event);
}

void Controls::on_key(const KeyEvent& event) {
  const Action action = action_of(event);
  if (event.key >= Key::kDpadUp && event.key <= Key::kDpadRight && (event.down || held_ == action)) {
    hold(event.down ? action : Action::kNone);
  }
  if (!event.down) {
    if (event.key == Key::kMouse1) add({.button = false});
    return;
  }
  // A held Enter must not run through one page after another.
  if (event.repeated && (action == Action::kAccept || action == Action::kBack)) return;

  Gesture gesture{.action = action,
                  .key = event.repeated ? Key::kNone : event.key,
                  .by_controller = event.key >= Key::kButtonA};
  if (event.key == Key::kMouse1) gesture.button = true;
  if (event.key == Key::kWheelUp) gesture.wheel = 1;
  if (event.key == Key::kWheelDown) gesture.wheel = -1;
  add(std::move(gesture));
}

void Controls::on_sticks(const SticksEvent& event) {
  const float across = std::abs(event.left_x), down = std::abs(event.left_y);
  if (stick_ != Action::kNone) {
    if (std::max(across, down) > kStickLetsGo) return;
    stick_ = Action::kNone;
  } else if (across > std::max(down, kStickHolds)) {
    stick_ = event.left_x < 0 ? Action::kLeft : Action::kRight;
  } else if (down > kStickHolds) {
    stick_ = event.left_y < 0 ? Action::kUp : Action::kDown;
  } else {
    return;
  }
  hold(stick_);
  if (stick_ != Action::kNone) add({.action = stick_, .by_controller = true});
}

void Controls::hold(Action direction) {
  held_ = direction;
  next_repeat_.reset();
}

void Controls::add(Gesture gesture) {
  if (waiting_.size() < kMaxWaiting) waiting_.push_back(std::move(gesture));
}

std::vector<Gesture> Controls::take(Time now) {
  if (held_ != Action::kNone && !next_repeat_) next_repeat_ = now + kRepeatDelay;
  if (next_repeat_ && now >= *next_repeat_) {
    add({.action = held_, .by_controller = true});
    next_repeat_ = now + kRepeatPeriod;
  }
  return std::exchange(waiting_, {});
}

void Controls::reset() { *this = {}; }

}  // namespace bulkhead::menu
