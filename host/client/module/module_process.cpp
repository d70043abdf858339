#include "host/client/module/module_process.h"

#include <fcntl.h>
#include <poll.h>

#include <utility>

#include "host/core/files/disk.h"
#include "ipc/launch/descriptors.h"
#include "ipc/rpc/outcome.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostOutput = 64 << 10;  // In one wait.
constexpr Limits kModuleLimits{.threads = 4, .descriptors = 32};

}  // namespace

Result<std::unique_ptr<ModuleProcess>> ModuleProcess::start(EventLoop& loop,
                                                            const std::filesystem::path& program,
                                                            const ModuleCode& code,
                                                            const AssetSource& assets) {
  Result<Sockets> sockets = make_sockets();
  if (!sockets) return sockets.error();
  fcntl(sockets->ours, F_SETFL, O_NONBLOCK);
  const std::filesystem::path folder = "/assets";  // It learns none of the player's paths.
  Result<std::unique_ptr<ConfinedProcess>> process =
      ConfinedProcess::start({.program = program,
                              .folders = {folder, folder, std::string(kBaseGame)},
                              .build = Build::of(code.name, code.is_native ? code.bytes : Bytes()),
                              .library_path = folder / code.name,
                              .descriptors = {sockets->theirs.get()},
                              .is_hidden = {},
                              .terms = {.limits = kModuleLimits},
                              .argument = std::string(kClientModuleFlag),
                              .assets = [&assets](const std::string& name) {
                                Result<Bytes> file = has_extension(name, ".dm2")
                                                         ? Error{}
                                                         : assets.read(name);  // Demos are the player's.
                                return file ? std::optional(std::move(*file)) : std::nullopt;
                              }});
  if (!process) return process.error();
  return std::unique_ptr<ModuleProcess>(
      new ModuleProcess(loop, std::move(sockets->ours), std::move(*process)));
}

// The first message is the bootstrap's return.
ModuleProcess::ModuleProcess(EventLoop& loop, kj::AutoCloseFd socket,
                             std::unique_ptr<ConfinedProcess> process)
    : loop_(loop),
      process_(std::move(process)),
      channel_(std::move(socket),
               {.message_bytes = Outcome::kMostBytes, .messages = 1, .returns_only = true}),
      link_(kj::heap<RpcLink<rpc::ClientModule>>(channel_)) {}

ModuleProcess::~ModuleProcess() noexcept {
  channel_.set_corked(true);
  link_ = nullptr;
  loop_.run_promises();  // Whatever still refers to the channel.
}

void ModuleProcess::send(const std::function<void(rpc::Turn::Builder)>& write) {
  auto request = link_->remote.turnRequest();
  write(request.initTurn());
  channel_.allow(1);
  process_->begin_step({});
  channel_.set_corked(false);
  link_->call =
      request.send()
          .then([this](const capnp::Response<rpc::ClientModule::TurnResults>& response) {
            channel_.set_corked(true);  // The RPC layer's Finish goes with the next turn.
            if (response.getOutcome().totalSize().wordCount > Outcome::kMostBytes / sizeof(capnp::word))
              return note_break("sent an answer that is too large");
            news_.answer = flatten(response.getOutcome());
            news_.output += process_->complete_step();
          })
          .eagerlyEvaluate([this](const kj::Exception& failure) {
            note_break(fmt::format("failed its turn ({:.200})", failure.getDescription().cStr()));
          });
  loop_.run_promises();
}

void ModuleProcess::note_break(const std::string& how) {
  if (auto cause = cause_of_break(channel_, how)) news_.end = std::move(*cause);
}

ModuleProcess::News ModuleProcess::await(Duration patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (news_.answer.empty() && news_.end.empty() && patience > Duration::zero()) {
    serve(patience);
    patience = deadline - std::chrono::steady_clock::now();
  }
  return std::exchange(news_, {});
}

void ModuleProcess::serve(Duration patience) {
  const auto wanted = static_cast<short>(POLLIN | (channel_.output_waiting() ? POLLOUT : 0));
  pollfd sources[] = {{channel_.open() ? channel_.fd() : -1, wanted, 0}, {process_->poll_fd(), POLLIN, 0}};
  poll(sources, std::size(sources),
       static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(patience).count()));
  if (sources[1].revents != 0) {
    const ConfinedProcess::News news = process_->service();
    if (news_.output.size() < kMostOutput) news_.output += news.output;
    // The advice that follows is for a server's admin.
    for (const std::string& notice : news.notices) news_.output += notice.substr(0, notice.find("; ")) + "\n";
    if (news.end) news_.end = news.end->description;
  }
  if (sources[0].revents == 0) return;
  if (channel_.output_waiting()) channel_.flush();
  channel_.receive();
  loop_.run_promises();
}

}  // namespace bulkhead
