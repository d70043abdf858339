#include "host/supervisor/recovery/checkpoints.h"

#include <algorithm>

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

// A checkpoint costs more than a frame does, so one is made only when a replay would begin to show, or so
// that going back without one does not lose much.
constexpr Duration kLongestReplay = 25ms;
constexpr std::int64_t kMostFramesBetween = 50;
constexpr Duration kRoundTrip = 150us;

// How old the second oldest gets before it becomes the oldest.
constexpr std::int64_t kFramesToAge = 200;

// Where none can be made any more, the last ones are given up at this point.
constexpr Duration kHopelessReplay = 2s;
constexpr std::size_t kMostInputsKept = 100'000;

}  // namespace

bool Checkpoints::due(std::int64_t frame, bool files_changed) const {
  if (!attempted_in_frame_ || cost_ >= kLongestReplay || frame - *attempted_in_frame_ >= kMostFramesBetween)
    return true;
  return files_changed && trouble_.empty() && cost_ > Duration::zero();
}

// The newest must stay until its successor is there, so the ages come to: new, recent, up to 20 s and up to
// 40 s.
std::vector<StepId> Checkpoints::add(Checkpoint checkpoint) {
  std::vector<StepId> dropped;
  if (list_.size() >= kMost) {
    auto victim = list_.begin() + (checkpoint.frame - list_[1].frame >= kFramesToAge ? 0 : 2);
    if (victim->step == base_) victim = list_.begin() + 1;
    dropped.push_back(victim->step);
    list_.erase(victim);
  }
  cost_ = {};
  attempted_in_frame_ = checkpoint.frame;
  list_.push_back(std::move(checkpoint));
  return dropped;
}

std::vector<StepId> Checkpoints::note_step(StepId id, const Step& step) {
  if (list_.empty() || id != list_.back().step) cost_ += step.cost + kRoundTrip;
  if (list_.empty() || id <= base_) return {};
  past_.push_back({id, step.request.without_askers(), step.hash});
  total_cost_ += step.cost + kRoundTrip;
  total_inputs_ += step.request.inputs.size() + step.request.cvars.size() + step.request.clock.size();
  // One slow step is no reason, since a checkpoint follows it.
  const bool hopeless =
      !trouble_.empty() && (total_cost_ > kHopelessReplay || total_inputs_ > kMostInputsKept);
  return hopeless ? drop_after({}) : std::vector<StepId>();
}

std::vector<StepId> Checkpoints::drop_after(StepId step) {
  std::vector<StepId> dropped;
  for (; !list_.empty() && list_.back().step > step; list_.pop_back()) dropped.push_back(list_.back().step);
  past_.clear();
  base_ = step;
  total_cost_ = {};
  total_inputs_ = 0;
  return dropped;
}

std::vector<StepId> Checkpoints::drop_all() { return go_back_to({}); }

std::vector<StepId> Checkpoints::go_back_to(StepId step) {
  attempted_in_frame_.reset();
  return drop_after(step);
}

void Checkpoints::take_news(const GameEvent::Standby& news) {
  const auto found = std::ranges::find(list_, news.step, &Checkpoint::step);
  if (found == list_.end()) return;
  if (news.step >= base_) trouble_ = news.why_lost;
  if (!news.why_lost.empty()) {
    if (news.step == base_) attempted_in_frame_.reset();
    list_.erase(found);
    if (list_.empty()) drop_after({});
    return;
  }
  found->ready = true;
  if (news.step <= base_) return;
  base_ = news.step;
  std::erase_if(past_, [&](const PastStep& past) { return past.id <= base_; });
  total_cost_ = {};
  total_inputs_ = 0;
}

void Checkpoints::expect_again(StepId step) {
  std::ranges::find(list_, step, &Checkpoint::step)->ready = false;
}

std::optional<StepId> Checkpoints::replayable() const {
  const auto found = std::ranges::find(list_, base_, &Checkpoint::step);
  return found != list_.end() && found->ready ? std::optional(base_) : std::nullopt;
}

}  // namespace bulkhead
