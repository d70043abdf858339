#include "host/supervisor/game_process.h"

#include <capnp/rpc-twoparty.h>
#include <capnp/serialize.h>
#include <sys/socket.h>

#include <cstring>

#include "host/supervisor/step_request.h"
#include "ipc/rpc/channel.h"
#include "ipc/rpc/limits.h"

namespace bulkhead {
namespace {

namespace twoparty = capnp::rpc::twoparty;

capnp::ReaderOptions distrustful() {
  capnp::ReaderOptions options;
  options.traversalLimitInWords = kMaxAnswerBytes / sizeof(capnp::word);
  options.nestingLimit = 16;
  return options;
}

// Events are plain data, so the answer is taken out of its RPC message.
std::vector<std::uint64_t> flatten(rpc::Answer::Reader answer) {
  capnp::MallocMessageBuilder copy;
  copy.setRoot(answer);
  std::vector<std::uint64_t> words(capnp::computeSerializedSizeInWords(copy));
  kj::ArrayOutputStream stream(kj::arrayPtr(words.data(), words.size()).asBytes());
  capnp::writeMessage(stream, copy);
  return words;
}

// The RPC system of the host's end. It offers the game process nothing to call.
struct Connection {
  explicit Connection(Channel& channel) : network(channel, twoparty::Side::CLIENT, distrustful()) {}

  rpc::Game::Client bootstrap() {
    capnp::MallocMessageBuilder vat(8);
    vat.initRoot<twoparty::VatId>().setSide(twoparty::Side::SERVER);
    return system.bootstrap(vat.getRoot<twoparty::VatId>()).castAs<rpc::Game>();
  }

  capnp::TwoPartyVatNetwork network;
  capnp::RpcSystem<twoparty::VatId> system = capnp::makeRpcClient(network);
  rpc::Game::Client game = bootstrap();
  kj::Promise<void> step = nullptr;
  kj::Promise<void> parting = nullptr;
};

class RunningProcess final : public GameProcess {
 public:
  RunningProcess(EventLoop& loop, ProcessId id, std::unique_ptr<SharedRegion> region, kj::AutoCloseFd socket,
                 std::unique_ptr<ConfinedProcess> process)
      : loop_(loop),
        id_(id),
        region_(std::move(region)),
        process_(std::move(process)),
        library_(process_->library_name()),
        // The first message is the bootstrap's return.
        channel_(std::move(socket), {.message_bytes = kMaxAnswerBytes, .messages = 1, .returns_only = true}),
        channel_watch_(loop, channel_.fd(), [this] { serve_channel(); }),
        process_watch_(loop, process_->poll_fd(), [this] { serve_process(); }),
        connection_(kj::heap<Connection>(channel_)) {
    connection_->parting = connection_->network.onDisconnect()
                               .then([this] { report_break("ended the connection"); })
                               .eagerlyEvaluate(nullptr);
  }

  ~RunningProcess() noexcept override {
    channel_.set_corked(true);
    connection_ = nullptr;
    loop_.run_promises();  // Whatever still refers to the channel.
  }

  void send(std::span<const Cvar> cvars, std::span<const Input> inputs) override {
    auto request = connection_->game.stepRequest();
    write_step(request, cvars, inputs, library_);
    channel_.allow(1);
    process_->set_in_call(true);
    channel_.set_corked(false);
    connection_->step =
        request.send()
            .then([this](const capnp::Response<rpc::Game::StepResults>& response) {
              channel_.set_corked(true);  // The RPC layer's Finish goes with the next step.
              process_->set_in_call(false);
              push(GameEvent::Answered{Unchecked(flatten(response.getAnswer()))});
            })
            .eagerlyEvaluate([this](const kj::Exception& failure) {
              report_break(fmt::format("failed the step ({:.200})", failure.getDescription().cStr()));
            });
    loop_.run_promises();
    watch_channel();
  }

  Confinement confinement() const override {
    return {process_->pid(), process_->layers(), process_->usage(), process_->denials()};
  }

  void kill() override { process_->kill(); }
  const SharedRegion& region() const override { return *region_; }

 private:
  template <typename What>
  void push(What what) {
    loop_.push(GameEvent{id_, std::move(what)});
  }

  // A channel that merely closed says nothing: the process's end will say more.
  void report_break(std::string how) {
    if (!channel_.offence().empty()) how = channel_.offence();
    if (channel_.open() || !channel_.offence().empty()) push(GameEvent::Broke{std::move(how)});
    process_->kill();
  }

  void watch_channel() {
    channel_watch_.listen(channel_.open(), channel_.open() && channel_.output_waiting());
  }

  void serve_channel() {
    if (channel_.output_waiting()) channel_.flush();
    channel_.receive();
    watch_channel();
  }

  void serve_process() {
    ConfinedProcess::News news = process_->service();
    for (const std::string& notice : news.notices) news.output += "sandbox: " + notice + "\n";
    if (!news.output.empty()) push(GameEvent::Said{std::move(news.output)});
    if (news.end) push(GameEvent::Ended{news.end->description});
  }

  EventLoop& loop_;
  ProcessId id_;
  std::unique_ptr<SharedRegion> region_;
  std::unique_ptr<ConfinedProcess> process_;
  std::string library_;
  Channel channel_;
  Watch channel_watch_, process_watch_;
  kj::Own<Connection> connection_;
};

}  // namespace

Result<std::unique_ptr<GameProcess>> GameProcess::start(EventLoop& loop, ProcessId id,
                                                        ConfinedProcess::Spec spec) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return fail("cannot make a channel to the game process: {}", std::strerror(errno));
  }
  kj::AutoCloseFd ours(ends[0]);
  const kj::AutoCloseFd theirs(ends[1]);
  auto region = std::make_unique<SharedRegion>();
  spec.descriptors = {theirs.get(), region->fd()};  // As kChannelDescriptor and kRegionDescriptor.

  Result<std::unique_ptr<ConfinedProcess>> process = ConfinedProcess::start(spec);
  if (!process) return process.error();
  return std::unique_ptr<GameProcess>(
      std::make_unique<RunningProcess>(loop, id, std::move(region), std::move(ours), std::move(*process)));
}

}  // namespace bulkhead
