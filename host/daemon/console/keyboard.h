#pragma once

#include <kj/io.h>
#include <termios.h>

#include <optional>

#include "host/core/events/terminal.h"

namespace bulkhead {

// Reads a terminal key by key, for as long as the server is in its foreground. The terminal gets its modes
// back for Ctrl-Z and at the end, even if that is a crash. Ctrl-C and Ctrl-S mean what they always do.
class Keyboard {
 public:
  struct Listener {
    std::function<void(std::string_view)> on_keys;
    // After it was taken, after a resize, and just before it is given back.
    std::function<void()> on_change;
  };

  // `terminal` is non-blocking. The listener hears nothing until take().
  Keyboard(EventLoop& loop, kj::AutoCloseFd terminal, Listener listener);
  ~Keyboard() noexcept;
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  // Now, or as soon as the server comes to the foreground.
  void take();
  bool is_taken() const { return modes_before_.has_value(); }
  int columns() const;

 private:
  void give_back();
  void try_later();
  void read_keys();
  void suspend();

  EventLoop& loop_;
  kj::AutoCloseFd terminal_;
  Listener listener_;
  std::optional<termios> modes_before_;
  Watch watch_{loop_, terminal_, [this] { read_keys(); }};
  Handle<uv_timer_s> retry_;
  SignalWatch resized_, stopped_, continued_;
};

}  // namespace bulkhead
