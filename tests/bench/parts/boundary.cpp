// A real game process with the bundled game, confined, hashed and journalled as on a server. The times are by
// the clock, and so cover both processes.
#include <benchmark/benchmark.h>

#include "host/server/match/launcher.h"
#include "host/server/match/loading_steps.h"
#include "tests/crowd/crowd.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

using Clock = std::chrono::steady_clock;

template <typename T>
T sound(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

class BareMatch {
 public:
  BareMatch() {
    cvars_.force(settings_.basedir, BULKHEAD_DATA_DIR);
    cvars_.force(settings_.homedir, home_.path().native());
    cvars_.force(settings_.game, "arena");
    cvars_.force(settings_.maxclients, std::to_string(kSlots));
    const auto files = std::make_shared<const SearchPath>(settings_.next_folders(), [](std::string_view) {});
    const Plan plan{sound(Mod::read(files, settings_)), Crowd::map_file(), ""};
    game_ = sound(launcher_.start_session(*plan.mod, settings_));
    cvars_.mark_all_changed();
    step(inputs_to_boot(plan, kSlots));
    step(inputs_to_spawn(plan, Level(plan.map, kSlots, 0), 0));
  }

  void step(const std::vector<Input>& inputs) {
    for (const Input& input : inputs) game_->queue(input);
    game_->send(cvars_.share_changes(), Clock::now(), kPatience);
    while (game_->busy()) handle_event();
  }

  void checkpoint() {
    game_->make_checkpoint(Clock::now(), kPatience);
    while (game_->busy() || game_->checkpoints().one_is_coming()) handle_event();
    if (!game_->checkpoints().replayable()) throw std::runtime_error(game_->checkpoints().trouble());
  }

 private:
  static constexpr int kSlots = 8;
  static constexpr Duration kPatience = std::chrono::seconds(10);

  void handle_event() {
    const Event event = loop_.next(game_->deadline());
    game_->check_deadline(event.time);
    const auto* news = std::get_if<GameEvent>(&event.what);
    if (news != nullptr && game_->handle(*news, event.time).incident)
      throw std::runtime_error("the game has failed");
  }

  Scratch home_;
  EventLoop loop_;
  CvarTable cvars_;
  Settings settings_{cvars_};
  Launcher launcher_{loop_, BULKHEAD_GAME_PROCESS, {1, 2, 3}};
  std::unique_ptr<GameSession> game_;
};

void step_round_trip(benchmark::State& state) {
  BareMatch match;
  while (state.KeepRunning()) match.step({{input::RunFrame{}}});
}
BENCHMARK(step_round_trip)->UseRealTime()->Unit(benchmark::kMicrosecond);

// With the frame after it, which pays for the pages that it writes to.
void checkpoint(benchmark::State& state) {
  BareMatch match;
  while (state.KeepRunning()) {
    match.checkpoint();
    match.step({{input::RunFrame{}}});
  }
}
BENCHMARK(checkpoint)->UseRealTime()->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace bulkhead::testing
