// One frame for all clients, with 400 entities besides. The argument is the number of clients.
#include <benchmark/benchmark.h>

#include "host/server/clients/frame_encoder.h"
#include "tests/crowd/crowd.h"

namespace bulkhead::testing {
namespace {

void frame_encoding(benchmark::State& state) {
  Crowd crowd(static_cast<int>(state.range()), 400);
  const Level& level = crowd.level;
  View view;
  FrameEncoder encoder;
  std::vector<FrameHistory> histories(state.range());
  Writer out;
  while (state.KeepRunning()) {
    state.PauseTiming();
    crowd.advance();
    state.ResumeTiming();
    view.survey(level);
    encoder.begin_frame(level);
    for (int slot = 0; slot < std::ssize(histories); slot++) {
      FrameHistory& history = histories[slot];
      history.acknowledge(level.frame - 1 - slot % 2, {});
      const Sight* base = history.base_for(level.frame);
      Sight& sight = history.add(level.frame, {});
      view.look(static_cast<ClientSlot>(slot), sight);
      out.truncate(0);
      encoder.write(out, kMaxPayload, base, sight, view);
    }
  }
}
BENCHMARK(frame_encoding)->Arg(4)->Arg(32)->Arg(255)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace bulkhead::testing
