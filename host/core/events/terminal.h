#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/events/event_loop.h"

struct uv_stream_s;
struct uv_signal_s;
struct uv_timer_s;

namespace bulkhead {

// Turns the lines of stdin into ConsoleEvents. At the end of the input it stops reading, and nothing else
// changes. A terminal is tried again each second, since it also fails while the server is in the background.
class Terminal {
 public:
  explicit Terminal(EventLoop& loop);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

 private:
  void read_file();
  void read_stream(bool tty);
  void resume();
  void pause();
  void take(std::string_view input);
  void end_line();

  EventLoop& loop_;
  Handle<uv_stream_s> stream_;
  Handle<uv_timer_s> retry_;  // For a terminal only.
  std::array<char, 4096> buffer_{};
  std::string line_;
};

// Turns the signals that ask a server to stop into SignalEvents, and ignores those that would stop it by
// accident.
class Signals {
 public:
  explicit Signals(EventLoop& loop);

 private:
  std::vector<Handle<uv_signal_s>> handles_;
};

}  // namespace bulkhead
