#pragma once

#include "host/journal/taped_process.h"

namespace bulkhead {

// A game process in a playback. The mod runs again, but only when the journal says what became of a step, and
// with the times that it read then. So nothing depends on how fast it is now.
class PlayedProcess final : public TapedProcess {
 public:
  // Waits for one event of the loop, until that time at most, and passes it to hear(). False if the playback
  // is to stop.
  using Wait = std::function<bool(Time deadline)>;

  PlayedProcess(Tape& tape, Register& all, ProcessId id, std::unique_ptr<GameProcess> live, Wait wait)
      : TapedProcess(tape, all, id, std::move(live)), wait_(std::move(wait)) {}

  void send(const Request& request, const StepRole& role) override;
  void accept_answer() override;
  void kill() override { was_condemned_ = true; }
  void ask_for_last_words() override { was_condemned_ = true; }
  bool wake(StepId step, bool will_replay) override;

  // Of the live process.
  void hear(GameEvent event);

  // These make it do as it did. An error is the end of a sentence about the mod.
  Result<GameEvent::Answered> answer_as(const taped::Answer& recorded);
  Status end_as(const taped::End& recorded);

 private:
  struct Pending {
    Request request;
    StepRole role;
  };

  bool await(const std::function<bool()>& condition, Duration patience);
  void await_standby();
  Status run(std::vector<ClockReading> clock);

  Wait wait_;
  std::optional<Pending> pending_;
  std::optional<GameEvent::Answered> answer_;
  std::optional<ProcessEnd> end_;
  bool was_condemned_ = false, leaves_standby_ = false;
  int standbys_coming_ = 0;
};

}  // namespace bulkhead
