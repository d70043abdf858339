#include "host/monitor/agones.h"

#include <utility>

namespace bulkhead {
namespace {

// By stage.
constexpr std::array<std::string_view, 4> kStagePaths{"", "/ready", "/allocate", "/shutdown"};

}  // namespace

AgonesSidecar::Options::Options(CvarTable& table)
    : allocates(table.declare(
          {.name = "sv_agones_allocate",
           .initial = "1",
           .help = "Whether a server under Agones marks itself Allocated while it has players, so that it is "
                   "not scaled down.",
           .check = number_between(0, 1),
           .local = true})),
      linger(table.declare(
          {.name = "sv_agones_linger",
           .initial = "60",
           .help = "Seconds for which a server that has marked itself Allocated must be empty before it is "
                   "Ready again.",
           .check = number_between(0, 86400),
           .local = true})) {}

void AgonesSidecar::advance(const Glance& server, Time now) {
  if (call_ && call_->outcome()) end_call(Status(*call_->outcome()), now);
  if (call_ && now >= call_ends_at_) end_call(fail("it does not answer"), now);
  follow(server, now);
  if (call_) return;
  if (is_healthy_ && now >= health_at_) return begin_call(false, now);
  if (owes_stage_ && now >= retry_at_) begin_call(true, now);
}

Time AgonesSidecar::deadline() const {
  if (call_) return std::min(stage_ends_at_, call_ends_at_);
  return std::min({stage_ends_at_, is_healthy_ ? health_at_ : kNever, owes_stage_ ? retry_at_ : kNever});
}

// Shutdown waits until the server has finished. It makes Kubernetes send SIGTERM, and a signal to a server
// that is already stopping would cut the mod's shutdown short.
void AgonesSidecar::follow(const Glance& server, Time now) {
  const ConditionFacts& facts = facts_of(server.condition);
  is_healthy_ = facts.is_healthy;
  if (server.has_finished && stage_ != Stage::kShutDown) {
    enter(Stage::kShutDown);
    stage_ends_at_ = now + kLongestGoodbye;
  }
  switch (stage_) {
    case Stage::kStarting:
      if (facts.has_level) enter(Stage::kReady);
      break;
    case Stage::kReady:
      if (!owes_stage_ && server.players > 0 && options_.allocates.is_on()) enter(Stage::kAllocated);
      break;
    case Stage::kAllocated:
      stage_ends_at_ = server.players > 0 || !facts.has_level
                           ? kNever
                           : std::min(stage_ends_at_, now + std::chrono::seconds(options_.linger.integer()));
      if (now >= stage_ends_at_) enter(Stage::kReady);
      break;
    case Stage::kShutDown:
      if (owes_stage_ && now >= stage_ends_at_) {
        log_.line("Agones: leaving without an answer to /shutdown");
        owes_stage_ = false;
      }
      break;
  }
}

void AgonesSidecar::enter(Stage stage) {
  stage_ = stage;
  owes_stage_ = true;
  retry_at_ = {};
  stage_ends_at_ = kNever;
  // A call that is under way ends first, so that the sidecar hears them in order; a goodbye has no time for
  // it.
  call_is_of_stage_ = false;
  if (stage == Stage::kShutDown) call_.reset();
}

void AgonesSidecar::begin_call(bool of_stage, Time now) {
  call_.emplace(loop_, port_, of_stage ? kStagePaths.at(static_cast<std::size_t>(stage_)) : "/health");
  call_is_of_stage_ = of_stage;
  call_ends_at_ = now + kLongestCall;
  if (!of_stage) health_at_ = now + kHealthInterval;
}

void AgonesSidecar::end_call(const Status& outcome, Time now) {
  call_.reset();
  if (!std::exchange(is_in_trouble_, !outcome) && !outcome) {
    log_.line("Agones: a call to the sidecar at 127.0.0.1:{} failed: {}; trying again", port_,
              outcome.error().message);
  }
  if (!call_is_of_stage_) {
    // Calls for health that each take all their time must leave room for the stage.
    health_at_ = std::max(health_at_, now + kRetryInterval);
  } else if (outcome) {
    owes_stage_ = false;
    log_.line("Agones: reported {}", kStagePaths.at(static_cast<std::size_t>(stage_)));
  } else {
    retry_at_ = now + kRetryInterval;
  }
}

}  // namespace bulkhead
