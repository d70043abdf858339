#include "host/core/events/terminal.h"

#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>
#include <utility>

#include "shared/console/command_buffer.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr int kRetryMs = 1000;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

template <typename T>
Handle<uv_stream_t> as_stream(Handle<T> handle) {
  return Handle<uv_stream_t>(reinterpret_cast<uv_stream_t*>(handle.release()));
}

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

void submit_typed(EventLoop& loop, std::string line) {
  if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
  if (line.starts_with('/') && !line.starts_with("//")) line.erase(0, 1);  // As in a client's console.
  if (!line.empty()) loop.push(ConsoleEvent{std::move(line)});
}

Terminal::Terminal(EventLoop& loop) : loop_(loop) {
  const uv_handle_type kind = uv_guess_handle(STDIN_FILENO);
  if (kind == UV_FILE) read_file();
  if (kind == UV_TTY || kind == UV_NAMED_PIPE || kind == UV_TCP) read_stream(kind == UV_TTY);
}

// A file cannot be waited for, and need not be. A device may have no end.
void Terminal::read_file() {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) return;
  for (std::size_t total = 0; total <= CommandBuffer::kCapacity;) {
    const ssize_t count = read(STDIN_FILENO, buffer_.data(), buffer_.size());
    if (count <= 0) return end_line();
    take({buffer_.data(), static_cast<std::size_t>(count)});
    total += count;
  }
}

void Terminal::read_stream(bool tty) {
  uv_loop_t* const uv = loop_.uv();
  if (tty) {
    retry_ = make_handle<uv_timer_t>(this, [&](auto* it) { return uv_timer_init(uv, it); });
    stream_ = as_stream(
        make_handle<uv_tty_t>(this, [&](auto* it) { return uv_tty_init(uv, it, STDIN_FILENO, 1); }));
  } else {
    stream_ = as_stream(make_handle<uv_pipe_t>(this, [&](auto* it) { return uv_pipe_init(uv, it, 0); }));
    if (uv_pipe_open(reinterpret_cast<uv_pipe_t*>(stream_.get()), STDIN_FILENO) != 0) return;
  }

  resume();
}

void Terminal::resume() {
  const auto lend_buffer = [](uv_handle_t* handle, std::size_t, uv_buf_t* buffer) {
    auto& self = *static_cast<Terminal*>(handle->data);
    *buffer = uv_buf_init(self.buffer_.data(), self.buffer_.size());
  };
  const auto on_read = [](uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer) {
    auto& self = *static_cast<Terminal*>(stream->data);
    self.loop_.guard([&] {
      if (count >= 0) return self.take({buffer->base, static_cast<std::size_t>(count)});
      self.pause();
    });
  };
  uv_read_start(stream_.get(), lend_buffer,
                on_read);  // It fails only for a stdin that is not open for reading.
}

void Terminal::pause() {
  uv_read_stop(stream_.get());
  end_line();
  const auto again = [](uv_timer_t* timer) { static_cast<Terminal*>(timer->data)->resume(); };
  if (retry_) uv_timer_start(retry_.get(), again, kRetryMs, 0);
}

void Terminal::take(std::string_view input) {
  for (const char c : input) {
    if (c == '\n' || c == '\r') {
      end_line();
    } else if (line_.size() <= 16 * kMaxStatement) {  // Beyond that, the console refuses what was kept.
      line_ += c;
    }
  }
}

void Terminal::end_line() { submit_typed(loop_, std::exchange(line_, {})); }

SignalWatch::SignalWatch(EventLoop& loop, int number, std::function<void()> on_signal)
    : loop_(loop),
      number_(number),
      was_ignored_(is_ignored(number)),
      on_signal_(std::move(on_signal)),
      handle_(make_handle<uv_signal_t>(this, [&](auto* it) { return uv_signal_init(loop.uv(), it); })) {
  const auto caught = [](uv_signal_t* signal, int) {
    auto& self = *static_cast<SignalWatch*>(signal->data);
    self.loop_.guard(self.on_signal_);
  };
  check_uv(uv_signal_start(handle_.get(), caught, number), "cannot catch signals");
}

SignalWatch::~SignalWatch() {
  handle_.reset();
  if (was_ignored_) std::signal(number_, SIG_IGN);
}

Signals::Signals(EventLoop& loop) {
  // A reader that went away, a terminal that is read from the background, and a file past `ulimit -f`.
  for (const int number : {SIGPIPE, SIGTTIN, SIGXFSZ}) std::signal(number, SIG_IGN);

  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (number == SIGHUP && is_ignored(number)) continue;  // Started by nohup.
    watches_.emplace_back(loop, number, [&loop, number] { loop.push(SignalEvent{number}); });
  }
}

}  // namespace bulkhead
