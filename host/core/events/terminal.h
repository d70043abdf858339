#pragma once

#include <array>
#include <functional>
#include <list>
#include <string>
#include <string_view>

#include "host/core/events/event_loop.h"

struct uv_stream_s;
struct uv_signal_s;
struct uv_timer_s;

namespace bulkhead {

// Hands the console a line as a person typed it.
void submit_typed(EventLoop& loop, std::string line);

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

// Calls back from the loop after a signal. When it goes, the signal is treated as it was before.
class SignalWatch {
 public:
  SignalWatch(EventLoop& loop, int number, std::function<void()> on_signal);
  ~SignalWatch();
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

 private:
  EventLoop& loop_;
  int number_;
  bool was_ignored_;
  std::function<void()> on_signal_;
  Handle<uv_signal_s> handle_;
};

// Turns the signals that ask a server to stop into SignalEvents, and ignores those that would stop it by
// accident.
class Signals {
 public:
  explicit Signals(EventLoop& loop);

 private:
  std::list<SignalWatch> watches_;
};

}  // namespace bulkhead
