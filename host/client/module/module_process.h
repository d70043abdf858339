#pragma once

#include "host/client/module/module_code.h"
#include "host/core/events/event_loop.h"
#include "host/supervisor/confine/confined_process.h"
#include "host/supervisor/rpc_link.h"
#include "ipc/rpc/client.capnp.h"

namespace bulkhead {

// A bulkhead-gameproc that runs a client module, and the connection to it. A picture cannot be drawn without
// its answer, so unlike a GameProcess it is waited for, and is served only then.
class ModuleProcess {
 public:
  struct News {
    std::string output;                 // What it wrote, and what it was denied.
    std::vector<std::uint64_t> answer;  // An rpc::Outcome, unchecked. Empty if none has come.
    std::string end;                    // "was killed by SIGSEGV". Empty while it runs.

    template <typename Io>
    friend void on_tape(Io& io, News& news) {
      io(news.output, news.answer, news.end);
    }
  };

  // `assets` must outlive it.
  static Result<std::unique_ptr<ModuleProcess>> start(EventLoop& loop, const std::filesystem::path& program,
                                                      const ModuleCode& code, const AssetSource& assets);
  // Kills it.
  ~ModuleProcess() noexcept;

  int pid() const { return process_->pid(); }
  std::string library_name() const { return process_->library_name(); }

  // One turn at a time.
  void send(const std::function<void(rpc::Turn::Builder)>& write);
  // Returns as soon as there is an answer or an end.
  News await(Duration patience);

 private:
  ModuleProcess(EventLoop& loop, kj::AutoCloseFd socket, std::unique_ptr<ConfinedProcess> process);

  void serve(Duration patience);
  void note_break(const std::string& how);

  EventLoop& loop_;
  std::unique_ptr<ConfinedProcess> process_;
  Channel channel_;
  kj::Own<RpcLink<rpc::ClientModule>> link_;
  News news_;
};

}  // namespace bulkhead
