#include "host/server/reload/reloader.h"

#include <fmt/format.h>

#include <utility>

#include "host/server/saves/save_folder.h"
#include "host/server/vitals.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMostTypesNamed = 6;
// One may fail by chance, as when the process is killed just then.
constexpr int kMostCheckpointsTried = 3;
// The match stands still meanwhile, so a build that hangs in Init does not get the whole time for loading.
constexpr Duration kLongestReload = std::chrono::seconds(5);

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_types(const std::vector<std::string>& types) {
  if (types.empty()) return "no structs changed";
  const std::span named(types.data(), std::min(types.size(), kMostTypesNamed));
  return fmt::format("{} changed: {}{}", counted(types.size(), "struct"), fmt::join(named, ", "),
                     named.size() < types.size() ? ", ..." : "");
}

}  // namespace

Status Reloader::check_idle(std::string_view command) const {
  if (!match_.plan.mod) return fail("{}: no game is running; `map NAME` starts one", command);
  return attempt_ ? fail("{}: another reload is under way", command) : Status(kOk);
}

Status Reloader::reload(CommandBuffer::Hold asker) {
  if (Status idle = check_idle("game_reload"); !idle) return idle;
  Result<std::shared_ptr<const Mod>> mod = match_.plan.mod->rebuilt(services_.settings);
  if (!mod) {
    services_.vitals.note_reload(Vitals::Reload::kRefused);
    services_.notify("Not reloaded: " + mod.error().message);
    return fail("Not reloaded: {}; the running build goes on", mod.error().message);
  }
  attempt_.emplace(Attempt{std::move(*mod), Purpose::kReload, std::move(asker), services_.now});
  return kOk;
}

Status Reloader::revert(CommandBuffer::Hold asker) {
  if (Status idle = check_idle("game_revert"); !idle) return idle;
  follow_director();
  if (!previous_) return fail("game_revert: no other build of this mod has run");
  Result<std::shared_ptr<const Mod>> mod = match_.plan.mod->with(previous_->build, services_.settings);
  if (!mod) return fail("game_revert: {}", mod.error().message);
  attempt_.emplace(Attempt{std::move(*mod), Purpose::kRevert, std::move(asker), services_.now});
  return kOk;
}

Status Reloader::restart(CommandBuffer::Hold asker) {
  if (Status idle = check_idle("game_restart"); !idle) return idle;
  const Result<std::shared_ptr<const Mod>> mod = match_.plan.mod->rebuilt(services_.settings);
  const Status ordered = mod ? order_restart(**mod, std::move(asker)) : mod.error();
  return ordered ? ordered : fail("game_restart: {}", ordered.error().message);
}

Status Reloader::order_restart(const Mod& mod, CommandBuffer::Hold asker) {
  if (!attempt_ || attempt_->purpose != Purpose::kGiveWay) restarting_ = mod.build;
  return orders_.add_restart(mod, std::move(asker));
}

// `map`, a restart and a fallback change the build too.
void Reloader::follow_director() {
  const std::shared_ptr<const Mod>& mod = match_.plan.mod;
  if (mod == running_) return;
  const std::shared_ptr<const Mod> good = last_good();
  probation_.reset();
  if (!mod || !running_ || mod->game != running_->game) {
    previous_.reset();
    watch_.forget();
  } else if (!mod->same_build(*running_)) {
    previous_ = running_;
  }
  running_ = mod;
  if (mod && good && std::exchange(restarting_, {}).lock() == mod->build) put_on_probation(good);
}

void Reloader::watch() {
  if (!services_.settings.game_watch.is_on()) return watch_.forget();
  if (attempt_ || !running_ || !orders_.empty()) return;
  if (!services_.tape.observe(Tape::Subject::kLibraryWatch,
                              [&] { return watch_.has_changed(*running_, services_.now); }))
    return;
  if (const Status begun = reload(nullptr); !begun) services_.log.line("{}", begun.error().message);
}

bool Reloader::advance() {
  follow_director();
  judge_probation();
  watch();
  if (!attempt_ || attempt_->sent) return false;
  pursue(*attempt_);
  return !attempt_;
}

