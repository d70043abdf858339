// One turn of a client module in QuakeC, in its real, confined process: the briefing, the round trip, the
// interpreter and the checking of the outcome. The times are by the clock, and so cover both processes.
#include <benchmark/benchmark.h>

#include "tests/client/workshop/workshop.h"

namespace bulkhead::testing {
namespace {

// A quarter each of fills, pictures, letters and strings, and then a view.
void client_module_turn(benchmark::State& state) {
  Workshop workshop;
  workshop.load(compile_quakec(fmt::format(R"(
    void() CSQC_UpdateView = {{
      local float i;
      local vector place;
      for (i = 0; i < {}; i = i + 4) {{
        place = '1 0.5 0' * i;
        drawfill(place, '8 8 0', '1 0 0', 1);
        drawpic(place, "health", '24 24 0', '1 1 1', 1);
        drawcharacter(place, 65, '8 8 0', '1 1 1', 1);
        drawstring(place, "Frags: 12", '8 8 0', '1 1 1', 0.5);
      }}
      clearscene();
      addentities(MASK_ENGINE);
      renderscene();
    }};)",
                                           state.range())));
  workshop.turn();
  while (state.KeepRunning()) {
    if (std::ssize(workshop.turn().outcome.value().drawing.flats) != state.range())
      state.SkipWithError("calls were lost");
  }
}
BENCHMARK(client_module_turn)->Arg(0)->Arg(1000)->UseRealTime()->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace bulkhead::testing
