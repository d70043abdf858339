#include "host/supervisor/supervisor.h"

#include <utility>

#include "shared/base/overloaded.h"
#include "shared/base/text.h"

namespace bulkhead {

void Supervisor::send(std::span<const Cvar> cvars, Time now, Duration timeout) {
  in_flight_ = std::exchange(queued_, {});
  queued_.reserve(in_flight_.size());
  timeout_ = timeout;
  spent_ = {};
  checked_at_ = now;
  process_->send(cvars, in_flight_);
}

Duration Supervisor::slice() const {
  return std::min<Duration>(timeout_ / 4, std::chrono::milliseconds(250));
}

Time Supervisor::deadline() const {
  return timed() ? checked_at_ + std::min(slice(), timeout_ - spent_) : kNever;
}

void Supervisor::check_deadline(Time now) {
  if (!timed()) return;
  spent_ += std::min(now - std::exchange(checked_at_, now), 2 * slice());
  if (spent_ < timeout_) return;
  condemn(fmt::format("did not return within {} ms", timeout_ / std::chrono::milliseconds(1)));
}

Supervisor::Outcome Supervisor::handle(const GameEvent& event) {
  return std::visit(Overloaded{[&](const GameEvent::Answered& answered) { return take_answer(answered); },
                               [&](const GameEvent::Ended& ended) { return Outcome(fault(ended.how)); },
                               [&](const GameEvent::Broke& broke) {
                                 condemn("broke the protocol: it " + broke.how);
                                 return Outcome();
                               },
                               [](const GameEvent::Said&) { return Outcome(); }},
                    event.what);
}

Supervisor::Outcome Supervisor::take_answer(const GameEvent::Answered& answered) {
  if (!timed()) return {};
  Result<Answer> answer = check_answer(answered.message, in_flight_);
  if (!answer) {
    condemn("broke the protocol: " + answer.error().message);
  } else if (answer->kind == Answer::Kind::kError) {
    condemn(fmt::format("raised the error \"{}\"", trim(answer->text)));
  } else if (answer->kind == Answer::Kind::kRefusal) {
    condemn(answer->text, in_flight_.front().is<input::Load>());
  } else {
    edicts_ = answer->edicts;
    return Step{std::exchange(in_flight_, {}), std::move(answer->effects)};
  }
  return {};
}

void Supervisor::condemn(std::string how, bool refused) {
  if (!verdict_) verdict_ = Fault{std::move(how), refused, std::nullopt, ""};

  process_->kill();
}

Fault Supervisor::fault(const std::string& how_it_ended) {
  condemn(how_it_ended);
  Fault fault = *verdict_;
  if (!in_flight_.empty()) {
    fault.input = in_flight_[read_current_input(process_->region(), in_flight_.size())];
    fault.last_prints = read_last_prints(process_->region());
  }
  return fault;
}

}  // namespace bulkhead
