// A rewind is a recovery that nobody's fault began. It ends the process, wakes an older standby, replays part
// of the way, and tells that what has not rolled back, which may be a reload. Only then is the present given
// up.
#include <utility>

#include "host/supervisor/recovery/game_session.h"

namespace bulkhead {

Status GameSession::rewind_before_next_frame(std::int64_t frames, CommandBuffer::Hold asker) {
  if (rewind_) return bulkhead::fail("another is under way");
  if (!checkpoints_.moment_at(frame_)) {
    const std::string& trouble = checkpoints_.trouble();
    return bulkhead::fail("there is no checkpoint to go back to{}",
                          trouble.empty() ? " yet" : ", since " + trouble);
  }
  rewind_ = {frames, std::move(asker)};
  return kOk;
}

// One frame further back than was asked, since the step runs one.
bool GameSession::begin_rewind(const Request& live, Time now) {
  if (live.frames() == 0) return false;
  Recovery::Rewind rewind = *std::exchange(rewind_, std::nullopt);
  std::optional<Checkpoints::Moment> moment = checkpoints_.moment_at(frame_ - rewind.frames - 1);
  if (!moment) return false;
  begin_episode({"could not be rewound", Fault::Kind::kOutside}, live, now);
  episode_->destination = std::move(moment);
  episode_->recovery.rewind = std::move(rewind);
  supervisor_->dismiss();
  return true;
}

// The first end is the one that was asked for. Returns whether a standby is awake.
bool GameSession::go_on_rewinding(const Fault& fault) {
  Episode& episode = *episode_;
  const Checkpoints::Moment& moment = *episode.destination;
  if (!episode.catch_up && supervisor_->wake(moment.checkpoint, false)) {
    checkpoints_.expect_again(moment.checkpoint);
    episode.catch_up = ledger_.catch_up(moment.step, moment.page);
    return true;
  }
  episode.recovery.rewind->failure = episode.catch_up ? fault : Fault{"has lost its checkpoint"};
  episode.recovery.diverged = false;
  episode.destination.reset();
  episode.catch_up.reset();
  return wake_for_replay();
}

void GameSession::arrive_in_the_past() {
  Checkpoints::Moment moment = *std::exchange(episode_->destination, std::nullopt);
  journal_.add_rollback(moment.step);
  episode_->recovery.frames_undone = std::exchange(frame_, moment.frame) - moment.frame - 1;
  drop_standbys(checkpoints_.go_back_to(std::move(moment)));
}

const std::deque<Checkpoints::PastStep>& GameSession::steps_to_replay() const {
  return episode_->destination ? episode_->destination->way : checkpoints_.past_steps();
}

}  // namespace bulkhead
