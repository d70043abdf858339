#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/client/hud/hud.h"
#include "host/client/input/bindings.h"
#include "host/client/session/level_state.h"
#include "tests/client/fakes/fakes.h"

namespace bulkhead::testing {

// A HUD in a window, whose canvas is read back as pictures and text.
struct HudScreen {
  using Strings = std::vector<std::string>;

  HudTarget target() { return {canvas, renderer, window, now}; }
  void draw(GameSigns signs = {}) {
    canvas.clear();
    hud.draw_status(target(), level, {});
    hud.draw_messages(target(), signs);
    hud.draw_overlays(target());
  }
  bool set(std::string_view cvar, std::string_view value) {
    return static_cast<bool>(cvars.set(Rights::kLocal, cvar, value));
  }
  std::int16_t& stat(int index) { return level.frame.player.stats.at(index); }

  // Each as "NAME X,Y", in the order drawn.
  Strings pictures() const {
    Strings found;
    each_quad([&](const std::string& image, const Canvas::Vertex& corner) {
      if (!image.empty() && image != "conchars")
        found.push_back(fmt::format("{} {:g},{:g}", image, corner.x, corner.y));
    });
    return found;
  }

  // Each row of text as "X,Y TEXT", from the top. Coloured letters are in braces, and a gap is one space.
  Strings rows() const {
    std::map<float, std::map<float, int>> letters;
    each_quad([&](const std::string& image, const Canvas::Vertex& corner) {
      const bool is_shadow = corner.colour.r == 0;
      if (image == "conchars" && !is_shadow)
        letters[corner.y][corner.x] = static_cast<int>(corner.v * 256 + corner.u * 16);
    });
    Strings found;
    for (const auto& [y, row] : letters) {
      float last = row.begin()->first;
      std::string text = fmt::format("{:g},{:g} ", last, y);
      bool coloured = false;
      for (const auto& [x, letter] : row) {
        if (coloured && letter < 128) text += '}';
        if (x - last > kGlyph) text += ' ';
        if (!coloured && letter >= 128) text += '{';
        text += static_cast<char>(letter % 128);
        coloured = letter >= 128;
        last = x;
      }
      found.push_back(coloured ? text + '}' : text);
    }
    return found;
  }

  bool shows(std::string_view text) const {
    return std::ranges::any_of(rows(),
                               [&](const std::string& row) { return row.find(text) != std::string::npos; });
  }

  template <typename Visit>
  void each_quad(Visit visit) const {
    for (const Canvas::Batch& batch : canvas.batches()) {
      for (std::size_t i = 0; i < batch.count; i += 6)
        visit(renderer.names[batch.image], canvas.vertices()[batch.first + i]);
    }
  }

  FakeAssets assets;
  FakeRenderer renderer;
  CvarTable cvars;
  Bindings bindings;
  Completer completer;
  Hud hud{cvars, assets, bindings, [this](std::string_view before) { return completer(before); }};
  Canvas canvas;
  LevelState level;
  Rect window{0, 0, 640, 480};
  Time now{std::chrono::hours(1)};
};

}  // namespace bulkhead::testing
