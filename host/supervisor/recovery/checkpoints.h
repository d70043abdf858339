#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/recovery/ledger.h"
#include "host/supervisor/recovery/packed_request.h"
#include "host/supervisor/supervisor.h"

namespace bulkhead {

// Which standbys there are, when the next is due, and the steps that lead from each to the present.
class Checkpoints {
 public:
  static constexpr std::size_t kMost = 4;

  struct Checkpoint {
    StepId step;  // After which it was made.
    std::int64_t frame;
    Ledger::Page page;
    bool ready = false;  // Its standby has reported.
  };

  struct PastStep {
    StepId id;
    PackedRequest request;
    WorldHash hash;
    std::int64_t frame = 0;  // After it, as is the page.
    Ledger::Page page{};
    bool only_once = false;  // Once a checkpoint has followed it, it cannot be run again.
  };

  // A moment of the past, and the checkpoint from which a replay leads there.
  struct Moment {
    StepId checkpoint, step;
    std::int64_t frame;
    Ledger::Page page;
    std::deque<PastStep> way{};
  };

  const std::vector<Checkpoint>& list() const { return list_; }  // Oldest first.
  // Why the last one was not made, or was lost. Empty if it is there.
  const std::string& trouble() const { return trouble_; }

  // The spans between checkpoints are meant as times.
  void set_frame_divisor(int divisor) { frame_divisor_ = divisor; }
  bool due(std::int64_t frame, bool files_changed) const;
  // These return the standbys that are no longer wanted.
  std::vector<StepId> add(Checkpoint checkpoint);
  std::vector<StepId> note_step(PastStep step, Duration cost);
  std::vector<StepId> drop_all();
  // The steps since that one are forgotten, and so are later checkpoints.
  std::vector<StepId> go_back_to(StepId step);
  // Likewise, but past_steps() then lead to the moment.
  std::vector<StepId> go_back_to(Moment moment);

  // The latest that can be reached and is not after that frame, or else the earliest.
  std::optional<Moment> moment_at(std::int64_t frame) const;

  // Whether one has yet to report.
  bool one_is_coming() const;
  void take_news(const GameEvent::Standby& news);
  // Its standby has taken over, and will report a new one.
  void expect_again(StepId step);

  // The checkpoint from which past_steps() lead to the present, if it is ready.
  std::optional<StepId> replayable() const;
  const std::deque<PastStep>& past_steps() const { return past_; }

 private:
  std::vector<StepId> drop_after(StepId step);
  void trim_older();

  std::vector<Checkpoint> list_;
  std::deque<PastStep> older_, past_;  // Up to the newest checkpoint that has reported, and since.
  StepId base_{}, forgotten_through_{};
  std::string trouble_;
  // Since the last attempt to make one, and since the last that succeeded.
  Duration cost_{}, total_cost_{};
  std::size_t total_bytes_ = 0;
  int frame_divisor_ = 1;
  std::optional<std::int64_t> attempted_in_frame_;
};

}  // namespace bulkhead
