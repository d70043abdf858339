#include "host/server/replay/replay.h"

#include "host/core/files/disk.h"
#include "host/server/crash/backtrace.h"
#include "host/server/crash/gdb_commands.h"
#include "host/server/replay/stage.h"
#include "host/supervisor/confine/process_facts.h"

namespace bulkhead {
namespace {

using namespace std::chrono_literals;

constexpr Duration kStepTimeout = 60s, kDebuggingTimeout = 24h * 365;
constexpr Duration kProgressInterval = 1s, kDebuggerInterval = 100ms;

// What must be known of a bundle before it is played.
struct Survey {
  std::vector<bool> counts;  // For each step, whether it stayed; a rollback took the others back.
  std::int64_t frames = 0;
  std::map<std::string, std::string> files;
  std::vector<NeededBuild> builds;
};

Survey survey(BundleReader reader) {
  struct Kept {
    StepId id;
    std::size_t place;
    std::int64_t frames;
    std::vector<record::Build> reloads;
  };
  Survey found;
  found.builds.push_back({{reader.header().library, {}}, 0});
  std::vector<Kept> kept;
  record::Build announced;
  const auto reloads_in = [&](const Request& request) {
    if (!request.inputs.empty() && request.inputs.front().is<input::Load>())
      found.builds.front().files.inner = announced.inner;
    return std::vector(std::ranges::count_if(request.inputs, &Input::is<input::Reload>), announced);
  };
  std::vector<record::Build> last_reloads;
  while (const std::optional<Record> record = reader.next()) {
    if (const auto* step = std::get_if<record::Step>(&*record)) {
      kept.push_back({step->id, found.counts.size(), step->request.frames(), reloads_in(step->request)});
      found.counts.push_back(false);
    } else if (const auto* rollback = std::get_if<record::Rollback>(&*record)) {
      while (!kept.empty() && kept.back().id > rollback->to) kept.pop_back();
    } else if (const auto* file = std::get_if<FileRead>(&*record)) {
      found.files.emplace(file->name, file->fingerprint);
    } else if (const auto* build = std::get_if<record::Build>(&*record)) {
      announced = *build;
    } else if (const auto* fault = std::get_if<record::Fault>(&*record);
               fault != nullptr && !fault->from_outside) {
      last_reloads = reloads_in(fault->request);
    }
  }
  for (const Kept& step : kept) {
    for (const record::Build& build : step.reloads) found.builds.push_back({build, found.frames});
    found.counts[step.place] = true;
    found.frames += step.frames;
  }
  for (const record::Build& build : last_reloads) found.builds.push_back({build, found.frames});
  return found;
}

Result<BundleReader> open_bundle(const std::string& path) {
  const Result<DiskFile> file = DiskFile::open(path);
  if (!file) return fail("{}: {}", path, file.error().message);
  if (file->size() > kMaxContainerBytes)
    return fail("{} is larger than a bundle can be, {} GiB", path, kMaxContainerBytes >> 30);
  Result<Bytes> content = file->read(0, file->size());
  if (!content) return fail("{}: {}", path, content.error().message);
  Result<BundleReader> reader = BundleReader::open(std::make_shared<const Bytes>(std::move(*content)));
  if (!reader) return fail("{} {}", path, reader.error().message);
  return reader;
}

class Player {
 public:
  Player(EventLoop& loop, Log& log, const Places& places, const CommandLine& line, ReplayStage& stage)
      : loop_(loop), log_(log), line_(line), stage_(stage), launcher_(loop, places.game_process, {}) {}

  Result<bool> play(BundleReader reader, const Survey& survey);

 private:
  Result<Event> next_event(Time deadline);
  Result<Supervisor::Outcome> run(Request request, Duration timeout);
  Status wait_for_debugger(Request& first);
  void compare(const WorldHash& recorded, const WorldHash& now);
  void show_progress(std::int64_t frames);
  Status show(const Fault& fault);
  Result<bool> finish(const record::Fault& recorded);

