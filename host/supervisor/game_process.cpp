#include "host/supervisor/game_process.h"

#include "host/supervisor/rpc_link.h"
#include "host/supervisor/step_request.h"
#include "ipc/rpc/limits.h"

namespace bulkhead {
namespace {

class RunningProcess final : public GameProcess {
 public:
  RunningProcess(EventLoop& loop, ProcessId id, std::unique_ptr<SharedRegion> region, kj::AutoCloseFd socket,
                 std::unique_ptr<ConfinedProcess> process)
      : loop_(loop),
        id_(id),
        region_(std::move(region)),
        process_(std::move(process)),

        process_watch_(loop, process_->poll_fd(), [this] { serve_process(); }) {
    connect(std::move(socket));
  }

  ~RunningProcess() noexcept override { disconnect(); }

  void send(const Request& step, const StepRole& role) override {
    // Without a copy, the process is given no name, and refuses the build.
    const input::Reload* reload = step.reload();
    const bool has_library = reload == nullptr || process_->offer(reload->build);
    auto request = connection_->remote.stepRequest();
    write_step(request.initStep(), step, has_library ? process_->library_name() : "");
    request.setLeaveStandby(role.leaves_standby);
    channel_->allow(1);
    process_->begin_step(role);
    channel_->set_corked(false);
    connection_->call =
        request.send()
            .then([this](const capnp::Response<rpc::Game::StepResults>& response) {
              channel_->set_corked(true);  // The RPC layer's Finish goes with the next step.
              if (!ended_) push(GameEvent::Answered{Unchecked(flatten(response.getAnswer()))});
            })
            .eagerlyEvaluate([this](const kj::Exception& failure) {
              report_break(fmt::format("failed the step ({:.200})", failure.getDescription().cStr()));
            });
    loop_.run_promises();
    watch_channel();
  }

  void accept_answer() override { say(process_->complete_step()); }

  bool wake(StepId step, bool will_replay) override {
    Result<Sockets> sockets = make_sockets();
    region_->clear_progress();
    if (!sockets || !process_->wake(step, std::move(sockets->theirs), will_replay)) return false;
    disconnect();
    connect(std::move(sockets->ours));
    return true;
  }

  Confinement confinement() const override {
    return {process_->pid(), process_->layers(), process_->usage(), process_->denials()};
  }

  void kill() override { process_->kill(); }
  void ask_for_last_words() override { process_->signal(kLastWordsSignal); }
  bool has_changed_files() const override { return process_->has_changed_files(); }
  void drop_standby(StepId step) override { process_->drop_standby(step); }
  Holdup holdup() const override { return process_->holdup(); }
  std::shared_ptr<CoreFile> take_core() override { return process_->take_core(); }
  const SharedRegion& region() const override { return *region_; }

 private:
  template <typename What>
  void push(What what) {
    loop_.push(GameEvent{id_, std::move(what)});
  }

  void say(std::string text) {
    if (!text.empty()) push(GameEvent::Said{std::move(text)});
  }

  void connect(kj::AutoCloseFd socket) {
    ended_ = false;
    // The first message is the bootstrap's return.
    channel_.emplace(std::move(socket),
                     Channel::Limits{.message_bytes = kMaxAnswerBytes, .messages = 1, .returns_only = true});
    channel_watch_.emplace(loop_, channel_->fd(), [this] { serve_channel(); });
    connection_ = kj::heap<RpcLink<rpc::Game>>(*channel_);
    connection_->parting = connection_->network.onDisconnect()
                               .then([this] { report_break("ended the connection"); })
                               .eagerlyEvaluate(nullptr);
  }

  void disconnect() {
    channel_->set_corked(true);
    connection_ = nullptr;
    loop_.run_promises();  // Whatever still refers to the channel.
    channel_watch_.reset();
    channel_.reset();
  }

  void report_break(std::string how) {
    if (ended_) return;
    if (auto cause = cause_of_break(*channel_, std::move(how))) push(GameEvent::Broke{std::move(*cause)});
    process_->kill();
  }

  void watch_channel() {
    channel_watch_->listen(channel_->open(), channel_->open() && channel_->output_waiting());
  }

  void serve_channel() {
    if (channel_->output_waiting()) channel_->flush();
    channel_->receive();
    watch_channel();
  }

  void serve_process() {
    ConfinedProcess::News news = process_->service();
    say(std::move(news.output));
    for (std::string& notice : news.notices) push(GameEvent::Denied{std::move(notice)});
    for (FileRead& file : news.files_read) push(std::move(file));
    for (FileUse& use : news.files_used) push(std::move(use));
    for (GameEvent::Standby& standby : news.standbys) push(std::move(standby));
    if (!news.end) return;
    ended_ = true;
    push(std::move(*news.end));
  }

  EventLoop& loop_;
  ProcessId id_;
  std::unique_ptr<SharedRegion> region_;
  std::unique_ptr<ConfinedProcess> process_;

  Watch process_watch_;
  bool ended_ = false;  // What the channel brings after that must not be taken for a standby's.
  std::optional<Channel> channel_;
  std::optional<Watch> channel_watch_;
  kj::Own<RpcLink<rpc::Game>> connection_;
};

}  // namespace

Result<std::unique_ptr<GameProcess>> GameProcess::start(EventLoop& loop, ProcessId id,
                                                        ConfinedProcess::Spec spec) {
  Result<Sockets> sockets = make_sockets();
  if (!sockets) return sockets.error();
  auto region = std::make_unique<SharedRegion>();
  spec.descriptors = {sockets->theirs.get(), region->fd()};  // As kChannelDescriptor and kRegionDescriptor.

  Result<std::unique_ptr<ConfinedProcess>> process = ConfinedProcess::start(spec);
  if (!process) return process.error();
  return std::unique_ptr<GameProcess>(std::make_unique<RunningProcess>(
      loop, id, std::move(region), std::move(sockets->ours), std::move(*process)));
}

}  // namespace bulkhead
