// A session while nothing goes wrong. game_session_recovery.cpp and game_session_rewind.cpp have the rest.
#include "host/supervisor/recovery/game_session.h"

#include <algorithm>
#include <utility>

namespace bulkhead {
namespace {

constexpr std::size_t kPrintsRemembered = 2048;

}  // namespace

void GameSession::send(std::vector<Cvar> cvars, Time now, Duration timeout) {
  Request request{std::move(cvars), std::exchange(queued_, {})};
  queued_.reserve(request.inputs.size());
  for (const Input& input : request.inputs) {
    if (const auto* init = std::get_if<input::Init>(&input.call)) max_clients_ = init->max_clients;
    if (const auto* level = std::get_if<input::SpawnEntities>(&input.call)) {
      drop_standbys(checkpoints_.drop_all());
      checkpoints_.set_frame_divisor(level->frame_divisor);
    }
  }
  timeout_ = timeout;
  if (rewind_ && begin_rewind(request, now)) return;
  send_step(Phase::kLive, std::move(request), now, timeout);
}

void GameSession::send_step(Phase phase, Request request, Time now, Duration timeout) {
  phase_ = phase;
  last_id_ = static_cast<StepId>(static_cast<std::uint64_t>(last_id_) + 1);
  const bool leaves_standby = phase == Phase::kCheckpoint;
  if (leaves_standby) drop_standbys(checkpoints_.add({last_id_, frame_, ledger_.page()}));
  const bool muted = episode_ && phase != Phase::kLive;
  supervisor_->send(std::move(request), now, timeout, {last_id_, muted, leaves_standby});
}

void GameSession::keep_checkpoints(Time now, Duration timeout) {
  if (busy() || !checkpoints_.due(frame_, supervisor_->process().has_changed_files())) return;
  make_checkpoint(now, timeout);
}

StepId GameSession::make_checkpoint(Time now, Duration timeout) {
  timeout_ = timeout;
  send_step(Phase::kCheckpoint, {{}, {{input::FlushFiles{}}}}, now, timeout_);
  return last_id_;
}

void GameSession::drop_standbys(const std::vector<StepId>& steps) {
  for (const StepId step : steps) supervisor_->process().drop_standby(step);
}

GameSession::News GameSession::handle(const GameEvent& event, Time now) {
  if (const auto* said = std::get_if<GameEvent::Said>(&event.what)) remember_prints(said->text);
  if (const auto* file = std::get_if<FileRead>(&event.what)) journal_.add_file(*file);
  if (const auto* standby = std::get_if<GameEvent::Standby>(&event.what)) {
    checkpoints_.take_news(*standby);
    const auto& list = checkpoints_.list();
    // It was given up while it was on its way.
    if (std::ranges::count(list, standby->step, &Checkpoints::Checkpoint::step) == 0)
      drop_standbys({standby->step});
  }

  Supervisor::Outcome outcome = supervisor_->handle(event);
  if (auto* step = std::get_if<Step>(&outcome)) return complete(std::move(*step), now);
  if (auto* fault = std::get_if<Fault>(&outcome)) return fail(std::move(*fault), now);
  return {};
}

GameSession::News GameSession::complete(Step step, Time now) {
  const Phase phase = std::exchange(phase_, Phase::kIdle);
  if (phase == Phase::kCatchUp && episode_->destination) arrive_in_the_past();
  if (phase == Phase::kLive) ledger_.note(last_id_, step);
  if (phase != Phase::kReplay) commit(step);
  if (phase != Phase::kLive) {
    ledger_.note_muted(step);
    if (phase == Phase::kCatchUp) episode_->catch_up.reset();
    if (phase == Phase::kReplay) {
      if (step.hash != steps_to_replay()[episode_->next_past_step++].hash) episode_->recovery.diverged = true;
      episode_->recovery.steps_replayed++;
    }
    if (episode_) go_on_recovering(now);
    return {};
  }

  for (const Effect& effect : step.effects) {
    if (const std::string* text = effect.console_text()) remember_prints(*text);
  }
  if (!step.request.inputs.empty()) {
    last_play_ = last_id_;
    idle_faults_.clear();
  }
  News news;
  if (episode_) news.recovery = end_episode(now);
  news.step = std::move(step);
  return news;
}

void GameSession::commit(const Step& step) {
  const auto frames = step.request.frames();
  frame_ += frames;
  if (frames > 0) frame_cost_ = step.cost;
  journal_.add_step(last_id_, step.request, step.hash);
  const bool changed_files = supervisor_->process().has_changed_files();
  drop_standbys(checkpoints_.note_step(
      {last_id_, PackedRequest(step.request), step.hash, frame_, ledger_.page(), changed_files}, step.cost));
}

void GameSession::remember_prints(std::string_view text) {
  recent_prints_ += text.substr(text.size() - std::min(text.size(), kPrintsRemembered));
  if (recent_prints_.size() > 2 * kPrintsRemembered)
    recent_prints_.erase(0, recent_prints_.size() - kPrintsRemembered);
}

}  // namespace bulkhead