  EventLoop& loop_;
  Log& log_;
  const CommandLine& line_;
  ReplayStage& stage_;
  Launcher launcher_;
  std::unique_ptr<Supervisor> game_;
  Time now_{}, progress_at_{};
  std::int64_t frame_ = 0, quarters_shown_ = 0;
  bool started_ = false, diverged_ = false;
  std::string said_;  // In the step that is being run.
};

Result<Event> Player::next_event(Time deadline) {
  Event event = loop_.next(deadline);
  now_ = event.time;
  if (std::holds_alternative<SignalEvent>(event.what))
    return fail("the replay was stopped at frame {}", frame_);
  return event;
}

Result<Supervisor::Outcome> Player::run(Request request, Duration timeout) {
  stage_.fit(request);
  if (line_.replay_debug && !std::exchange(started_, true)) {
    if (const Status attached = wait_for_debugger(request); !attached) return attached.error();
  }
  said_.clear();
  game_->send(std::move(request), now_, line_.replay_debug ? kDebuggingTimeout : timeout);
  for (;;) {
    const Result<Event> event = next_event(game_->deadline());
    if (!event) return event.error();
    game_->check_deadline(now_);
    const auto* news = std::get_if<GameEvent>(&event->what);
    if (news == nullptr) continue;
    if (const auto* file = std::get_if<FileRead>(&news->what)) stage_.compare(*file);
    if (const auto* denied = std::get_if<GameEvent::Denied>(&news->what))
      log_.line("sandbox: {}", denied->notice);
    if (const auto* said = std::get_if<GameEvent::Said>(&news->what)) said_ = said->text;
    Supervisor::Outcome outcome = game_->handle(*news);
    if (!std::holds_alternative<std::monostate>(outcome)) return outcome;
  }
}

// The library is loaded first, so that the debugger finds its symbols.
Status Player::wait_for_debugger(Request& first) {
  Request loading{std::exchange(first.cvars, {})};
  if (first.inputs.size() > 1) {
    loading.inputs.push_back(first.inputs.front());
    first.inputs.erase(first.inputs.begin());
  }
  const Result<Supervisor::Outcome> loaded = run(std::move(loading), kStepTimeout);
  if (!loaded) return loaded.error();
  if (const auto* fault = std::get_if<Fault>(&*loaded))
    return fail("{} {}", stage_.mod().file.where, fault->describe());

  const int pid = game_->process().confinement().pid;
  log_.line("Waiting for a debugger. In another terminal, run this, set breakpoints, and `continue`:");
  log_.line("  {}", gdb_attach_command(launcher_.program(stage_.mod().word_size()), pid));
  while (tracer_of(pid) == 0) {
    const Result<Event> event = next_event(now_ + kDebuggerInterval);
    if (!event) return event.error();
    const auto* news = std::get_if<GameEvent>(&event->what);
    if (news != nullptr && std::holds_alternative<ProcessEnd>(news->what))
      return fail("the game process has ended");
  }
  return kOk;
}

// Another build may lay its edicts out differently, but what it shows should be the same.
void Player::compare(const WorldHash& recorded, const WorldHash& now) {
  const bool same =
      recorded.comparable(stage_.is_recorded_build()) == now.comparable(stage_.is_recorded_build());
  if (same || std::exchange(diverged_, true)) return;
  log_.line("The replay diverges from the recording at frame {}", frame_);
}

void Player::show_progress(std::int64_t frames) {
  if (frames == 0 || (4 * frame_ / frames == quarters_shown_ && now_ - progress_at_ < kProgressInterval))
    return;
  quarters_shown_ = 4 * frame_ / frames;
  progress_at_ = now_;
  log_.line("Frame {} of {} ({}%)", frame_, frames, 100 * frame_ / frames);
}

Status Player::show(const Fault& fault) {
  log_.write(fault.earlier_prints + fault.last_prints + said_);
  log_.line("After frame {}, {} {}", frame_, stage_.mod().file.where, fault.describe());
  Backtrace backtrace(launcher_, stage_.mod(), fault.stack, now_);
  while (!backtrace.ready()) {
    const Result<Event> event = next_event(backtrace.deadline());
    if (!event) return event.error();
    backtrace.check_deadline(now_);
    if (const auto* news = std::get_if<GameEvent>(&event->what)) backtrace.handle(*news);
  }
  log_.write(backtrace.text());
  return kOk;
}

Result<bool> Player::finish(const record::Fault& recorded) {
  if (recorded.from_outside) {
    log_.line("Here the mod {}. That came from another process, so there is nothing to reproduce.",
              recorded.description);
    return !diverged_;
  }
  const Result<Supervisor::Outcome> outcome =
      run(recorded.request, std::clamp<Duration>(recorded.timeout, 10ms, kStepTimeout));
  if (!outcome) return outcome.error();
  const auto* fault = std::get_if<Fault>(&*outcome);
  if (fault == nullptr) {
    log_.line("In the recording, the mod {}", recorded.description);
    log_.line("{}{}", line_.replay_game ? "The crash is gone" : "The fault did not come again",
              diverged_ ? ", but this game went another way, which may be why." : ".");
    if (!line_.replay_game)
      log_.line("It may have depended on a password or an address, which a bundle replaces.");
    return line_.replay_game.has_value();
  }

  if (const Status shown = show(*fault); !shown) return shown.error();
  const bool same_place = !stage_.is_recorded_build() || fault->kind == Fault::Kind::kHang ||
                          fault->signature() == recorded.signature;
  if (!same_place || fault->describe() != recorded.description) {
    log_.line("That is another fault than in the recording, where the mod {}", recorded.description);
    return false;
  }
  log_.line("{}",
            line_.replay_game ? "The crash is still there." : "That is the same fault as in the recording.");
  return !line_.replay_game;
}

Result<bool> Player::play(BundleReader reader, const Survey& survey) {
  Result<std::unique_ptr<Supervisor>> game = launcher_.start(stage_.mod(), stage_.mod().terms);
  if (!game) return game.error();
  game_ = std::move(*game);
  if (const Result<Event> first = next_event({}); !first) return first.error();
  progress_at_ = now_;
  log_.line("Replaying {} frames with {}{}", survey.frames, stage_.mod().file.where,
            survey.builds.size() > 1 ? fmt::format(", in {} builds", survey.builds.size()) : "");

  std::size_t place = 0;
  while (std::optional<Record> record = reader.next()) {
    if (const auto* fault = std::get_if<record::Fault>(&*record)) return finish(*fault);
    if (const auto* map = std::get_if<record::Map>(&*record)) {
      if (const Status loaded = stage_.load_map(*map); !loaded) return loaded.error();
    }
    auto* step = std::get_if<record::Step>(&*record);
    if (step == nullptr || !survey.counts[place++]) continue;

    const Result<Supervisor::Outcome> outcome = run(std::move(step->request), kStepTimeout);
    if (!outcome) return outcome.error();
    if (const auto* fault = std::get_if<Fault>(&*outcome)) {
      if (fault->kind == Fault::Kind::kMisfit)
        return fail("the state cannot be moved to the next build: {}", fault->how);
      if (fault->is_verdict()) return fail("{} {}", stage_.mod().file.where, fault->how);
      if (const Status shown = show(*fault); !shown) return shown.error();
      log_.line("The recording has no fault there; it goes on to frame {}.", survey.frames);
      return false;
    }
    frame_ += std::get<Step>(*outcome).request.frames();
    compare(step->hash, std::get<Step>(*outcome).hash);
    show_progress(survey.frames);
  }
  log_.line("{} {}. Its {} whole frames played without a fault.", *line_.replay, reader.damage()->message,
            frame_);
  return false;
}

}  // namespace

Result<bool> replay(EventLoop& loop, Log& log, const Places& places, const CommandLine& line) {
  Result<BundleReader> reader = open_bundle(*line.replay);
  if (!reader) return reader.error();
  const Survey found = survey(*reader);
  ReplayStage stage(log, reader->header());
  if (const Status ready = stage.set_up(places, line, found.files, found.builds); !ready)
    return fail("{} cannot be replayed: {}", *line.replay, ready.error().message);
  return Player(loop, log, places, line, stage).play(std::move(*reader), found);
}

}  // namespace bulkhead
