#include "host/journal/played_process.h"

#include <unistd.h>

#include <utility>

namespace bulkhead {
namespace {

constexpr Duration kStepPatience = std::chrono::seconds(60), kStandbyPatience = std::chrono::seconds(2);

}  // namespace

void PlayedProcess::send(const Request& request, const StepRole& role) {
  pending_ = {request, role};
  leaves_standby_ = role.leaves_standby;
}

void PlayedProcess::accept_answer() {
  live_->accept_answer();
  standbys_coming_ += leaves_standby_ ? 1 : 0;
}

bool PlayedProcess::wake(StepId step, bool will_replay) {
  if (!tape_.observe(Tape::Subject::kProcess, [] { return true; })) return false;
  if (!live_->wake(step, will_replay)) {
    end_ = ProcessEnd{"has lost a checkpoint"};
    return true;
  }
  end_.reset();
  was_condemned_ = false;
  standbys_coming_ = 1;
  return true;
}

void PlayedProcess::hear(GameEvent event) {
  if (auto* answered = std::get_if<GameEvent::Answered>(&event.what)) answer_ = std::move(*answered);
  if (auto* end = std::get_if<ProcessEnd>(&event.what)) end_ = std::move(*end);
  if (std::holds_alternative<GameEvent::Standby>(event.what)) standbys_coming_--;
}

// A debugger may hold the mod for any time.
bool PlayedProcess::await(const std::function<bool()>& condition, Duration patience) {
  for (Time until = std::chrono::steady_clock::now() + patience; !condition();) {
    if (std::chrono::steady_clock::now() >= until) {
      if (live_->holdup().debugger == 0) return false;
      until = std::chrono::steady_clock::now() + patience;
    }
    if (!wait_(until)) return false;
  }
  return true;
}

void PlayedProcess::await_standby() {
  await([&] { return standbys_coming_ <= 0 || end_; }, kStandbyPatience);
  standbys_coming_ = 0;
}

Status PlayedProcess::run(std::vector<ClockReading> clock) {
  std::optional<Pending> step = std::exchange(pending_, std::nullopt);
  if (!step) return fail("was not sent the step that it was in the recording");
  await_standby();
  answer_.reset();
  step->request.clock = std::move(clock);
  if (!end_) live_->send(step->request, step->role);
  return await([&] { return answer_ || end_; }, kStepPatience) ? Status(kOk) : fail("does not return");
}

Result<GameEvent::Answered> PlayedProcess::answer_as(const taped::Answer& recorded) {
  if (const Status ran = run(recorded.clock); !ran) return ran.error();
  if (!answer_) return fail("{}, where in the recording it went on", end_->description);
  return *std::exchange(answer_, std::nullopt);
}

// A crash of its own comes again. For any other end, such as a hang's, the step is not run.
Status PlayedProcess::end_as(const taped::End& recorded) {
  const auto last_words = std::make_unique<Board::Progress>();
  std::copy_n(recorded.last_words.data(), std::min(recorded.last_words.size(), sizeof *last_words),
              reinterpret_cast<std::uint8_t*>(last_words.get()));
  Status same = kOk;
  if (pending_ && !was_condemned_ && last_words->crash.signal != 0 && last_words->crash.was_sent == 0) {
    const Board::Clock& clock = last_words->clock;
    same = run({clock.readings.begin(),
                clock.readings.begin() + std::min<std::uint64_t>(clock.count, clock.readings.size())});
    if (same && !end_) same = fail("goes on, where in the recording it {}", recorded.end.description);
  }
  pending_.reset();
  await_standby();
  if (!end_) live_->kill();
  await([&] { return end_.has_value(); }, kStepPatience);
  if (pwrite(region().fd(), last_words.get(), sizeof *last_words, offsetof(Board, progress)) < 0)
    return fail("cannot be given its last words");
  return same;
}

}  // namespace bulkhead
