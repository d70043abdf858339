#include "host/core/events/event_loop.h"

#include <kj/async.h>
#include <uv.h>

#include <optional>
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

Time now() { return std::chrono::steady_clock::now(); }

}  // namespace

struct EventLoop::Parts {
  uv_loop_t uv{};
  Handle<uv_timer_t> alarm;
  std::optional<Time> alarm_set_for;
  PromisePort port;
  kj::EventLoop promises{port};
  kj::WaitScope scope{promises};
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) {
  check_uv(uv_loop_init(uv()), "cannot make the event loop");
  parts_->alarm =
      make_handle<uv_timer_t>(parts_.get(), [&](auto* timer) { return uv_timer_init(uv(), timer); });
}

EventLoop::~EventLoop() {
  parts_->alarm.reset();
  run_promises();
  uv_run(uv(), UV_RUN_NOWAIT);  // Frees the closed handles.
  uv_loop_close(uv());
}

uv_loop_s* EventLoop::uv() { return &parts_->uv; }

void EventLoop::push(Event::What what) { queue_.push_back({now(), std::move(what)}); }

Event EventLoop::next(Time deadline) {
  run_promises();
  while (queue_.empty()) {
    sleep_until(deadline);
    run_promises();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (now() >= deadline) push(ClockEvent{});
  }
  Event event = std::move(queue_.front());
  queue_.pop_front();
  return event;
}

void EventLoop::run_promises() {
  if (parts_->port.runnable()) parts_->scope.poll();
}

void EventLoop::sleep_until(Time deadline) {
  if (deadline != parts_->alarm_set_for) {
    uv_update_time(uv());
    const auto delay = std::chrono::ceil<std::chrono::milliseconds>(std::max(deadline, now()) - now());
    const auto ring = [](uv_timer_t* timer) {
      static_cast<Parts*>(timer->data)->alarm_set_for.reset();
      uv_stop(timer->loop);  // Or a timer that runs before the poll leaves it to sleep without one.
    };
    uv_timer_start(parts_->alarm.get(), ring, std::max<std::int64_t>(delay.count(), 0), 0);
    parts_->alarm_set_for = deadline;
  }
  uv_run(uv(), UV_RUN_ONCE);
}

void EventLoop::guard(const std::function<void()>& body) noexcept {
  try {
    body();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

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
