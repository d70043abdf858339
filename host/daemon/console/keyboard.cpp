#include "host/daemon/console/keyboard.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>
#include <utility>

namespace bulkhead {
namespace {

constexpr tcflag_t kLineModes = ICANON | ECHO;
constexpr int kUsualColumns = 80;
constexpr int kBackgroundPollMs = 500;    // A shell's `fg` sends no signal to a job that is running.
constexpr std::size_t kKeysAtOnce = 256;  // The match goes on between the pieces of a paste.
constexpr int kFatalSignals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGQUIT, SIGSEGV};

bool is_in_foreground_of(int terminal) {
  const pid_t group = tcgetpgrp(terminal);
  return group < 0 || group == getpgrp();  // Only a process's own terminal has a background.
}

void restore_and_die(int signal) {
  if (termios modes{}; is_in_foreground_of(STDIN_FILENO) && tcgetattr(STDIN_FILENO, &modes) == 0) {
    modes.c_lflag |= kLineModes;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// A sanitizer's handlers stay.
void replace_fatal_handlers(sighandler_t from, sighandler_t to) {
  for (const int signal : kFatalSignals) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == from) std::signal(signal, to);
  }
}

}  // namespace

Keyboard::Keyboard(EventLoop& loop, kj::AutoCloseFd terminal, Listener listener)
    : loop_(loop),
      terminal_(std::move(terminal)),
      listener_(std::move(listener)),
      retry_(make_handle<uv_timer_t>(this, [&](auto* it) { return uv_timer_init(loop.uv(), it); })),
      resized_(loop, SIGWINCH, listener_.on_change),
      stopped_(loop, SIGTSTP, [this] { suspend(); }),
      continued_(loop, SIGCONT, [this] { take(); }) {
  std::signal(SIGTTOU, SIG_IGN);  // Or a print from the background could stop the server.
  watch_.listen(false, false);
}

Keyboard::~Keyboard() noexcept { give_back(); }

void Keyboard::take() {
  termios modes{};
  if (tcgetattr(terminal_, &modes) != 0) return give_back();  // It has hung up, for good.
  if (!is_in_foreground_of(terminal_)) return try_later();

  if (!modes_before_) modes_before_ = modes;
  replace_fatal_handlers(SIG_DFL, restore_and_die);
  modes.c_lflag &= ~kLineModes;
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  tcsetattr(terminal_, TCSANOW, &modes);
  watch_.listen(true, false);
  listener_.on_change();
}

void Keyboard::give_back() {
  watch_.listen(false, false);
  const std::optional<termios> modes = std::exchange(modes_before_, std::nullopt);
  if (!modes) return;
  listener_.on_change();
  if (is_in_foreground_of(terminal_)) tcsetattr(terminal_, TCSANOW, &*modes);
  replace_fatal_handlers(restore_and_die, SIG_DFL);
}

void Keyboard::try_later() {
  give_back();
  const auto again = [](uv_timer_t* timer) {
    auto& self = *static_cast<Keyboard*>(timer->data);
    self.loop_.guard([&] { self.take(); });
  };
  uv_timer_start(retry_.get(), again, kBackgroundPollMs, 0);
}

int Keyboard::columns() const {
  winsize size{};
  return ioctl(terminal_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

void Keyboard::read_keys() {
  std::array<char, kKeysAtOnce> keys{};
  const ssize_t count = read(terminal_, keys.data(), keys.size());
  if (count > 0) return listener_.on_keys({keys.data(), static_cast<std::size_t>(count)});
  if (count == 0 || (errno != EAGAIN && errno != EINTR)) try_later();
}

// Where there is no shell to continue it, the kernel does not stop it, and no SIGCONT comes.
void Keyboard::suspend() {
  give_back();
  struct sigaction stop {
  }, caught{};
  stop.sa_handler = SIG_DFL;
  sigaction(SIGTSTP, &stop, &caught);
  std::raise(SIGTSTP);
  sigaction(SIGTSTP, &caught, nullptr);
  take();
}

}  // namespace bulkhead
