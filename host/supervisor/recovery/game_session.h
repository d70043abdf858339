#pragma once

#include <memory>
#include <optional>

#include "host/core/intensity.h"
#include "host/supervisor/journal/journal.h"
#include "host/supervisor/recovery/checkpoints.h"
#include "host/supervisor/recovery/remedies.h"

namespace bulkhead {

// A fault with a cause of its own, as opposed to the same one in a further attempt.
struct Incident {
  Fault fault;
  std::int64_t frame;           // Since the mod was loaded.
  std::string recent_prints;    // Before those of the fault.
  Result<BundleSource> bundle;  // Or why there is none.
};

// How the match got past one or more incidents.
struct Recovery {
  int rung = 1;
  std::vector<Input> culprits{};  // They were left out.
  std::vector<EntityId> removed{};
  std::size_t steps_replayed = 0;
  std::int64_t frames_undone = 0;
  std::optional<ClientSlot> suspect{};  // Whose command may have done the damage that was rolled back.
  bool diverged = false;                // The replay did not come to the same world.
  bool gave_way = false;                // To the fallback build.

  // For one that began as a rewind.
  struct Rewind {
    std::int64_t frames;
    CommandBuffer::Hold asker;
    std::optional<Fault> failure{};  // Then the match goes on from the present.
  };
  std::optional<Rewind> rewind{};

  // Whether clients may hold frames and configstrings that no longer follow from the world.
  bool breaks_continuity() const { return rung == 3 || diverged || (rewind && !rewind->failure); }
};

// A mod from its loading to its end, through however many processes: queues its inputs, journals them, makes
// checkpoints, and climbs the first three rungs of docs/recovery.md after a fault.
class GameSession {
 public:
  struct News {
    std::optional<Incident> incident;
    std::optional<Recovery> recovery;  // Comes with a step.
    std::optional<Step> step;
    std::optional<Fault> failure;  // The first fault, if no rung here helped. The session is then over.
  };

  GameSession(std::unique_ptr<Supervisor> supervisor, Journal journal)
      : supervisor_(std::move(supervisor)), journal_(std::move(journal)) {}

  ProcessId id() const { return supervisor_->id(); }
  Confinement confinement() const { return supervisor_->process().confinement(); }
  const Checkpoints& checkpoints() const { return checkpoints_; }
  Journal& journal() { return journal_; }
  std::int64_t frame() const { return frame_; }

  void queue(Input input) { queued_.push_back(std::move(input)); }
  bool has_queued() const { return !queued_.empty(); }
  bool busy() const { return supervisor_->busy(); }

  // Sends all that is queued, while it is not busy.
  void send(std::vector<Cvar> cvars, Time now, Duration timeout);
  // Makes a checkpoint if one is due, which keeps it busy for a moment. Only while a level is being played,
  // and once the snapshot of the last step has been read.
  void keep_checkpoints(Time now, Duration timeout);
  // The same, due or not, and while it is not busy. Returns the checkpoint's step.
  StepId make_checkpoint(Time now, Duration timeout);
  void drop_checkpoints() { drop_standbys(checkpoints_.drop_all()); }

  // The build that takes over, before any rollback, if a frame fails whatever is left out. Null for none.
  void set_fallback(std::shared_ptr<Build> build) { fallback_ = std::move(build); }

  // The next frame then shows the world of that many frames ago, or as near as can be reached. It comes with
  // a Recovery, until which `asker` waits.
  Status rewind_before_next_frame(std::int64_t frames, CommandBuffer::Hold asker);
  bool will_rewind() const { return rewind_.has_value(); }

  Time deadline() const { return supervisor_->deadline(); }
  void check_deadline(Time now) { supervisor_->check_deadline(now); }
  int debugger() const { return supervisor_->debugger(); }
  void hurry(Duration timeout) { supervisor_->hurry(timeout); }

  News handle(const GameEvent& event, Time now);

  // Only between steps.
  void read_snapshot(Snapshot& snapshot, Features features, int max_clients) const {
    supervisor_->read_snapshot(snapshot, features, max_clients);
  }

 private:
  enum class Phase { kIdle, kLive, kCheckpoint, kReplay, kCatchUp };

  // From a fault until the step in which it happened has completed.
  struct Episode {
    Fault first;
    std::vector<Cvar> cvars;  // Of that step.
    Remedies remedies;
    Recovery recovery{};
    int kills = 0;
    std::size_t next_past_step = 0;
    bool wants_checkpoint = false;
    std::optional<Request> catch_up{};
    std::optional<StepId> went_back_to{};
    std::optional<Checkpoints::Moment> destination{};  // Of a rewind, until that has been reached.
  };

  struct Judgement {
    Remedies::Verdict verdict;
    bool cause_is_new = false;
  };

  void send_step(Phase phase, Request request, Time now, Duration timeout);

  void drop_standbys(const std::vector<StepId>& steps);
  void commit(const Step& step);
  void remember_prints(std::string_view text);

  News complete(Step step, Time now);
  News fail(Fault fault, Time now);
  void begin_episode(Fault fault, const Request& live, Time now);
  Judgement judge(const Fault& fault, bool is_first, Time now);
  bool give_way();
  bool begin_rewind(const Request& live, Time now);
  bool go_on_rewinding(const Fault& fault);
  void arrive_in_the_past();
  const std::deque<Checkpoints::PastStep>& steps_to_replay() const;
  bool wake_for_replay();
  bool wake_older(Time now);
  void go_on_recovering(Time now);
  Recovery end_episode(Time now);

  std::unique_ptr<Supervisor> supervisor_;
  Journal journal_;
  Checkpoints checkpoints_;
  Ledger ledger_;
  std::vector<Input> queued_;
  std::string recent_prints_;
  int max_clients_ = 0;

  Phase phase_ = Phase::kIdle;
  StepId last_id_{}, last_play_{};  // The second leaves out steps that only make a checkpoint.
  std::int64_t frame_ = 0;
  Duration timeout_{}, frame_cost_{};

  std::optional<Episode> episode_;
  std::optional<Recovery::Rewind> rewind_;
  std::shared_ptr<Build> fallback_;
  std::optional<std::uint64_t> came_unprovoked_;  // The signature of a fault that needs no player.
  Intensity removals_{std::chrono::seconds(10)};
  Intensity rollbacks_{std::chrono::minutes(5)}, unexplained_rollbacks_{std::chrono::minutes(5)};
  Intensity idle_faults_{std::chrono::seconds(1)};
};

}  // namespace bulkhead
