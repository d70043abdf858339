// What a mod pays for its commonest calls. The argument is the number of entities about.
#include <benchmark/benchmark.h>

#include "shared/abi/contents.h"
#include "shared/movement/pmove.h"
#include "tests/crowd/crowd.h"

namespace bulkhead::testing {
namespace {

constexpr std::size_t kQuestions = 4096;  // More than a processor's branch predictor learns by heart.
constexpr Bounds kPlayerBox{{-16, -16, -24}, {16, 16, 32}};

template <typename Ask>
void ask_in_turn(benchmark::State& state, Crowd& crowd, int reach, const Ask& ask) {
  std::vector<std::pair<Vec3, Vec3>> moves(kQuestions);
  for (auto& [start, end] : moves) {
    start = crowd.place();
    end = start + crowd.way(reach);
  }
  for (std::size_t turn = 0; state.KeepRunning(); turn++)
    ask(turn, moves[turn % kQuestions].first, moves[turn % kQuestions].second);
}

void trace(benchmark::State& state, const Bounds& box, int reach) {
  Crowd crowd(0, static_cast<int>(state.range()));
  ask_in_turn(state, crowd, reach, [&](std::size_t, const Vec3& start, const Vec3& end) {
    benchmark::DoNotOptimize(crowd.world.trace(start, box.mins, box.maxs, end, nullptr, kMaskPlayerSolid));
  });
}
BENCHMARK_CAPTURE(trace, shot, Bounds{}, 4096)->Arg(0)->Arg(400);
BENCHMARK_CAPTURE(trace, stride, kPlayerBox, 20)->Arg(0)->Arg(400);
BENCHMARK_CAPTURE(trace, long_box, kPlayerBox, 4096)->Arg(0)->Arg(400);

void link_entity(benchmark::State& state) {
  Crowd crowd(static_cast<int>(state.range()), 0);
  ask_in_turn(state, crowd, 1, [&](std::size_t turn, const Vec3& place, const Vec3&) {
    Edict& edict = crowd.edicts[1 + turn % state.range()];
    edict.s.origin = place;
    crowd.world.link(edict);
  });
}
BENCHMARK(link_entity)->Arg(255);

struct Walls final : Obstacles {
  explicit Walls(World& world) : world(world) {}
  Trace trace(const Vec3& start, const Vec3& mins, const Vec3& maxs, const Vec3& end) override {
    return world.trace(start, mins, maxs, end, nullptr, kMaskPlayerSolid);
  }
  int contents_at(const Vec3& point) override { return world.point_contents(point); }

  World& world;
};

// 32 players run in circles.
void pmove(benchmark::State& state) {
  Crowd crowd(0, static_cast<int>(state.range()));
  Walls walls(crowd.world);
  std::vector<Pmove> players(32);
  for (Pmove& player : players) {
    Vec3 place;
    do {
      place = crowd.place();
    } while (walls.trace(place, kPlayerBox.mins, kPlayerBox.maxs, place).allsolid != 0);
    player.s.origin = pack_position(place);
    player.s.gravity = 800;
    player.cmd.msec = 16;
    player.cmd.forward = 400;
  }
  for (std::size_t turn = 0; state.KeepRunning(); turn++) {
    Pmove& player = players[turn % players.size()];
    player.cmd.angles[1] = static_cast<std::int16_t>(turn * 7);
    const World::Steady steady(crowd.world);
    move_player(player, {}, &walls);
  }
}
BENCHMARK(pmove)->Arg(0)->Arg(400);

}  // namespace
}  // namespace bulkhead::testing
