#include "host/supervisor/confine/confined_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <utility>

#include "host/supervisor/confine/broker.h"
#include "host/supervisor/confine/child.h"
#include "host/supervisor/confine/greeting.h"
#include "host/supervisor/confine/warden.h"
#include "ipc/launch/descriptors.h"

namespace bulkhead {
namespace {

// After this long service() takes no further call, so that a mod that never stops asking cannot hold the
// loop.
constexpr std::chrono::milliseconds kTimeSlice{2};

// A pipe holds no more, so one read after the child's end gets all that is left.
constexpr std::size_t kPipeCapacity = 64 << 10;

Error start_error(int error) { return fail("cannot start the game process: {}", std::strerror(error)); }

int events_now(int fd) {
  pollfd entry{fd, POLLIN, 0};
  return poll(&entry, 1, 0) > 0 ? entry.revents : 0;
}

}  // namespace

class ConfinedProcess::Parts {
 public:
  Parts(const Spec& spec, kj::AutoCloseFd library)
      : terms_(spec.terms),
        warden_(terms_.limits, spec.descriptors),
        library_(std::move(library)),
        quota_(spec.terms.limits, denials_),
        broker_({PathMap(spec.folders, library_name(), spec.library_path, spec.terms.folders),
                 FileView(spec.folders, spec.terms.folders, library_, spec.is_hidden, quota_, denials_),
                 quota_, spec.folders.basedir},
                network_, terms_.limits, denials_) {}

  // A real path, so that a debugger finds the library's symbols too.
  std::string library_name() const { return fmt::format("/proc/{}/fd/{}", getpid(), library_.get()); }
  Child& child() { return *child_; }
  int poll_fd() const { return watched_; }
  const std::vector<std::string>& layers() const { return layers_; }
  const Denials& denials() const { return denials_; }
  void set_in_call(bool in_call) { warden_.set_in_call(in_call); }

  Status launch(const Spec& spec);
  News service();
  Usage usage();

 private:
  bool watch(int fd);
  void unwatch(int fd);
  void drop(kj::AutoCloseFd& fd);
  void take_greeting();
  bool take_charge(Greeting& greeting);
  void kill_for(std::string reason);
  void stop_watching();
  void answer_calls();
  std::string read_output();

  Terms terms_;
  Warden warden_;
  std::optional<std::string> killed_for_;
  std::vector<std::string> layers_;
  kj::AutoCloseFd library_;
  Denials denials_;
  DiskQuota quota_;
  NetworkCalls network_{terms_.network, denials_};
  Broker broker_;
  kj::AutoCloseFd watched_;  // An epoll set of all that can give service() work.
  kj::AutoCloseFd launch_socket_;
  kj::AutoCloseFd listener_;
  kj::AutoCloseFd output_;
  std::unique_ptr<Child> child_;
};

Status ConfinedProcess::Parts::launch(const Spec& spec) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return start_error(errno);
  launch_socket_ = kj::AutoCloseFd(ends[0]);
  const kj::AutoCloseFd their_socket(ends[1]);
  if (!send_greeting(launch_socket_, terms_.extra_layers)) return start_error(errno);
  if (pipe2(ends, O_CLOEXEC) != 0) return start_error(errno);
  output_ = kj::AutoCloseFd(ends[0]);
  const kj::AutoCloseFd their_output(ends[1]);

  std::vector<int> descriptors(kFirstPassedDescriptor, their_output);
  descriptors[kLaunchDescriptor] = their_socket;
  descriptors.insert(descriptors.end(), spec.descriptors.begin(), spec.descriptors.end());
  auto child = Child::spawn(spec.program, descriptors);
  if (!child) return child.error();
  child_ = std::move(*child);

  watched_ = kj::AutoCloseFd(epoll_create1(EPOLL_CLOEXEC));
  const bool ready = watched_.get() >= 0 && fcntl(output_, F_SETFL, O_NONBLOCK) == 0 &&
                     watch(launch_socket_) && watch(output_) && watch(quota_.timer_fd());
  if (!ready) return start_error(errno);
  return kOk;
}

bool ConfinedProcess::Parts::watch(int fd) {
  epoll_event event{EPOLLIN, {}};
  return epoll_ctl(watched_, EPOLL_CTL_ADD, fd, &event) == 0;
}

void ConfinedProcess::Parts::unwatch(int fd) { epoll_ctl(watched_, EPOLL_CTL_DEL, fd, nullptr); }

void ConfinedProcess::Parts::drop(kj::AutoCloseFd& fd) {
  if (fd.get() >= 0) unwatch(fd);
  fd = nullptr;
}

