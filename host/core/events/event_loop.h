#pragma once

#include <cstdlib>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "host/core/events/event.h"
#include "host/core/events/tape.h"

struct uv_loop_s;
struct uv_poll_s;

namespace bulkhead {

class Round;

// One libuv loop, with KJ's promises running on it, and the queue that both feed. Callbacks only push events;
// the owner takes them out one by one, outside any callback. A thread can have one, and it must outlive its
// handles.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  void push(Event::What what);
  void push(PacketEvent&& packet);  // The same, with one move instead of three.
  bool has_queued() const { return taken_ < std::ssize(queue_); }

  // Sleeps until there is an event. At the deadline that is a ClockEvent, after all input that had come by
  // then.
  Event next(Time deadline);

  uv_loop_s* uv();

  // It is set before anything else uses the loop.
  Tape& tape() const { return *tape_; }
  void set_tape(Tape& tape) { tape_ = &tape; }

  // For the body of a libuv callback. An exception is held, and thrown from next().
  void guard(const std::function<void()>& body) noexcept;

  // Runs the KJ promises that are ready. next() does so too; this is for not waiting until then.
  void run_promises();

 private:
  friend class Round;
  struct Parts;

  void sleep_until(Time deadline);
  void make_rounds(Time time, Time deadline);

  std::unique_ptr<Parts> parts_;
  std::vector<Event> queue_;  // Unlike a deque, it keeps its storage.
  std::ptrdiff_t taken_ = 0;
  std::vector<Round*> rounds_;
  Tape* tape_ = &Tape::none();
  std::exception_ptr failure_;
};

// A source of events that is visited, and does not wake the loop: when it is due, and whenever there are
// other events.
class Round {
 public:
  // It is told the time for which the visit was planned, and whether there are other events.
  using Visit = std::function<void(Time planned, bool has_events)>;

  Round(EventLoop& loop, Visit visit);
  ~Round();
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;

  Time due = kNever;  // With that, it is not visited at all.

 private:
  friend class EventLoop;

  EventLoop& loop_;
  Visit visit_;
};

// Closes a libuv handle that was made with malloc, and frees it when libuv has finished with it.
struct CloseHandle {
  void operator()(void* handle) const;
};

template <typename T>
using Handle = std::unique_ptr<T, CloseHandle>;

// Throws for one of libuv's error codes.
void check_uv(int code, const char* what);

// Runs `init` on a zeroed handle, whose `data` is then `owner`.
template <typename T, typename Init>
Handle<T> make_handle(void* owner, const Init& init) {
  std::unique_ptr<T, decltype(&std::free)> handle(static_cast<T*>(std::calloc(1, sizeof(T))), std::free);
  if (!handle) throw std::bad_alloc();
  check_uv(init(handle.get()), "cannot make an event source");
  handle->data = owner;
  return Handle<T>(handle.release());
}

// Calls back while a descriptor is ready, and makes it non-blocking. It must go before the descriptor is
// closed.
class Watch {
 public:
  Watch(EventLoop& loop, int fd, std::function<void()> on_ready);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  // At first, it is only for reading.
  void listen(bool reading, bool writing);

 private:
  EventLoop& loop_;
  std::function<void()> on_ready_;
  Handle<uv_poll_s> handle_;
  int events_ = 0;
};

}  // namespace bulkhead
