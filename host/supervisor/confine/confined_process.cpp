#include "host/supervisor/confine/confined_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <utility>

#include "host/supervisor/confine/broker.h"
#include "host/supervisor/confine/child.h"
#include "host/supervisor/confine/core_dumper.h"
#include "host/supervisor/confine/descriptor_state.h"
#include "host/supervisor/confine/greeting.h"
#include "host/supervisor/confine/output.h"
#include "host/supervisor/confine/process_facts.h"
#include "host/supervisor/confine/rehearsal.h"
#include "host/supervisor/confine/sanitizer.h"
#include "host/supervisor/confine/standbys.h"
#include "ipc/launch/descriptors.h"
#include "ipc/launch/stand_by.h"

namespace bulkhead {
namespace {

// After this long service() takes no further call, so that a mod that never stops asking cannot hold the
// loop.
constexpr std::chrono::milliseconds kTimeSlice{2};

Error start_error(int error) { return fail("cannot start the game process: {}", std::strerror(error)); }

ProcessEnd cannot_watch() {
  return {fmt::format("was killed because the host cannot watch over it: {}", std::strerror(errno))};
}

int events_now(int fd) {
  pollfd entry{fd, POLLIN, 0};
  return poll(&entry, 1, 0) > 0 ? entry.revents : 0;
}

}  // namespace

class ConfinedProcess::Parts {
 public:
  explicit Parts(const Spec& spec)
      : terms_(spec.terms),
        warden_(terms_.limits, spec.descriptors),

        quota_(spec.terms.limits, denials_),
        files_(PathMap(spec.folders, LibraryCopies::folder(), spec.library_path, spec.terms.folders),
               FileView(spec.folders, spec.own_place, spec.terms.folders, libraries_,
                        spec.terms.sanitizer.empty() ? "" : spec.program, spec.is_hidden, spec.assets, quota_,
                        history_, denials_),
               quota_, history_, reads_, spec.folders.basedir),
        core_(spec.core_policy) {}

  LibraryCopies& libraries() { return libraries_; }
  Rehearsal& rehearsal() { return rehearsal_; }
  Child& child() { return *child_; }
  int poll_fd() const { return watched_; }
  const std::vector<std::string>& layers() const { return layers_; }
  const Denials& denials() const { return denials_; }
  const FileHistory& history() const { return history_; }
  Standbys& standbys() { return standbys_; }
  CoreDumper& core() { return core_; }

  Status launch(const Spec& spec);
  void begin_step(const StepRole& role);
  std::string complete_step();
  bool wake(StepId step, kj::AutoCloseFd channel, bool will_replay);
  void kill();
  News service();
  Usage usage();

 private:
  struct Waking {
    kj::AutoCloseFd channel;
    bool will_replay;
    std::vector<HeldLock> locks;
  };

  bool watch(int fd);
  void unwatch(int fd);
  void drop(kj::AutoCloseFd& fd);
  void take_greeting();
  bool take_charge(pid_t process);
  void kill_for(ProcessEnd reason);
  std::optional<ProcessEnd> look_for_end();
  void stop_watching();
  void answer_calls();
  void answer(Call& call);

  Terms terms_;
  Warden warden_;
  Standbys standbys_{terms_.limits.memory, warden_};
  std::optional<StepRole> step_;  // That is in flight.
  std::optional<Waking> waking_;
  std::optional<ProcessEnd> killed_for_;
  bool end_reported_ = false;
  std::vector<std::string> layers_;
  LibraryCopies libraries_{terms_.limits.memory};
  Denials denials_;
  DiskQuota quota_;
  FileHistory history_{quota_};
  Rehearsal rehearsal_{history_};
  FilesRead reads_;
  FileCalls files_;
  CoreDumper core_;
  NetworkCalls network_{terms_.network, denials_};
  Broker broker_{files_, history_, network_, terms_.limits, denials_};
  kj::AutoCloseFd watched_;  // An epoll set of all that can give service() work.
  kj::AutoCloseFd launch_socket_;
  kj::AutoCloseFd listener_;
  ProcessOutput output_;
  std::unique_ptr<Child> child_;
};

Status ConfinedProcess::Parts::launch(const Spec& spec) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return start_error(errno);
  launch_socket_ = kj::AutoCloseFd(ends[0]);
  const kj::AutoCloseFd their_socket(ends[1]);
  if (!send_greeting(launch_socket_, terms_.extra_layers)) return start_error(errno);
  if (pipe2(ends, O_CLOEXEC) != 0) return start_error(errno);
  output_ = ProcessOutput(kj::AutoCloseFd(ends[0]));
  const kj::AutoCloseFd their_output(ends[1]);

