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
constexpr std::size_t kMostBytesKept = 16 << 20;

// Each holds a whole build.
constexpr int kMostReloadsKept = 3;

}  // namespace

bool Checkpoints::due(std::int64_t frame, bool files_changed) const {
  if (!attempted_in_frame_ || cost_ >= kLongestReplay ||
      frame - *attempted_in_frame_ >= kMostFramesBetween * frame_divisor_)
    return true;
  return files_changed && trouble_.empty() && cost_ > Duration::zero();
}

// The newest must stay until its successor is there, so the ages come to: new, recent, up to 20 s and up to
// 40 s.
std::vector<StepId> Checkpoints::add(Checkpoint checkpoint) {
  std::vector<StepId> dropped;
  if (list_.size() >= kMost) {
    auto victim =
        list_.begin() + (checkpoint.frame - list_[1].frame >= kFramesToAge * frame_divisor_ ? 0 : 2);
    if (victim->step == base_) victim = list_.begin() + 1;
    dropped.push_back(victim->step);
    list_.erase(victim);
  }
  cost_ = {};
  attempted_in_frame_ = checkpoint.frame;
  list_.push_back(std::move(checkpoint));
  return dropped;
}

std::vector<StepId> Checkpoints::note_step(PastStep step, Duration cost) {
  if (list_.empty() || step.id != list_.back().step) cost_ += cost + kRoundTrip;
  if (step.request.reloads()) attempted_in_frame_.reset();
  if (list_.empty() || step.id <= base_) return {};
  total_cost_ += cost + kRoundTrip;
  total_bytes_ += step.request.size();
  past_.push_back(std::move(step));
  // One slow step is no reason, since a checkpoint follows it.
  const bool hopeless = !trouble_.empty() && (total_cost_ > kHopelessReplay || total_bytes_ > kMostBytesKept);
  return hopeless ? drop_after({}) : std::vector<StepId>();
}

std::vector<StepId> Checkpoints::drop_after(StepId step) {
  std::vector<StepId> dropped;
  for (; !list_.empty() && list_.back().step > step; list_.pop_back()) dropped.push_back(list_.back().step);
  past_.clear();
  while (!older_.empty() && older_.back().id > step) older_.pop_back();
  base_ = step;
  total_cost_ = {};
  total_bytes_ = 0;
  return dropped;
}

std::vector<StepId> Checkpoints::drop_all() { return go_back_to({}); }

std::vector<StepId> Checkpoints::go_back_to(StepId step) {
  attempted_in_frame_.reset();
  return drop_after(step);
}

std::vector<StepId> Checkpoints::go_back_to(Moment moment) {
  std::vector<StepId> dropped = go_back_to(moment.checkpoint);
  past_ = std::move(moment.way);
  return dropped;
}

bool Checkpoints::one_is_coming() const { return std::ranges::count(list_, false, &Checkpoint::ready) > 0; }

std::optional<Checkpoints::Moment> Checkpoints::moment_at(std::int64_t frame) const {
  std::optional<Moment> moment;
  for (const Checkpoint& each : list_) {
    if (each.ready && (!moment || each.frame <= frame))
      moment = {each.step, each.step, each.frame, each.page};
  }
  if (!moment || moment->checkpoint < forgotten_through_) return moment;
  for (const std::deque<PastStep>* steps : {&older_, &past_}) {
    for (const PastStep& step : *steps) {
      if (step.id <= moment->checkpoint) continue;
      if (step.frame > frame || step.only_once) return moment;
      moment->step = step.id;
      moment->frame = step.frame;
      moment->page = step.page;
      moment->way.push_back(step);
    }
  }
  return moment;
}

void Checkpoints::trim_older() {
  std::size_t bytes = 0;
  int reloads = 0;
  auto kept = older_.rbegin();
  for (; kept != older_.rend() && kept->id > list_.front().step; ++kept) {
    if (kept->request.reloads() && ++reloads > kMostReloadsKept)
      *kept = {kept->id, {}, {}, kept->frame, {}, true};
    bytes += sizeof(PastStep) + kept->request.size();
    if (bytes <= kMostBytesKept) continue;
    forgotten_through_ = kept->id;
    break;
  }
  older_.erase(older_.begin(), kept.base());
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
  for (; !past_.empty() && past_.front().id <= base_; past_.pop_front())
    older_.push_back(std::move(past_.front()));
  trim_older();
  total_cost_ = {};
  total_bytes_ = 0;
}

void Checkpoints::expect_again(StepId step) {
  std::ranges::find(list_, step, &Checkpoint::step)->ready = false;
}

std::optional<StepId> Checkpoints::replayable() const {
  const auto found = std::ranges::find(list_, base_, &Checkpoint::step);
  return found != list_.end() && found->ready ? std::optional(base_) : std::nullopt;
}

}  // namespace bulkhead
