#include "host/server/match/match.h"

#include <utility>

#include "host/server/saves/savegame.h"

namespace bulkhead {

namespace {

// More than a frame, so that it never comes to this at full speed.
constexpr Duration kLongestQueueing = std::chrono::milliseconds(150);

// The most that `timescale` allows, and so a pace that clients are known to keep up with.
constexpr double kSteppingScale = 10;

}  // namespace

bool Plan::resumes_play() const { return save && !save->label.autosave; }

bool Match::is_campaign() const {
  const std::size_t slots = level->snapshot.players.size();
  return !services_.settings.deathmatch.is_on() && slots <= Savegame::kMaxSlots &&
         services_.settings.coop.is_on() == (slots > 1);
}

bool Match::paused() const {
  return !services_.settings.timescale.is_on() || pause.is_on() || waits_for_player || dormant ||
         !interludes.empty() || debugger() != 0 || (level && level->has_bodies && !level->entered);
}

double Match::time_scale() const {
  if (pause.wants_frame()) return kSteppingScale;
  return paused() ? 0 : services_.settings.timescale.number();
}

// The game stands still behind an interlude, which itself must not.
double Match::clients_time_scale() const {
  return paused() && interludes.empty() ? 0 : services_.settings.timescale.number();
}

const SearchPath& Match::files() {
  if (plan.mod) {
    idle_files_.reset();
    return *plan.mod->files;
  }
  if (!idle_files_ || idle_files_->folders().game != services_.settings.next_folders().game) {
    idle_files_ = index_next_files();
  }
  return *idle_files_;
}

std::shared_ptr<const SearchPath> Match::index_next_files() const {
  return std::make_shared<const SearchPath>(
      services_.settings.next_folders(), [&](std::string_view text) { services_.log.warn_once(text); },
      services_.tape);
}

void Match::tell(Input input) {
  if (game) game->queue(std::move(input));
}

void Match::ask(Input input) {
  tell(std::move(input));
  has_question_ = true;
}

bool Match::step_wanted() const { return has_question_ || services_.now - last_step_at_ >= kLongestQueueing; }

bool Match::start_frame() {
  const bool is_due = services_.now >= clock.due();
  if (!std::exchange(frame_is_urgent_, false) && !is_due) return false;
  is_due ? clock.frame_started(services_.now) : clock.restart(services_.now);
  pause.frame_started();
  return true;
}

void Match::send_step(const Cvar& timeout) {
  has_question_ = false;
  last_step_at_ = services_.now;
  if (game->has_queued())
    game->send(services_.cvars.share_changes(), services_.now, Settings::milliseconds(timeout));
}

void Match::read_snapshot() {
  game->read_snapshot(level->snapshot, features, static_cast<int>(level->snapshot.players.size()));
}

// The mod counts its frames from the level's start, and that count goes back in a rollback.
void Match::count_frame() {
  const std::int64_t mods_frame = std::max<std::int64_t>(game->frame() - level->spawned_in_frame - 1, 0);
  do {
    level->frame++;
  } while ((level->frame - mods_frame) % level->frame_divisor != 0);
}

void Match::stop() {
  phase = Phase::kStopped;
  plan = {};
  level.reset();
  postponed.clear();
  pause.call_off_steps("the game has stopped");
  pause.set(false);
  services_.cvars.apply_latched();
  services_.cvars.set_game_running(false);
  services_.cvars.force(services_.settings.mapname, "");
}

}  // namespace bulkhead
