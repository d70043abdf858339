#pragma once

#include <vector>

#include "host/client/input/input_event.h"
#include "host/client/menu/ui/gesture.h"
#include "shared/base/time.h"

namespace bulkhead::menu {

// Turns the window's events into gestures. A direction that is held on a controller repeats, as a key does.
class Controls {
 public:
  static constexpr std::size_t kMaxWaiting = 256, kMaxText = 256;

  void handle(const InputEvent& event);
  std::vector<Gesture> take(Time now);
  // Drops what waits, and lets go of what is held.
  void reset();

 private:
  void on_key(const KeyEvent& event);
  void on_sticks(const SticksEvent& event);
  void hold(Action direction);
  void add(Gesture gesture);

  std::vector<Gesture> waiting_;
  Action stick_ = Action::kNone, held_ = Action::kNone;
  std::optional<Time> next_repeat_;
};

}  // namespace bulkhead::menu