std::shared_ptr<const Mod> Reloader::last_good() const {
  const bool is_unproven =
      probation_ && (probation_->faults > 0 || services_.now - probation_->began < kProof);
  return is_unproven ? probation_->last_good : running_;
}

void Reloader::put_on_probation(std::shared_ptr<const Mod> last_good) {
  probation_.reset();
  if (match_.game) match_.game->set_fallback(nullptr);
  if (last_good->same_build(*running_)) return;
  director_.remember(last_good);
  probation_ = {std::move(last_good), services_.now};
}

// While it is busy, the session may be giving way by itself.
void Reloader::judge_probation() {
  if (!match_.playing() || match_.game->busy()) return;
  if (probation_ && services_.now - probation_->began >= kProbation) probation_.reset();
  if (probation_ && probation_->faults >= kMostEarlyFaults && !attempt_) {
    services_.log.line("The new build has faulted {} times, and gives way to the last good one",
                       probation_->faults);
    attempt_.emplace(
        Attempt{with_grants_of_running(*probation_->last_good), Purpose::kGiveWay, nullptr, services_.now});
    probation_.reset();
  }
  const bool can_take_over = probation_ && probation_->last_good->needs_other_process_than(*running_).empty();
  match_.game->set_fallback(can_take_over ? probation_->last_good->build : nullptr);
}

// A restart may have changed the grants and limits since that build ran.
std::shared_ptr<const Mod> Reloader::with_grants_of_running(const Mod& earlier) const {
  Mod mod = *running_;
  mod.build = earlier.build;
  mod.terms.sanitizer = earlier.terms.sanitizer;
  mod.terms.limits.caps_address_space = earlier.terms.limits.caps_address_space;
  return std::make_shared<const Mod>(std::move(mod));
}

void Reloader::pursue(Attempt& attempt) {
  if (!running_ || running_->files != attempt.mod->files)
    return refuse("another game has been started meanwhile");
  if (!match_.playing()) {
    attempt.checkpoint.reset();
    if (!director_.about_to_play()) restart_instead("the game is not running");
  } else if (const std::string_view why = attempt.mod->needs_other_process_than(*running_); !why.empty()) {
    restart_instead(std::string(why));
  } else if (!match_.game->busy() && !match_.game->will_rewind() && orders_.empty()) {
    send(attempt);
  }
}

void Reloader::send(Attempt& attempt) {
  const Settings& settings = services_.settings;
  if (!attempt.checkpoint) {
    if (match_.game->checkpoints().one_is_coming()) return;
    attempt.checkpoints_tried++;
    attempt.checkpoint =
        match_.game->make_checkpoint(services_.now, Settings::milliseconds(settings.game_timeout));
    return;
  }
  const Checkpoints& checkpoints = match_.game->checkpoints();
  const auto made =
      std::ranges::find(checkpoints.list(), *attempt.checkpoint, &Checkpoints::Checkpoint::step);
  if (made == checkpoints.list().end() &&
      (checkpoints.trouble().empty() || attempt.checkpoints_tried < kMostCheckpointsTried)) {
    attempt.checkpoint.reset();
    return send(attempt);
  }
  if (made == checkpoints.list().end())
    return restart_instead("the game process cannot be copied, since " + checkpoints.trouble());
  if (!made->ready) return;

  attempt.sent = true;
  const Duration allowance =
      std::min<Duration>(kLongestReload, Settings::milliseconds(settings.game_load_timeout));
  match_.tell({input::Reload{attempt.mod->build, allowance, attempt.mod->build->placement}});
  match_.hurry_frame();
}

std::shared_ptr<const Mod> Reloader::note_fault(const Fault& fault) {
  if (fault.kind == Fault::Kind::kOutside) return match_.plan.mod;
  if (attempt_ && attempt_->sent && fault.is_of_new_build()) {
    attempt_->fault = {fault.describe(), fault.kind};
    return attempt_->mod;
  }
  if (probation_) probation_->faults++;
  return match_.plan.mod;
}

