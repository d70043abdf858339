#include "test_terminal.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace bulkhead::testing {

TestTerminal::TestTerminal(const std::filesystem::path& folder)
    : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)) {
  if (master_.get() < 0 || unlockpt(master_) != 0) throw std::runtime_error("no pseudo-terminal");
  resize(200);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, ptsname(master_), O_RDWR, 0);
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, fd);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::string words[] = {"sh", "-i", "TERM=xterm", "PS1=$ ", "HOME=" + folder.string()};
  char* const line[] = {words[0].data(), words[1].data(), nullptr};
  char* const environment[] = {words[2].data(), words[3].data(), words[4].data(), nullptr};
  const int failed = posix_spawn(&shell_, "/bin/sh", &actions, &attributes, line, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failed != 0) throw std::runtime_error("cannot start sh");
}

TestTerminal::~TestTerminal() noexcept {
  kill(shell_, SIGKILL);
  waitpid(shell_, nullptr, 0);
}

void TestTerminal::press(std::string_view keys) const {
  if (write(master_, keys.data(), keys.size()) != std::ssize(keys))
    throw std::runtime_error("the terminal is full");
}

void TestTerminal::resize(int columns) const {
  const winsize size{24, static_cast<unsigned short>(columns), 0, 0};
  ioctl(master_, TIOCSWINSZ, &size);
}

bool TestTerminal::is_cooked() const {
  termios modes{};
  return tcgetattr(master_, &modes) == 0 && (modes.c_lflag & (ICANON | ECHO)) == (ICANON | ECHO);
}

void TestTerminal::draw() {
  char chunk[4096];
  for (ssize_t size = 0; (size = read(master_, chunk, sizeof chunk)) > 0;) undrawn_.append(chunk, size);
  std::size_t at = 0;
  for (; at < undrawn_.size(); at++) {
    std::string& row = rows_.back();
    if (const char c = undrawn_[at]; c == '\x1b') {
      const std::size_t end = undrawn_.find_first_of("CHJKhl", at);
      if (end == undrawn_.npos) break;
      if (undrawn_[end] == 'K') row.resize(std::min(column_, row.size()));
      if (undrawn_[end] == 'C') column_ += std::stoi(undrawn_.substr(at + 2, end - at));
      at = end;
    } else if (c == '\r') {
      column_ = 0;
    } else if (c == '\n') {
      rows_.emplace_back();
    } else {
      row.resize(std::max(row.size(), column_ + 1), ' ');
      row[column_++] = c;
    }
  }
  undrawn_.erase(0, at);
}

void TestTerminal::until(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  for (draw(); !condition(); draw()) {
    std::this_thread::sleep_for(2ms);
    if (std::chrono::steady_clock::now() < deadline) continue;
    std::string screen;
    for (const std::string& row : rows_) screen += row.substr(0, 200) + "\n";
    throw std::runtime_error("waited in vain; the screen:\n" + screen);
  }
}

std::string TestTerminal::wait_for_row(const std::string& start) {
  until([&] {
    while (searched_ + 1 < rows_.size() && !rows_[searched_].starts_with(start)) searched_++;
    return searched_ + 1 < rows_.size();
  });
  return rows_[searched_++].substr(start.size());
}

void TestTerminal::wait_for_last(const std::string& row) {
  until([&] { return rows_.back() == row; });
}

bool TestTerminal::has_row(const std::string& row) const {
  return std::ranges::find(rows_, row) != rows_.end();
}

}  // namespace bulkhead::testing
