#include "host/supervisor/confine/confined_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <utility>

#include "host/supervisor/confine/broker.h"
#include "host/supervisor/confine/child.h"
#include "host/supervisor/confine/idle_meter.h"
#include "host/supervisor/confine/process_facts.h"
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

kj::AutoCloseFd receive_descriptor(int socket) {
  char byte = 0;
  iovec payload{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
  msghdr message{};
  message.msg_iov = &payload;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = CMSG_LEN(sizeof(int));
  if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) <= 0) return nullptr;
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  if (header == nullptr || header->cmsg_type != SCM_RIGHTS) return nullptr;
  int fd = -1;
  std::memcpy(&fd, CMSG_DATA(header), sizeof fd);
  return kj::AutoCloseFd(fd);
}

}  // namespace

class ConfinedProcess::Parts {
 public:
  Parts(const Spec& spec, kj::AutoCloseFd library)
      : terms_(spec.terms),
        library_(std::move(library)),
        quota_(spec.terms.limits, denials_),
        broker_({PathMap(spec.folders, library_name(), spec.library_path, spec.terms.folders),
                 FileView(spec.folders, spec.terms.folders, library_, spec.is_hidden, quota_, denials_),
                 quota_, spec.folders.basedir},
                denials_) {}

  // A real path, so that a debugger finds the library's symbols too.
  std::string library_name() const { return fmt::format("/proc/{}/fd/{}", getpid(), library_.get()); }
  Child& child() { return *child_; }
  int poll_fd() const { return watched_; }
  const std::vector<std::string>& layers() const { return layers_; }
  const Denials& denials() const { return denials_; }
  void set_in_call(bool in_call) { idle_.set_in_call(in_call, IdleMeter::Clock::now()); }

  Status launch(const Spec& spec);
  News service();
  Usage usage();

 private:
  bool watch(int fd);
  void unwatch(int fd);
  void drop(kj::AutoCloseFd& fd);
  void take_listener();
  void answer_calls();
  std::string read_output();

  Terms terms_;
  IdleMeter idle_{terms_.limits.idle_cpu_percent, IdleMeter::Clock::now()};
  std::vector<std::string> layers_;
  kj::AutoCloseFd library_;
  Denials denials_;
  DiskQuota quota_;
  Broker broker_;
  kj::AutoCloseFd watched_;  // An epoll set of the next three, and of the child's end.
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
  if (pipe2(ends, O_CLOEXEC) != 0) return start_error(errno);
  output_ = kj::AutoCloseFd(ends[0]);
  const kj::AutoCloseFd their_output(ends[1]);

  std::vector<int> descriptors(kFirstPassedDescriptor, their_output);
  descriptors[kLaunchDescriptor] = their_socket;
  descriptors.insert(descriptors.end(), spec.descriptors.begin(), spec.descriptors.end());
  auto child = Child::spawn(spec.program, descriptors);
  if (!child) return child.error();
  child_ = std::move(*child);
  quota_.bind(child_->pid());

  watched_ = kj::AutoCloseFd(epoll_create1(EPOLL_CLOEXEC));
  const bool ready = watched_.get() >= 0 && fcntl(output_, F_SETFL, O_NONBLOCK) == 0 &&
                     watch(launch_socket_) && watch(output_) && watch(child_->end_fd()) &&
                     watch(quota_.timer_fd());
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

// Without a listener every call of the child's that needs the host fails, and enter_sandbox() with them.
void ConfinedProcess::Parts::take_listener() {
  if (launch_socket_.get() < 0 || events_now(launch_socket_) == 0) return;
  listener_ = receive_descriptor(launch_socket_);
  drop(launch_socket_);
  if (!watch(listener_)) listener_ = nullptr;
  if (listener_.get() >= 0) layers_ = {"seccomp"};
}

void ConfinedProcess::Parts::answer_calls() {
  const auto deadline = std::chrono::steady_clock::now() + kTimeSlice;
  do {
    const int events = events_now(listener_);
    if ((events & POLLHUP) != 0) return drop(listener_);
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
  take_listener();
  answer_calls();
  quota_.review_if_due();
  news.end = child_->reap();
  news.output = read_output();
  news.notices = denials_.take_news();
  if (news.end) {
    unwatch(child_->end_fd());
    unwatch(quota_.timer_fd());
    quota_.bind(0);
    for (kj::AutoCloseFd* fd : {&launch_socket_, &listener_, &output_}) drop(*fd);
  }
  return news;
}

Usage ConfinedProcess::Parts::usage() {
  Usage usage;
  usage.memory = address_space(child_->pid());
  usage.threads = static_cast<int>(status_number(child_->pid(), "Threads"));
  usage.descriptors = open_descriptors(child_->pid());
  usage.idle_cpu_percent = idle_.percent();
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