void Reloader::note_step(const Step& step) {
  if (!attempt_ || !attempt_->sent) return;
  if (!services_.settings.game_checkpoints.is_on()) match_.game->drop_checkpoints();
  for (const Effect& effect : step.effects) {
    if (const auto* moved = std::get_if<effect::Reloaded>(&effect.what)) return succeed(*moved);
  }
  const Fault fault = attempt_->fault.value_or(Fault{"was left out in a recovery"});
  if (fault.kind == Fault::Kind::kMisfit) return restart_instead(fault.how);
  const std::string why = fmt::format("{} {}", attempt_->mod->file.where, fault.how);
  // An earlier build has run before, so it is the state that it cannot bear.
  attempt_->purpose == Purpose::kGiveWay ? restart_instead(why) : refuse(why + "; the running build goes on");
}

void Reloader::succeed(const effect::Reloaded& moved) {
  const Attempt attempt = *std::exchange(attempt_, std::nullopt);
  const std::shared_ptr<const Mod> good = last_good();
  adopt(attempt.mod);
  put_on_probation(attempt.purpose == Purpose::kGiveWay ? running_ : good);
  // The save that a fault would go back to is another build's now.
  if (match_.plan.save) match_.due_saves.push_back({std::string(kAutosaveName), true, nullptr});
  if (attempt.purpose == Purpose::kRevert) watch_.pass_over(*running_);
  const std::string headline =
      fmt::format("{} {} in {:.0f} ms", attempt.purpose == Purpose::kReload ? "Reloaded" : "Reverted",
                  running_->build->library->path.filename().string(),
                  std::chrono::duration<double, std::milli>(services_.now - attempt.began).count());
  services_.vitals.note_reload(Vitals::Reload::kMoved);
  services_.notify(headline);
  report(services_.log, attempt.asker,
         on_one_line(fmt::format("{}: {} and {} moved, {}", headline, counted(moved.variables, "variable"),
                                 counted(moved.pointers, "pointer"), describe_types(moved.changed_types))));
}

void Reloader::adopt(std::shared_ptr<const Mod> mod) {
  if (!mod->same_build(*running_)) previous_ = running_;
  match_.plan.mod = running_ = std::move(mod);
  match_.features = {services_.settings.game_features.integer()};
}

void Reloader::give_way() {
  adopt(with_grants_of_running(*std::exchange(probation_, std::nullopt)->last_good));
}

void Reloader::note_recovery(const Recovery& recovery) {
  if (recovery.gave_way && probation_) give_way();
}

void Reloader::note_failure(const Fault& fault) {
  if (attempt_ && attempt_->sent) refuse("the game failed meanwhile");
  if (!probation_ || fault.kind == Fault::Kind::kOutside) return;
  services_.log.line("The new build has cost the level, and gives way to the last good one");
  give_way();
}

void Reloader::refuse(const std::string& why) {
  services_.vitals.note_reload(Vitals::Reload::kRefused);
  services_.notify("Not reloaded: " + why);
  report(services_.log, std::exchange(attempt_, std::nullopt)->asker, on_one_line("Not reloaded: " + why));
}

void Reloader::restart_instead(const std::string& why) {
  if (match_.game && !services_.settings.game_checkpoints.is_on()) match_.game->drop_checkpoints();
  if (const Status ordered = order_restart(*attempt_->mod, attempt_->asker); !ordered)
    return refuse(fmt::format("{}, and {}", why, ordered.error().message));
  const Attempt attempt = *std::exchange(attempt_, std::nullopt);
  services_.vitals.note_reload(Vitals::Reload::kRestarted);
  services_.notify(fmt::format("The state cannot be moved, so {} starts again", match_.plan.map->name));
  report(services_.log, attempt.asker,
         on_one_line(fmt::format("Cannot move the state: {}. {} starts again on the {} build", why,
                                 match_.plan.map->name,
                                 attempt.purpose == Purpose::kReload ? "new" : "earlier")));
}

}  // namespace bulkhead
