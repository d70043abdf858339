#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/recovery/ledger.h"
#include "host/supervisor/supervisor.h"

namespace bulkhead {

// Which standbys there are, when the next is due, and the steps that lead from the newest to the present.
class Checkpoints {
 public:
  static constexpr std::size_t kMost = 4;

  struct Checkpoint {
    StepId step;  // After which it was made.
    std::int64_t frame;
    Ledger::Roll roll;
    bool ready = false;  // Its standby has reported.
  };

  struct PastStep {
    StepId id;
    Request request;
    WorldHash hash;
  };

  const std::vector<Checkpoint>& list() const { return list_; }  // Oldest first.
  // Why the last one was not made, or was lost. Empty if it is there.
  const std::string& trouble() const { return trouble_; }

  bool due(std::int64_t frame, bool files_changed) const;
  // These return the standbys that are no longer wanted.
  std::vector<StepId> add(Checkpoint checkpoint);
  std::vector<StepId> note_step(StepId id, const Step& step);
  std::vector<StepId> drop_all();
  // The steps since that one are forgotten, and so are later checkpoints.
  std::vector<StepId> go_back_to(StepId step);

  void take_news(const GameEvent::Standby& news);
  // Its standby has taken over, and will report a new one.
  void expect_again(StepId step);

  // The checkpoint from which past_steps() lead to the present, if it is ready.
  std::optional<StepId> replayable() const;
  const std::deque<PastStep>& past_steps() const { return past_; }

 private:
  std::vector<StepId> drop_after(StepId step);

  std::vector<Checkpoint> list_;
  std::deque<PastStep> past_;
  StepId base_{};
  std::string trouble_;
  // Since the last attempt to make one, and since the last that succeeded.
  Duration cost_{}, total_cost_{};
  std::size_t total_inputs_ = 0;
  std::optional<std::int64_t> attempted_in_frame_;
};

}  // namespace bulkhead
