#pragma once

#include <deque>
#include <string>

#include "host/client/hud/painter.h"

namespace bulkhead {

// Scrolling graphs of how the engine is doing, with a bar for each sample. One without samples is left out.
class Graphs {
 public:
  static constexpr std::size_t kSamples = 208;

  void add_frame(Duration took);
  void add_step(Duration took);
  // A packet from the server, after `lost` that never came and `withheld` frames that the rate held back.
  void add_packet(Duration ping, int lost = 0, int withheld = 0);
  // As gi.DebugGraph has them; the colour is in the palette.
  void add_debug(float value, int colour);
  // A line of the caller's, under the graphs.
  void set_caption(std::string text) { caption_ = std::move(text); }
  // Forgets all but the frame times.
  void leave_server();

  // At the left, from `bottom` up.
  void draw(const Painter& painter, int bottom) const;

 private:
  enum class Mark : std::uint8_t { kMeasured, kPalette, kLost, kWithheld };
  struct Sample {
    float value = 0;
    Mark mark = Mark::kMeasured;
    std::uint8_t colour = 0;
  };
  struct Graph {
    const char* label;
    const char* unit;
    float good;  // The least height of the plot. A value above it is amber.
    std::deque<Sample> samples{};

    void add(Sample sample);
    void draw(const Painter& painter, Spot at) const;
    void draw_key(const Painter& painter, Spot at) const;
    Rgba colour_of(const Painter& painter, const Sample& sample) const;
  };

  Graph frames_{"frame", " ms", 20}, network_{"ping", " ms", 100}, steps_{"mod", " ms", 10};
  Graph debug_{"debug", "", 1};
  std::string caption_;
};

}  // namespace bulkhead
