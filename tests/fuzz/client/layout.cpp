// A server's text is drawn as a layout, a configstring, a centre print and a line of the console.
#include <cstring>

#include "host/client/hud/hud.h"
#include "host/client/hud/stats.h"
#include "host/client/input/bindings.h"
#include "host/client/session/level_state.h"
#include "tests/client/fakes/fakes.h"
#include "tests/fuzz/rig/target.h"

namespace bulkhead::fuzz {
namespace {

enum class Kind { kLayout, kStats, kConfigstrings, kPrint, kCount };

constexpr std::size_t kMostVertices = 300'000;

}  // namespace

std::vector<Bytes> seeds() {
  return {write_story({{Kind::kStats, "\1\1\2\2\3\3"},
                       {Kind::kConfigstrings, "Ann\\female/athena"},
                       {Kind::kPrint, "\1one\ttwo\r\nthree"},
                       {Kind::kLayout,
                        "xl 1 yt 2 hnum xr -50 anum yb -24 rnum xv 0 yv 0 if 1 pic 4 num 3 2 endif picn a "
                        "string a string2 b cstring \"c\nd\" cstring2 e stat_string 0 // f\n"
                        "client 0 0 0 1 2 3 ctf 0 0 0 1 2"}})};
}

void run(ByteView input) {
  const testing::FakeAssets assets;
  testing::FakeRenderer renderer;
  CvarTable cvars;
  const Bindings bindings;
  Hud hud(cvars, assets, bindings, {});
  LevelState level;
  level.frame.number = 0;
  auto& stats = level.frame.player.stats;

  for (const Record& record : read_story(input, static_cast<int>(Kind::kCount))) {
    const std::string text(record.body.begin(), record.body.end());
    const auto kind = static_cast<Kind>(record.kind);
    if (kind == Kind::kLayout) {
      level.layout = text;
      stats[kStatLayouts] |= kShowsLayout;
    } else if (kind == Kind::kStats) {
      std::memcpy(stats.data(), text.data(), std::min(text.size(), sizeof stats));
      std::ranges::copy(stats, level.inventory.begin());
    } else if (kind == Kind::kConfigstrings) {
      for (const int index : {kCsStatusBar, kCsImages, kCsItems, kCsPlayerSkins})
        level.configstrings.set(index, text);
    } else {
      hud.centre_print(text, {});
      hud.console().print(text, {});
    }
    Canvas canvas;
    const HudTarget target{canvas, renderer, {0, 0, 640, 480}, {}};
    hud.draw_status(target, level, {});
    hud.draw_messages(target, {});
    hud.draw_overlays(target, true);
    expect(canvas.vertices().size() < kMostVertices, "a server's text draws without bound");
  }
}

}  // namespace bulkhead::fuzz
