#include "host/core/events/event_loop.h"

#include <kj/async.h>
#include <poll.h>
#include <uv.h>

#include <algorithm>
#include <span>
#include <system_error>
#include <utility>

namespace bulkhead {
namespace {

// KJ never waits here. It only says when it has work, which is then done between two turns of libuv's loop.
class PromisePort final : public kj::EventPort {
 public:
  bool wait() override { throw std::logic_error("the host must not block on a promise"); }
  bool poll() override { return false; }
  void setRunnable(bool runnable) override { runnable_ = runnable; }

  bool runnable() const { return runnable_; }

 private:
  bool runnable_ = false;
};

constexpr std::ptrdiff_t kMostTakenKept = 8192;  // In a queue that never runs dry.

Time now() { return std::chrono::steady_clock::now(); }

}  // namespace

struct EventLoop::Parts {
  uv_loop_t uv{};
  PromisePort port;
  kj::EventLoop promises{port};
  kj::WaitScope scope{promises};
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) {
  check_uv(uv_loop_init(uv()), "cannot make the event loop");
}

EventLoop::~EventLoop() {
  run_promises();
  uv_run(uv(), UV_RUN_NOWAIT);  // Frees the closed handles.
  uv_loop_close(uv());
}

uv_loop_s* EventLoop::uv() { return &parts_->uv; }

void EventLoop::push(Event::What what) { queue_.push_back({now(), std::move(what)}); }

void EventLoop::push(PacketEvent&& packet) {
  Event& event = queue_.emplace_back();
  event.time = now();
  event.what.emplace<PacketEvent>(std::move(packet));
}

Event EventLoop::next(Time deadline) {
  run_promises();
  while (!has_queued()) {
    Time wake = deadline;
    for (const Round* round : rounds_) wake = std::min(wake, round->due);
    sleep_until(wake);
    run_promises();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    const Time time = now();
    make_rounds(time, deadline);
    if (time >= deadline) push(ClockEvent{});
  }
  Event event = std::move(queue_[taken_++]);
  if (!has_queued() || taken_ >= kMostTakenKept)
    queue_.erase(queue_.begin(), queue_.begin() + std::exchange(taken_, 0));
  event.is_followed = has_queued();
  return event;
}

// What they bring has been waiting, so it goes ahead of whatever ended the sleep.
void EventLoop::make_rounds(Time time, Time deadline) {
  const std::ptrdiff_t woken_for = std::ssize(queue_);
  const bool has_events = time >= deadline || has_queued();
  for (Round* round : rounds_) {
    if (round->due != kNever && (has_events || time >= round->due))
      round->visit_(std::min({time, deadline, round->due}), has_events);
  }
  if (woken_for == taken_) return;
  for (Event& brought : std::span(queue_).subspan(woken_for)) brought.time = queue_[taken_].time;
  std::rotate(queue_.begin() + taken_, queue_.begin() + woken_for, queue_.end());
}

void EventLoop::run_promises() {
  if (parts_->port.runnable()) parts_->scope.poll();
}

// The wait is not libuv's, whose timers go by whole milliseconds, which would show in the pace of frames.
// Most waits end with nothing for it to do, too.
void EventLoop::sleep_until(Time deadline) {
  const std::chrono::milliseconds for_libuv(uv_loop_alive(uv()) != 0 ? uv_backend_timeout(uv()) : -1);
  const bool libuv_has_plans = for_libuv.count() >= 0;
  const Time start = now();
  Duration wait = std::max(deadline, start) - start;
  if (libuv_has_plans) wait = std::min<Duration>(wait, for_libuv);
  const timespec limit{wait / std::chrono::seconds(1), (wait % std::chrono::seconds(1)).count()};
  pollfd sources{uv_backend_fd(uv()), POLLIN, 0};
  if (for_libuv.count() == 0 || ppoll(&sources, 1, &limit, nullptr) != 0 || libuv_has_plans)
    uv_run(uv(), UV_RUN_NOWAIT);
}

void EventLoop::guard(const std::function<void()>& body) noexcept {
  try {
    body();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

Round::Round(EventLoop& loop, Visit visit) : loop_(loop), visit_(std::move(visit)) {
  loop_.rounds_.push_back(this);
}

Round::~Round() { std::erase(loop_.rounds_, this); }

void CloseHandle::operator()(void* handle) const {
  uv_close(static_cast<uv_handle_t*>(handle), [](uv_handle_t* closed) { std::free(closed); });
}

void check_uv(int code, const char* what) {
  if (code < 0) throw std::system_error(-code, std::generic_category(), what);
}

Watch::Watch(EventLoop& loop, int fd, std::function<void()> on_ready)
    : loop_(loop),
      on_ready_(std::move(on_ready)),
      handle_(make_handle<uv_poll_t>(this, [&](auto* poll) { return uv_poll_init(loop.uv(), poll, fd); })) {
  listen(true, false);
}

void Watch::listen(bool reading, bool writing) {
  const int events = (reading ? UV_READABLE : 0) | (writing ? UV_WRITABLE : 0);
  if (std::exchange(events_, events) == events) return;
  const auto ready = [](uv_poll_t* poll, int status, int) {
    auto& self = *static_cast<Watch*>(poll->data);
    self.loop_.guard([&] {
      // libuv stops at an error on the descriptor, but reading it is what clears the error.
      if (const int wanted = self.events_; status < 0) {
        self.events_ = 0;
        self.listen((wanted & UV_READABLE) != 0, (wanted & UV_WRITABLE) != 0);
      }
      self.on_ready_();
    });
  };
  check_uv(uv_poll_start(handle_.get(), events, ready), "cannot watch a descriptor");
}

}  // namespace bulkhead