  std::vector<int> descriptors(kFirstPassedDescriptor, their_output);
  descriptors[kLaunchDescriptor] = their_socket;
  descriptors.insert(descriptors.end(), spec.descriptors.begin(), spec.descriptors.end());
  auto child =
      Child::spawn(spec.program, descriptors, sanitizer_environment(terms_.sanitizer), spec.argument);
  if (!child) return child.error();
  child_ = std::move(*child);

  watched_ = kj::AutoCloseFd(epoll_create1(EPOLL_CLOEXEC));
  const bool ready = watched_.get() >= 0 && fcntl(output_.fd(), F_SETFL, O_NONBLOCK) == 0 &&
                     watch(launch_socket_) && watch(output_.fd()) && watch(quota_.timer_fd()) &&
                     watch(standbys_.poll_fd()) && watch(core_.poll_fd());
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
  // The child waits in enter_sandbox() for its first answer, so the limits are in force before the mod loads.
  if (greeting && take_charge(greeting->sender)) {
    listener_ = std::move(greeting->listener);
    layers_ = std::move(greeting->layers);
    const bool watched = watch(listener_) && watch(warden_.poll_fd()) &&
                         std::ranges::all_of(network_.poll_fds(), [&](int fd) { return watch(fd); });
    if (!watched) kill_for(cannot_watch());
  }
  if (!greeting) watch(child_->end_fd());
}

bool ConfinedProcess::Parts::take_charge(pid_t process) {
  const bool in_charge = child_->follow(process) && watch(child_->end_fd()) && warden_.take_charge(process);
  if (!in_charge) {
    kill_for(cannot_watch());
    watch(child_->end_fd());
  }
  quota_.bind(process);
  return in_charge;
}

void ConfinedProcess::Parts::begin_step(const StepRole& role) {
  step_ = role;
  if (role.leaves_standby) standbys_.allow(role.id);
  history_.begin_step(role, !standbys_.empty());
  output_.begin_step(role.repeated);
  warden_.set_in_call(true);
}

std::string ConfinedProcess::Parts::complete_step() {
  if (!step_) return {};
  if (!step_->leaves_standby) standbys_.withdraw_allowance();
  step_.reset();
  rehearsal_.call_off();
  libraries_.settle();
  history_.complete_step();
  warden_.set_in_call(false);
  return output_.complete_step();
}

bool ConfinedProcess::Parts::wake(StepId step, kj::AutoCloseFd channel, bool will_replay) {
  std::optional<Standbys::Standby> standby = end_reported_ ? standbys_.take(step) : std::nullopt;
  if (!standby) return false;
  end_reported_ = false;
  killed_for_.reset();
  libraries_.withdraw();
  history_.undo();
  files_.working_folder() = std::move(standby->working_folder);
  standbys_.allow(step);
  waking_.emplace(Waking{std::move(channel), will_replay, std::move(standby->locks)});
  if (take_charge(standby->pid)) child_->signal(SIGCONT);
  return true;
}

// Until the greeting, the process to kill may be one that the host has yet to hear of.
void ConfinedProcess::Parts::kill() { standbys_.empty() ? child_->kill_group() : child_->signal(SIGKILL); }

void ConfinedProcess::Parts::kill_for(ProcessEnd reason) {
  if (!killed_for_) killed_for_ = std::move(reason);
  kill();
}

// A copy that was made just before the end may be the one to take over, so its report is waited for.
std::optional<ProcessEnd> ConfinedProcess::Parts::look_for_end() {
  std::optional<ProcessEnd> end = launch_socket_.get() < 0 && !end_reported_ ? child_->end() : std::nullopt;
  standbys_.review(child_->group(), child_->pid(), end.has_value());
  if (end) unwatch(child_->end_fd());
  if (!end || standbys_.one_is_coming()) return std::nullopt;
  end_reported_ = true;
  rehearsal_.call_off();
  core_.process_has_ended();
  waking_.reset();
  end->by_itself = end->signal == broker_.take_own_signal();
  return killed_for_.value_or(*end);
}

void ConfinedProcess::Parts::stop_watching() {
  child_->end_group();
  for (const int fd : {warden_.poll_fd(), quota_.timer_fd(), standbys_.poll_fd(), output_.fd()}) unwatch(fd);
  for (const int fd : network_.poll_fds()) unwatch(fd);
  drop(listener_);
  quota_.bind(0);
}

