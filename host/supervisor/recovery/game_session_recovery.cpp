// A session from a fault until the step in which it happened has completed:
//
//   wake the newest standby -> replay the steps since -> make a checkpoint ---+
//                                                                             +-> try the step with a remedy
//   wake an older standby   -> tell it what has not rolled back --------------+
//
// The checkpoint spares any further attempt the replay.
#include <algorithm>
#include <limits>
#include <utility>

#include "host/supervisor/recovery/game_session.h"

namespace bulkhead {
namespace {

using Verdict = Remedies::Verdict;

// Restart intensity: how often each may happen within its period before the next rung is taken instead.
constexpr int kMostRemovals = 50, kMostRollbacks = 3, kMostIdleFaults = 5;
// In one episode. After that the kills are taken for the mod's own doing, as they are when memory runs out.
constexpr int kMostKills = 5;

constexpr Duration kShortestDeadline = std::chrono::milliseconds(20);

}  // namespace

void GameSession::begin_episode(Fault fault, const Request& live, Time now) {
  const Remedies::World world{max_clients_, ledger_.players(), removals_.count(now) < kMostRemovals};
  episode_.emplace(Episode{std::move(fault), live.cvars, Remedies(live.inputs, world)});
}

GameSession::News GameSession::fail(Fault fault, Time now) {
  News news;
  bool woke = false, may_go_back = true;
  if (episode_ && episode_->destination) {
    woke = go_on_rewinding(fault);
  } else {
    const bool is_first = !episode_;
    if (is_first) begin_episode(fault, phase_ == Phase::kLive ? fault.step : Request{}, now);
    const auto [verdict, cause_is_new] = judge(fault, is_first, now);
    if (is_first || cause_is_new) {
      Result<BundleSource> bundle = journal_.cut(fault, timeout_);
      news.incident.emplace(Incident{std::move(fault), frame_, recent_prints_, std::move(bundle)});
    }
    may_go_back = verdict != Verdict::kHopeless;
    woke = (verdict == Verdict::kTryAgain || (may_go_back && give_way())) && wake_for_replay();
  }
  phase_ = Phase::kIdle;

  if (woke || (may_go_back && wake_older(now))) {
    go_on_recovering(now);
  } else {
    news.failure = std::move(episode_->first);
    episode_.reset();
  }
  return news;
}

GameSession::Judgement GameSession::judge(const Fault& fault, bool is_first, Time now) {
  if (fault.kind == Fault::Kind::kOutside && episode_->kills++ < kMostKills) return {Verdict::kTryAgain};
  // A replay would start the thread again that is to blame.
  if (fault.kind == Fault::Kind::kOveruse) return {Verdict::kExhausted};
  if (phase_ == Phase::kLive) return {episode_->remedies.answer(fault), episode_->remedies.cause_was_new()};
  // A step that has completed once cannot be mended.
  if (!is_first) return {Verdict::kExhausted};
  return {idle_faults_.add(now) > kMostIdleFaults ? Verdict::kHopeless : Verdict::kTryAgain};
}

// From now on the fallback is the build. Returns whether that is worth trying in the world as it is.
bool GameSession::give_way() {
  if (!fallback_) return false;
  const Ledger::Page present = ledger_.page();
  ledger_.set_build(std::exchange(fallback_, nullptr));
  episode_->recovery.gave_way = true;
  if (phase_ != Phase::kLive) return false;
  episode_->catch_up = ledger_.catch_up(last_id_, present);
  episode_->remedies.start_from_older_world();
  return true;
}

bool GameSession::wake_for_replay() {
  const std::optional<StepId> standby = checkpoints_.replayable();
  const bool is_in_the_past =
      episode_->catch_up && (episode_->went_back_to || episode_->recovery.breaks_continuity());
  if (!standby || !supervisor_->wake(*standby, !is_in_the_past)) return false;
  checkpoints_.expect_again(*standby);
  episode_->next_past_step = 0;
  episode_->wants_checkpoint = !checkpoints_.past_steps().empty();
  return true;
}

bool GameSession::wake_older(Time now) {
  Episode& episode = *episode_;
  std::vector<Checkpoints::Checkpoint> usable;
  for (const Checkpoints::Checkpoint& each : checkpoints_.list()) {
    if (each.ready && each.step < episode.went_back_to.value_or(last_play_)) usable.push_back(each);
  }
  // The last rollback has not helped for long, so the damage may be older than the newest checkpoint.
  if (!episode.went_back_to)
    usable.resize(usable.size() -
                  std::min<std::size_t>(rollbacks_.count(now), usable.size() - !usable.empty()));

  for (; !usable.empty(); usable.pop_back()) {
    const Checkpoints::Checkpoint& checkpoint = usable.back();
    const std::vector<EntityId>& suspects = episode.first.suspects;
    episode.recovery.suspect = ledger_.likely_cause(
        checkpoint.step, suspects.empty() ? std::nullopt : std::optional(suspects.front()));
    if (episode.first.signature() == came_unprovoked_) episode.recovery.suspect.reset();
    // What a player brings about ends with that player's kick, and must not cost the others their level.
    if (!episode.recovery.suspect && unexplained_rollbacks_.count(now) >= kMostRollbacks) return false;
    if (!supervisor_->wake(checkpoint.step, false)) continue;

    drop_standbys(checkpoints_.go_back_to(checkpoint.step));
    checkpoints_.expect_again(checkpoint.step);
    journal_.add_rollback(checkpoint.step);
    episode.recovery.frames_undone += std::exchange(frame_, checkpoint.frame) - checkpoint.frame;
    episode.recovery.diverged = episode.wants_checkpoint = false;
    episode.went_back_to = checkpoint.step;
    episode.next_past_step = 0;
    episode.catch_up = ledger_.catch_up(checkpoint.step, checkpoint.page);
    episode.remedies.start_from_older_world();
    return true;
  }
  return false;
}

void GameSession::go_on_recovering(Time now) {
  Episode& episode = *episode_;
  const auto& past = steps_to_replay();
  if (episode.next_past_step < past.size()) {
    phase_ = Phase::kReplay;
    const Checkpoints::PastStep& step = past[episode.next_past_step];
    return supervisor_->send(step.request.unpack(), now, timeout_, {step.id, true, false});
  }
  episode.next_past_step = std::numeric_limits<std::size_t>::max();
  if (episode.catch_up) return send_step(Phase::kCatchUp, *episode.catch_up, now, timeout_);
  if (std::exchange(episode.wants_checkpoint, false))
    return static_cast<void>(make_checkpoint(now, timeout_));

  Request request{episode.cvars, episode.remedies.inputs()};
  if (episode.went_back_to || episode.recovery.breaks_continuity() || episode.recovery.gave_way)
    request.inputs.push_back({ledger_.restate()});
  const Duration timeout = episode.remedies.only_confirms_hang()
                               ? std::min(timeout_, std::max(kShortestDeadline, 4 * frame_cost_))
                               : timeout_;
  send_step(Phase::kLive, std::move(request), now, timeout);
}

Recovery GameSession::end_episode(Time now) {
  Episode episode = *std::exchange(episode_, std::nullopt);
  Recovery& recovery = episode.recovery;

  recovery.culprits = episode.remedies.culprits();
  recovery.removed = episode.remedies.removed();
  recovery.rung = episode.went_back_to ? 3 : recovery.removed.empty() ? 1 : 2;
  if (recovery.rung == 2) removals_.add(now);
  if (recovery.rung == 3) {
    rollbacks_.add(now);
    ledger_.forget_commands();
  }
  if (recovery.rung == 3 && !recovery.suspect) {
    unexplained_rollbacks_.add(now);
    came_unprovoked_ = episode.first.signature();
  }
  for (const Input& culprit : recovery.culprits) {
    if (culprit.is<input::ClientBegin>()) drop_inputs_of(*culprit.client, queued_);
  }
  return std::move(recovery);
}

}  // namespace bulkhead
