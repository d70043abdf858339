#include <cmath>
#include <numbers>

#include "host/client/menu/ui/painter.h"

namespace bulkhead::menu {
namespace {

constexpr Point kHub{800, 400};

// Plates with straight edges, set round the hub.
struct Ring {
  float inner, outer;
  int plates;
  float cover;  // How much of its share of the circle a plate takes.
  float turns_a_minute;
  Rgba colour;
};

constexpr Ring kDoor[] = {
    {396, 470, 8, 0.99F, 0, {255, 255, 255, 9}},          {384, 388, 8, 0.99F, 0, with_alpha(kAccent, 70)},
    {300, 318, 72, 0.3F, 0.25F, {255, 255, 255, 26}},     {214, 286, 24, 0.95F, -0.4F, {0, 0, 0, 70}},
    {196, 204, 36, 0.6F, 0.7F, with_alpha(kAccent, 150)}, {150, 174, 48, 1, 0, {255, 255, 255, 20}},
    {52, 148, 6, 0.2F, -1, {255, 255, 255, 20}},          {26, 46, 6, 1, -1, with_alpha(kAccent, 190)},
};

void paint_ring(const Painter& painter, const Ring& ring, double seconds) {
  const double turned = std::fmod(seconds * ring.turns_a_minute / 60, 1);
  const auto corner = [&](float plate, float radius) {
    const double angle = 2 * std::numbers::pi * (turned + (plate + 0.5) / ring.plates);
    return Point{kHub.x + radius * static_cast<float>(std::cos(angle)),
                 kHub.y + radius * static_cast<float>(std::sin(angle))};
  };
  for (int i = 0; i < ring.plates; i++) {
    const float from = i + (1 - ring.cover) / 2, to = from + ring.cover;
    painter.polygon(
        {corner(from, ring.inner), corner(from, ring.outer), corner(to, ring.outer), corner(to, ring.inner)},
        ring.colour);
  }
}

void paint_hazard_stripe(const Painter& painter, const Rect& band) {
  const float top = band.y, bottom = band.y + band.height, width = 2 * band.height;
  painter.fill(band, kNight);
  for (int i = 0; 2 * i * width < band.width + width; i++) {
    const float x = band.x + 2 * i * width;
    painter.polygon({{x, top}, {x + width, top}, {x + width / 2, bottom}, {x - width / 2, bottom}},
                    with_alpha(kAccent, 170));
  }
}

}  // namespace

void paint_backdrop(const Painter& painter, bool over_game, double seconds) {
  const Rect window = painter.window();
  if (over_game) {
    painter.shade(window, with_alpha(kNight, 235), with_alpha(kNight, 130));
    return;
  }
  painter.shade(window, kNight, kSteel);
  for (const Ring& ring : kDoor) paint_ring(painter, ring, seconds);
  paint_hazard_stripe(painter, {window.x, window.y + window.height - 10, window.width, 10});
}

}  // namespace bulkhead::menu
