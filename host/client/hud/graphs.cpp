#include "host/client/hud/graphs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/client/hud/scrollback.h"

namespace bulkhead {
namespace {

constexpr int kPadding = 4;
constexpr Size kPlot{Graphs::kSamples, 20};
constexpr Size kPanel{kPlot.width + 2 * kPadding, kPlot.height + kLineHeight + 6};
constexpr int kMaxMarks = 32;       // For one gap, which must not push all else off the graph.
constexpr float kLargest = 99'999;  // So that the figures fit.
constexpr Rgba kGoodColour{90, 200, 120}, kWithheldColour{90, 160, 255};

float in_milliseconds(Duration time) { return std::chrono::duration<float, std::milli>(time).count(); }

std::string figure(float value) { return fmt::format("{:.{}f}", value, std::abs(value) < 99.95F ? 1 : 0); }

}  // namespace

void Graphs::add_frame(Duration took) { frames_.add({in_milliseconds(took)}); }

void Graphs::add_step(Duration took) { steps_.add({in_milliseconds(took)}); }

void Graphs::add_packet(Duration ping, int lost, int withheld) {
  for (int i = 0; i < std::min(lost, kMaxMarks); i++) network_.add({.mark = Mark::kLost});
  for (int i = 0; i < std::min(withheld, kMaxMarks); i++) network_.add({.mark = Mark::kWithheld});
  network_.add({in_milliseconds(ping)});
}

void Graphs::add_debug(float value, int colour) {
  debug_.add({value, Mark::kPalette, static_cast<std::uint8_t>(colour)});
}

void Graphs::leave_server() {
  for (Graph* graph : {&network_, &steps_, &debug_}) graph->samples.clear();
}

void Graphs::draw(const Painter& painter, int bottom) const {
  if (!caption_.empty()) {
    const std::vector<std::string_view> rows = wrap(caption_, kPlot.width / kGlyph);
    const int height = static_cast<int>(rows.size()) * kLineHeight + kPadding;
    bottom -= height;
    painter.fill({kPadding, bottom}, {kPanel.width, height}, kPanelColour);
    int y = bottom + 3;
    for (const std::string_view row : rows) {
      painter.text({2 * kPadding, y}, row, {.tint = kDimColour});
      y += kLineHeight;
    }
  }
  for (const Graph* graph : {&debug_, &steps_, &network_, &frames_}) {
    if (graph->samples.empty()) continue;
    bottom -= kPanel.height + 1;
    graph->draw(painter, {kPadding, bottom});
  }
}

void Graphs::Graph::add(Sample sample) {
  sample.value = std::isnan(sample.value) ? 0 : std::clamp(sample.value, -kLargest, kLargest);
  if (samples.size() == kSamples) samples.pop_front();
  samples.push_back(sample);
}

void Graphs::Graph::draw(const Painter& painter, Spot at) const {
  const auto [lowest, worst] = std::ranges::minmax(samples, {}, &Sample::value);
  const float floor = std::min(lowest.value, 0.0F), span = std::max(worst.value, good) - floor;

  painter.fill(at, kPanel, kPanelColour);
  const Spot plot{at.x + kPadding, at.y + kLineHeight + 3};
  painter.fill(plot, kPlot, {255, 255, 255, 14});
  int x = plot.x + kPlot.width - static_cast<int>(samples.size());
  for (const Sample& sample : samples) {
    const bool is_gap = sample.mark == Mark::kLost || sample.mark == Mark::kWithheld;
    const int height =
        is_gap ? kPlot.height : std::max(static_cast<int>((sample.value - floor) / span * kPlot.height), 1);
    painter.fill({x++, plot.y + kPlot.height - height}, {1, height}, colour_of(painter, sample));
  }

  const std::string peak = "max " + figure(worst.value);
  painter.text({plot.x, at.y + 3}, label, {.ink = Ink::kColoured});
  painter.text({plot.x + 6 * kGlyph, at.y + 3}, figure(samples.back().value) + unit);
  painter.text({plot.x + kPlot.width - Painter::width_of(peak), at.y + 3}, peak, {.tint = kDimColour});
  draw_key(painter, plot);
}

// Names and counts the gaps that are on the plot, each in its colour.
void Graphs::Graph::draw_key(const Painter& painter, Spot at) const {
  for (const Mark mark : {Mark::kLost, Mark::kWithheld}) {
    const auto count = std::ranges::count(samples, mark, &Sample::mark);
    if (count == 0) continue;
    const std::string words = fmt::format("{} {}", count, mark == Mark::kLost ? "lost" : "withheld");
    painter.fill(at, {Painter::width_of(words) + 2, kLineHeight}, kPanelColour);
    painter.text({at.x + 1, at.y + 1}, words, {.tint = colour_of(painter, {.mark = mark})});
    at.x += Painter::width_of(words) + kGlyph;
  }
}

Rgba Graphs::Graph::colour_of(const Painter& painter, const Sample& sample) const {
  if (sample.mark == Mark::kPalette) return painter.palette_colour(sample.colour);
  if (sample.mark == Mark::kLost) return kAlarmColour;
  if (sample.mark == Mark::kWithheld) return kWithheldColour;
  return sample.value > good ? kAccentColour : kGoodColour;
}

}  // namespace bulkhead
