#include "host/supervisor/supervisor.h"

#include <csignal>
#include <utility>

#include "host/supervisor/confine/child.h"
#include "shared/base/text.h"

namespace bulkhead {

namespace {

using Kind = Fault::Kind;

// Only a step that loads a library can refuse one.
Kind kind_of_refusal(const Answer& answer, const Request& step) {
  if (step.reload() != nullptr)
    return answer.kind == Answer::Kind::kMisfit ? Kind::kMisfit : Kind::kRejection;
  return !step.inputs.empty() && step.inputs.front().is<input::Load>() ? Kind::kRefusal : Kind::kError;
}

}  // namespace

void Supervisor::send(Request request, Time now, Duration timeout, const StepRole& role) {
  timeout_ = timeout;
  spent_ = {};
  debugger_ = 0;
  checked_at_ = now;
  allowance_ = request.reload() != nullptr ? request.reload()->allowance : Duration();
  process_->send(in_flight_.emplace(std::move(request)), role);
}

Duration Supervisor::slice() const {
  return std::min<Duration>(timeout_ / 4, std::chrono::milliseconds(250));
}

Time Supervisor::deadline() const {
  return timed() ? checked_at_ + std::min(slice(), timeout_ - spent_) : kill_at_;
}

void Supervisor::check_deadline(Time now) {
  if (now >= kill_at_) {
    kill_at_ = process_->holdup().core_dump ? now + kLastWordsTime : kNever;
    if (kill_at_ == kNever) process_->kill();
  }
  if (!timed()) return;
  const auto slices = spent_ / slice();
  const Duration passed = std::min(now - std::exchange(checked_at_, now), 2 * slice());
  const bool is_reloading =
      allowance_ > Duration::zero() && process_->is_running_input(in_flight_->place_of_reload());
  is_reloading ? allowance_ -= passed : spent_ += passed;
  // Asking takes a look into /proc, which a step of ordinary length is spared.
  if (spent_ / slice() > slices || spent_ >= timeout_) {
    const Holdup holdup = process_->holdup();
    debugger_ = holdup.debugger;
    if (holdup.debugger != 0 || holdup.core_dump) spent_ = {};
  }
  if (spent_ < timeout_) return;
  verdict_ =
      Fault{fmt::format("did not return within {} ms", timeout_ / std::chrono::milliseconds(1)), Kind::kHang};
  kill_at_ = now + kLastWordsTime;
  process_->ask_for_last_words();
}

Supervisor::Outcome Supervisor::handle(const GameEvent& event) {
  if (const auto* answered = std::get_if<GameEvent::Answered>(&event.what)) return take_answer(*answered);
  if (const auto* end = std::get_if<ProcessEnd>(&event.what)) return fault(*end);
  if (const auto* broke = std::get_if<GameEvent::Broke>(&event.what))
    condemn("broke the protocol: it " + broke->how, Kind::kCrash);
  return {};
}

Supervisor::Outcome Supervisor::take_answer(const GameEvent::Answered& answered) {
  if (!timed()) return {};
  Result<Answer> answer = check_answer(answered.message, in_flight_->inputs);
  if (!answer) {
    condemn("broke the protocol: " + answer.error().message, Kind::kCrash);
  } else if (answer->kind == Answer::Kind::kError) {
    condemn(fmt::format("raised the error \"{}\"", trim(answer->text)), Kind::kError);
  } else if (answer->kind != Answer::Kind::kCompleted) {
    condemn(answer->text, kind_of_refusal(*answer, *in_flight_));
  } else {
    edicts_ = answer->edicts;
    in_flight_->clock = read_clock(process_->region());
    process_->accept_answer();
    return Step{*std::exchange(in_flight_, std::nullopt), std::move(answer->effects), answer->hash,
                process_->settle_step(answer->hash, answer->cost), std::move(answer->graph)};
  }
  return {};
}

void Supervisor::condemn(std::string how, Kind kind) {
  if (!verdict_) verdict_ = Fault{std::move(how), kind};
  process_->kill();
}

// The process catches the signals of a crash, so one that it dies of was sent to it, or else the mod has
// replaced the handler.
Fault Supervisor::explain(const ProcessEnd& end) const {
  if (end.for_idle_cpu) return {end.description, Kind::kOveruse};
  const CaughtSignal caught = read_caught_signal(process_->region());
  if (caught.number != 0 && end.status == kSignalExitBase + caught.number)
    return {killed_by(caught.number).description, caught.was_sent ? Kind::kOutside : Kind::kCrash};
  const bool sent = end.signal == SIGKILL || end.signal == SIGTERM || end.signal == SIGINT ||
                    end.signal == SIGHUP || end.signal == SIGQUIT;
  return {end.description, sent && !end.by_itself ? Kind::kOutside : Kind::kCrash};
}

Fault Supervisor::fault(const ProcessEnd& end) {
  if (!verdict_) verdict_ = explain(end);
  kill_at_ = kNever;
  Fault fault = *verdict_;
  fault.step = std::exchange(in_flight_, std::nullopt).value_or(Request{});
  read_last_words(process_->region(), fault);
  fault.core = process_->take_core();
  return fault;
}

bool Supervisor::wake(StepId standby, bool will_replay) {
  if (!process_->wake(standby, will_replay)) return false;
  verdict_.reset();
  return true;
}

}  // namespace bulkhead