// What the host does for the mod between calls counts as the mod's own use of the CPU.
void ConfinedProcess::Parts::answer_calls() {
  const auto deadline = std::chrono::steady_clock::now() + kTimeSlice;
  do {
    const int events = events_now(listener_);
    if ((events & POLLHUP) != 0) return unwatch(listener_);
    if ((events & POLLIN) == 0) return;
    const auto began = own_cpu_time();
    if (auto call = Call::receive(listener_)) answer(*call);
    if (!step_) warden_.charge(own_cpu_time() - began);
  } while (std::chrono::steady_clock::now() < deadline);
}

void ConfinedProcess::Parts::answer(Call& call) {
  const bool is_first_thread = call.thread() == child_->pid();
  const auto caller =
      static_cast<pid_t>(is_first_thread ? call.thread() : status_number(call.thread(), "Tgid"));
  if (caller != child_->pid()) return standbys_.answer_copy(call, caller);

  if (!broker_.admit(call)) return;
  const int number = call.number();
  if (number == kCoreCall) return core_.answer(call);
  if (number == kStandByCall && waking_) {
    if (!waking_->will_replay) skip_to_ends_of_logs(call);
    tell_locks(call, waking_->locks);
    call.finish(call.replace_descriptor(kChannelDescriptor, waking_->channel, false),
                std::ssize(waking_->locks));
    return waking_.reset();
  }
  if (rehearsal_.answer(call)) return;
  const bool copies = number == SYS_clone && call.argument(0) == kSiblingFlags;
  if (!copies || !standbys_.answer_clone(call, files_.working_folder()))
    broker_.answer(call, step_ && step_->repeated);
}

ConfinedProcess::News ConfinedProcess::Parts::service() {
  News news;
  take_greeting();
  if (listener_.get() >= 0) {
    network_.service();
    answer_calls();
    core_.service();
    if (auto offence = warden_.inspect_if_due()) kill_for(std::move(*offence));
  }
  quota_.review_if_due(warden_.is_still());
  news.end = look_for_end();
  news.output = news.end ? output_.fail_step() : output_.read();
  if (output_.closed()) unwatch(output_.fd());
  news.notices = denials_.take_news();
  news.files_read = reads_.take_news();
  news.files_used = reads_.take_uses();
  news.standbys = standbys_.take_news();
  for (const GameEvent::Standby& standby : news.standbys) {
    if (standby.why_lost.empty()) history_.forget_through(standby.step);
  }
  if (news.end && standbys_.empty()) stop_watching();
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
  auto parts = std::make_unique<Parts>(spec);
  if (const int error = parts->libraries().offer(spec.build)) return start_error(error);
  if (const Status launched = parts->launch(spec); !launched) return launched.error();
  return std::unique_ptr<ConfinedProcess>(new ConfinedProcess(std::move(parts)));
}

ConfinedProcess::ConfinedProcess(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
ConfinedProcess::~ConfinedProcess() = default;

bool ConfinedProcess::offer(std::shared_ptr<Build> build) {
  parts_->rehearsal().allow();
  return parts_->libraries().offer(std::move(build)) == 0;
}

std::string ConfinedProcess::library_name() const { return parts_->libraries().name(); }
int ConfinedProcess::pid() const { return parts_->child().pid(); }
std::vector<std::string> ConfinedProcess::layers() const { return parts_->layers(); }
Usage ConfinedProcess::usage() const { return parts_->usage(); }
std::vector<std::string> ConfinedProcess::denials() const { return parts_->denials().lines(); }
Holdup ConfinedProcess::holdup() const { return {tracer_of(pid()), parts_->core().busy()}; }
std::shared_ptr<CoreFile> ConfinedProcess::take_core() { return parts_->core().take(); }
void ConfinedProcess::begin_step(const StepRole& role) { parts_->begin_step(role); }
std::string ConfinedProcess::complete_step() { return parts_->complete_step(); }
bool ConfinedProcess::has_changed_files() const { return parts_->history().unsettled(); }
void ConfinedProcess::drop_standby(StepId step) { parts_->standbys().drop(step); }
bool ConfinedProcess::wake(StepId step, kj::AutoCloseFd channel, bool will_replay) {
  return parts_->wake(step, std::move(channel), will_replay);
}
int ConfinedProcess::poll_fd() const { return parts_->poll_fd(); }
ConfinedProcess::News ConfinedProcess::service() { return parts_->service(); }
void ConfinedProcess::kill() { parts_->kill(); }
void ConfinedProcess::signal(int number) { parts_->child().signal(number); }

}  // namespace bulkhead
