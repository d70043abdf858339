#pragma once

#include "host/client/module/briefing.h"
#include "host/client/module/module_process.h"
#include "host/client/module/outcome_reading.h"

namespace bulkhead {

// One run of a client module, as turns and checked outcomes. The first turn starts its process. In a playback
// there is none, and the outcomes are the journal's.
class ModuleLink {
 public:
  // All must outlive it.
  struct Means {
    EventLoop& loop;
    std::filesystem::path game_process;
    const AssetSource& assets;
    CvarTable& cvars;
    const Bindings& bindings;
    std::uint64_t seed;
  };

  // With neither an outcome nor a fault, the turn goes on.
  struct Reply {
    std::string output;
    std::optional<Outcome> outcome;
    std::string fault;  // The end of a sentence about the module, and its stack. It takes no further turn.
  };

  ModuleLink(const Means& means, const ModuleCode& code)
      : means_(means), code_(code), briefing_(means.cvars, means.bindings) {}

  // One turn at a time. The last calls CSQC_Shutdown.
  void send(const Situation& situation, std::span<const ModuleEvent> events);
  void send_last();
  Reply await(Duration patience);

  // 0 if it has none.
  int pid() const { return process_ ? process_->pid() : 0; }

 private:
  void write_start(const Situation& situation, rpc::Turn::Start::Builder out) const;

  const Means& means_;
  const ModuleCode& code_;
  Briefing briefing_;
  std::unique_ptr<ModuleProcess> process_;
  std::string failure_to_start_;
  AssetCounts assets_;
};

}  // namespace bulkhead
