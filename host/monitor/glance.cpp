#include "host/monitor/glance.h"

namespace bulkhead {
namespace {

Condition condition_of(const Server& server) {
  const Overview view = server.overview();
  if (server.is_quitting()) return Condition::kStopping;
  if (!server.running()) return Condition::kIdle;
  if (view.reporter.is_holding()) return Condition::kHolding;
  if (view.reporter.is_recovering()) return Condition::kRecovering;
  if (!view.match.playing()) return Condition::kLoading;
  if (view.match.dormant) return Condition::kSleeping;
  return view.match.paused() ? Condition::kPaused : Condition::kPlaying;
}

}  // namespace

Glance::Glance(const Server& server)
    : condition(condition_of(server)),
      has_started(server.has_started()),
      has_finished(server.exit_status().has_value()),
      players(static_cast<int>(server.overview().roster.players().size())),
      slots(server.overview().roster.size()) {
  const Plan& plan = server.overview().match.plan;
  if (plan.mod) game = plan.mod->files->folders().game;
  if (plan.map) map = plan.map->name;
}

}  // namespace bulkhead
