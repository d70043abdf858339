#include "host/client/hud/painter.h"

#include <algorithm>

namespace bulkhead {
namespace {

constexpr Size kLeastRoom{320, 240};  // What layouts are written for.
constexpr std::chrono::duration<float> kFadeTime{0.4F};
constexpr int kFontColumns = 16;
constexpr int kTopBit = 128;

Size whole_size(const Rect& area) { return {static_cast<int>(area.width), static_cast<int>(area.height)}; }

int fitting_scale(int wanted, Size pixels) {
  return std::max(1, std::min({wanted, pixels.width / kLeastRoom.width, pixels.height / kLeastRoom.height}));
}

// Rounds up, so that a fill of the whole size leaves no gap at the edge.
Size in_units(Size pixels, int scale) {
  return {(pixels.width + scale - 1) / scale, (pixels.height + scale - 1) / scale};
}

}  // namespace

Rect part_of_font(int letter) {
  constexpr float kCell = 1.0F / kFontColumns;
  const int column = letter % kFontColumns, row = letter / kFontColumns;
  return {static_cast<float>(column) * kCell, static_cast<float>(row) * kCell, kCell, kCell};
}

Rgba faded(Rgba colour, float share) {
  colour.a = static_cast<std::uint8_t>(static_cast<float>(colour.a) * share);
  return colour;
}

float opacity_until(Time end, Time now) { return now < end ? std::min((end - now) / kFadeTime, 1.0F) : 0; }

Painter::Painter(const HudTarget& target, int scale)
    : target_(target),
      scale_(fitting_scale(scale, whole_size(target.area))),
      size_(in_units(whole_size(target.area), scale_)),
      font_(target.renderer.picture("conchars")) {}

Painter Painter::enlarged(int times) const {
  Painter larger = *this;
  larger.scale_ *= times;
  larger.size_ = in_units(size_, times);
  return larger;
}

Size Painter::size_of(std::string_view picture) const {
  return target_.renderer.size_of(target_.renderer.picture(picture));
}

void Painter::fill(Spot at, Size size, Rgba colour) const {
  if (shows(at, size)) target_.canvas.fill(in_pixels(at, size), colour);
}

void Painter::gradient(Spot at, Size size, Rgba top, Rgba bottom) const {
  if (!shows(at, size)) return;
  const Rect box = in_pixels(at, size);
  const float right = box.x + box.width, low = box.y + box.height;
  const Canvas::Vertex corners[] = {{box.x, box.y, 0, 0, top},  {right, box.y, 0, 0, top},
                                    {right, low, 0, 0, bottom}, {box.x, box.y, 0, 0, top},
                                    {right, low, 0, 0, bottom}, {box.x, low, 0, 0, bottom}};
  target_.canvas.triangles(ImageId::kNone, corners);
}

void Painter::picture(Spot at, std::string_view name) const { stretched(at, size_of(name), name); }

void Painter::stretched(Spot at, Size size, std::string_view name, Rgba tint) const {
  if (!shows(at, size)) return;
  target_.canvas.picture(target_.renderer.picture(name), in_pixels(at, size), Canvas::kWholeImage, tint);
}

void Painter::text(Spot at, std::string_view line, const TextStyle& style) const {
  if (style.shadow) letters({at.x + 1, at.y + 1}, line, style.ink, faded({0, 0, 0, style.tint.a}, 0.8F));
  letters(at, line, style.ink, style.tint);
}

void Painter::centred(int y, std::string_view line, const TextStyle& style) const {
  text({(width() - width_of(line)) / 2, y}, line, style);
}

void Painter::plate(Spot at, Size size, Rgba stripe, float opacity) const {
  fill(at, size, faded(kPanelColour, opacity));
  fill(at, {2, size.height}, faded(stripe, opacity));
}

bool Painter::shows(Spot at, Size size) const {
  return at.x < width() && at.y < height() && at.x + size.width > 0 && at.y + size.height > 0;
}

Rect Painter::in_pixels(Spot at, Size size) const {
  const auto scaled = [&](int units) { return static_cast<float>(units) * static_cast<float>(scale_); };
  return {target_.area.x + scaled(at.x), target_.area.y + scaled(at.y), scaled(size.width),
          scaled(size.height)};
}

void Painter::letters(Spot at, std::string_view line, Ink ink, Rgba tint) const {
  for (const char byte : line) {
    int letter = static_cast<std::uint8_t>(byte);
    if (ink == Ink::kColoured) letter |= kTopBit;
    if (ink == Ink::kSwapped) letter ^= kTopBit;
    if (!is_space(byte) && shows(at, {kGlyph, kGlyph})) {
      target_.canvas.picture(font_, in_pixels(at, {kGlyph, kGlyph}), part_of_font(letter), tint);
    }
    at.x += kGlyph;
  }
}

}  // namespace bulkhead
