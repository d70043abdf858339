#include "child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace bulkhead::testing {
namespace {

constexpr std::chrono::seconds kChildPatience{60};
constexpr std::chrono::milliseconds kChildPause{5};

std::vector<char*> as_argv(Child::Strings& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

Child::Child(Strings line, Strings environment, const std::string& folder) : name_(line.at(0)) {
  std::signal(SIGPIPE, SIG_IGN);
  int in[2], out[2];
  if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0) throw std::runtime_error("no pipes");
  const kj::AutoCloseFd their_input(in[0]), their_output(out[1]);
  input_ = kj::AutoCloseFd(in[1]);
  console_ = kj::AutoCloseFd(out[0]);
  fcntl(console_, F_SETFL, O_NONBLOCK);

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start " + name_);
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(their_input, STDIN_FILENO);
  dup2(their_output, STDOUT_FILENO);
  dup2(their_output, STDERR_FILENO);
  if (chdir(folder.c_str()) == 0) execvpe(name_.c_str(), as_argv(line).data(), as_argv(environment).data());
  fmt::print(stderr, "cannot run {}; is it installed?\n", name_);
  _exit(EXIT_FAILURE);
}

// It is asked first, since Xvfb has files to remove.
Child::~Child() noexcept {
  if (has_ended()) return;
  kill(pid_, SIGTERM);
  for (int i = 0; i < 1000 && !has_ended(); i++) std::this_thread::sleep_for(kChildPause);
  if (has_ended()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Child::type(const std::string& line) const {
  const std::string text = line + "\n";
  if (write(input_, text.data(), text.size()) < 0)
    throw std::runtime_error(fmt::format("{} has gone:\n{}", name_, output_));
}

std::string Child::wait_for(const std::string& text) {
  std::size_t at = 0, end = 0;
  until([&] {
    at = output_.find(text, searched_);
    end = output_.find('\n', at);
    return end != std::string::npos;
  });
  searched_ = end;
  return output_.substr(at + text.size(), end - at - text.size());
}

void Child::until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kChildPatience;
  for (;; std::this_thread::sleep_for(kChildPause)) {
    const bool ended = has_ended();
    read_output();
    meanwhile();
    if (condition()) return;
    if (ended) throw std::runtime_error(fmt::format("{} ended with {}:\n{}", name_, *status_, output_));
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error(fmt::format("waited in vain for {}:\n{}", name_, output_));
  }
}

int Child::wait_for_exit() {
  until([&] { return has_ended(); });
  read_output();
  return *status_;
}

bool Child::has_ended() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return status_.has_value();
}

void Child::read_output() {
  char chunk[4096];
  for (ssize_t size = 0; (size = read(console_, chunk, sizeof chunk)) > 0;) output_.append(chunk, size);
}

}  // namespace bulkhead::testing
