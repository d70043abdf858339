#include "host/client/hud/signs.h"

#include <fmt/format.h>

#include <span>

namespace bulkhead {
namespace {

constexpr auto kCountingTime = std::chrono::milliseconds(500);
constexpr auto kBlinkTime = std::chrono::milliseconds(500);

struct Stroke {
  Spot at;  // From the middle.
  Size size;
};

constexpr Stroke kCross[] = {{{-6, 0}, {4, 1}}, {{3, 0}, {4, 1}}, {{0, -6}, {1, 4}}, {{0, 3}, {1, 4}}};
constexpr Stroke kDot[] = {{{0, 0}, {1, 1}}};
constexpr Stroke kAngle[] = {{{0, 0}, {1, 1}}, {{-6, 0}, {3, 1}}, {{4, 0}, {3, 1}}, {{0, 4}, {1, 3}}};
constexpr std::span<const Stroke> kCrosshairs[] = {kCross, kDot, kAngle};

void draw_sign(const Painter& painter, int y, std::string_view words, Rgba stripe) {
  const Size size{Painter::width_of(words) + 22, 18};
  const int left = (painter.width() - size.width) / 2;
  painter.plate({left, y}, size, stripe);
  painter.fill({left + size.width - 2, y}, {2, size.height}, stripe);
  painter.centred(y + 5, words);
}

}  // namespace

void draw_crosshair(const Painter& painter, PictureCatalogue& pictures, int shape) {
  if (shape < 1 || shape > std::ssize(kCrosshairs)) return;
  const std::string name = fmt::format("ch{}", shape);
  if (pictures.has(name)) {
    const Size size = painter.size_of(name);
    painter.picture({(painter.width() - size.width) / 2, (painter.height() - size.height) / 2}, name);
    return;
  }
  for (const Stroke& stroke : kCrosshairs[shape - 1]) {
    const Spot at{painter.width() / 2 + stroke.at.x, painter.height() / 2 + stroke.at.y};
    painter.fill({at.x - 1, at.y - 1}, {stroke.size.width + 2, stroke.size.height + 2}, {0, 0, 0, 110});
    painter.fill(at, stroke.size, {});
  }
}

void draw_pause_sign(const Painter& painter) {
  draw_sign(painter, painter.height() / 2 + 20, "PAUSED", kAccentColour);
}

void draw_connection_sign(const Painter& painter) {
  const bool lit = painter.now().time_since_epoch() / kBlinkTime % 2 == 0;
  draw_sign(painter, painter.height() / 5, "Connection lost", faded(kAlarmColour, lit ? 1 : 0.3F));
}

void FrameCounter::add_frame(Duration took) {
  elapsed_ += took;
  frames_++;
  if (elapsed_ < kCountingTime) return;
  rate_ = frames_ / std::chrono::duration<double>(elapsed_).count();
  elapsed_ = {};
  frames_ = 0;
}

void FrameCounter::draw(const Painter& painter) const {
  if (rate_ == 0) return;
  const std::string words = fmt::format("{:.0f} fps", rate_);
  painter.text({painter.width() - Painter::width_of(words) - 4, painter.height() - kGlyph - 4}, words,
               {.shadow = true});
}

}  // namespace bulkhead
