#pragma once

#include <map>

#include "host/journal/records.h"

namespace bulkhead {

// A game process whose every answer to a question passes the tape.
class TapedProcess : public GameProcess {
 public:
  using Register = std::map<ProcessId, TapedProcess*>;

  // It is in `all` for as long as it lives.
  TapedProcess(Tape& tape, Register& all, ProcessId id, std::unique_ptr<GameProcess> live);
  ~TapedProcess() noexcept override { all_.erase(id_); }

  void send(const Request& request, const StepRole& role) override { live_->send(request, role); }
  void accept_answer() override { live_->accept_answer(); }
  void kill() override { live_->kill(); }
  void ask_for_last_words() override { live_->ask_for_last_words(); }
  void drop_standby(StepId step) override { live_->drop_standby(step); }
  std::shared_ptr<CoreFile> take_core() override { return live_->take_core(); }
  const SharedRegion& region() const override { return live_->region(); }

  Duration settle_step(const WorldHash& hash, Duration cost) override;
  bool is_running_input(std::size_t index) const override;
  bool has_changed_files() const override;
  bool wake(StepId step, bool will_replay) override;
  Holdup holdup() const override;
  Confinement confinement() const override;

 protected:
  Tape& tape_;
  Register& all_;
  ProcessId id_;
  std::unique_ptr<GameProcess> live_;
};

}  // namespace bulkhead