// Until the greeting, or the socket's closing, it is not known which process to wait for.
void ConfinedProcess::Parts::take_greeting() {
  if (launch_socket_.get() < 0 || events_now(launch_socket_) == 0) return;
  std::optional<Greeting> greeting = receive_greeting(launch_socket_);
  drop(launch_socket_);
  if ((greeting && !take_charge(*greeting)) || !watch(child_->end_fd())) {
    kill_for(fmt::format("because the host cannot watch over it: {}", std::strerror(errno)));
    watch(child_->end_fd());
  }
}

// The child waits in enter_sandbox() for its first answer, so the limits are in force before the mod loads.
bool ConfinedProcess::Parts::take_charge(Greeting& greeting) {
  if (!child_->follow(greeting.sender) || !warden_.take_charge(greeting.sender)) return false;
  quota_.bind(greeting.sender);
  listener_ = std::move(greeting.listener);
  layers_ = std::move(greeting.layers);
  return watch(listener_) && watch(warden_.poll_fd()) &&
         std::ranges::all_of(network_.poll_fds(), [&](int fd) { return watch(fd); });
}

void ConfinedProcess::Parts::kill_for(std::string reason) {
  if (!killed_for_) killed_for_ = std::move(reason);
  child_->kill();
}

void ConfinedProcess::Parts::stop_watching() {
  for (const int fd : {child_->end_fd(), warden_.poll_fd(), quota_.timer_fd()}) unwatch(fd);
  for (const int fd : network_.poll_fds()) unwatch(fd);
  for (kj::AutoCloseFd* fd : {&listener_, &output_}) drop(*fd);
  quota_.bind(0);
}

void ConfinedProcess::Parts::answer_calls() {
  const auto deadline = std::chrono::steady_clock::now() + kTimeSlice;
  do {
    const int events = events_now(listener_);
    if ((events & POLLHUP) != 0) return unwatch(listener_);
    if ((events & POLLIN) == 0) return;
    if (auto call = Call::receive(listener_)) broker_.answer(*call);
  } while (std::chrono::steady_clock::now() < deadline);
}

std::string ConfinedProcess::Parts::read_output() {
  if (events_now(output_) == 0) return {};
  std::string text(kPipeCapacity, '\0');
  const ssize_t got = read(output_, text.data(), text.size());
  if (got == 0) drop(output_);
  text.resize(got > 0 ? got : 0);
  return text;
}

ConfinedProcess::News ConfinedProcess::Parts::service() {
  News news;
  take_greeting();
  if (listener_.get() >= 0) {
    network_.service();
    answer_calls();
    if (auto offence = warden_.inspect_if_due()) kill_for(std::move(*offence));
  }
  quota_.review_if_due();
  if (launch_socket_.get() < 0) news.end = child_->reap();
  if (news.end && killed_for_) news.end->description = "was killed " + *killed_for_;
  news.output = read_output();
  news.notices = denials_.take_news();
  if (news.end) stop_watching();
  return news;
}

Usage ConfinedProcess::Parts::usage() {
  Usage usage = warden_.usage();
  const Tally stored = quota_.used();
  usage.disk = stored.bytes;
  usage.files = static_cast<int>(stored.names);
  return usage;
}

Result<std::unique_ptr<ConfinedProcess>> ConfinedProcess::start(const Spec& spec) {
  Opened library = sealed_file("game.so", spec.library);
  if (!library) return start_error(library.error);
  auto parts = std::make_unique<Parts>(spec, std::move(library.fd));
  if (const Status launched = parts->launch(spec); !launched) return launched.error();
  return std::unique_ptr<ConfinedProcess>(new ConfinedProcess(std::move(parts)));
}

ConfinedProcess::ConfinedProcess(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
ConfinedProcess::~ConfinedProcess() = default;

std::string ConfinedProcess::library_name() const { return parts_->library_name(); }
int ConfinedProcess::pid() const { return parts_->child().pid(); }
std::vector<std::string> ConfinedProcess::layers() const { return parts_->layers(); }
Usage ConfinedProcess::usage() const { return parts_->usage(); }
std::vector<std::string> ConfinedProcess::denials() const { return parts_->denials().lines(); }
void ConfinedProcess::set_in_call(bool in_call) { parts_->set_in_call(in_call); }
int ConfinedProcess::poll_fd() const { return parts_->poll_fd(); }
ConfinedProcess::News ConfinedProcess::service() { return parts_->service(); }
void ConfinedProcess::kill() { parts_->child().kill(); }

}  // namespace bulkhead
