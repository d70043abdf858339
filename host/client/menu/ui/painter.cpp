#include "host/client/menu/ui/painter.h"

#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "shared/base/text.h"

namespace bulkhead::menu {
namespace {

constexpr std::size_t kMaxLine = 256, kMaxParagraph = 2048;
constexpr std::string_view kEllipsis = "...";

ImU32 packed(Rgba colour) { return std::bit_cast<ImU32>(colour); }

ImVec2 measure(const ImFont& font, std::string_view text, float wrap = 0) {
  if (text.empty()) return {};
  return font.CalcTextSizeA(font.FontSize, FLT_MAX, wrap, text.data(), text.data() + text.size());
}

std::string fitted(const ImFont& font, std::string_view text, float width) {
  std::string line = printable(text.substr(0, kMaxLine));
  std::ranges::replace(line, '\n', ' ');
  if (measure(font, line).x <= width) return line;
  const char* cut = nullptr;
  font.CalcTextSizeA(font.FontSize, width - measure(font, kEllipsis).x, 0, line.c_str(), nullptr, &cut);
  line.resize(cut - line.c_str());
  return line.append(kEllipsis);
}

}  // namespace

Painter::Painter(const Gui& gui)
    : gui_(gui),
      origin_{std::floor((gui.window().width - kStageWidth * gui.scale()) / 2),
              std::floor((gui.window().height - kStageHeight * gui.scale()) / 2)} {}

void Painter::shade(const Rect& where, Rgba from, Rgba to) const {
  const Rect at = to_pixels(where);
  ImGui::GetWindowDrawList()->AddRectFilledMultiColor({at.x, at.y}, {at.x + at.width, at.y + at.height},
                                                      packed(from), packed(to), packed(to), packed(from));
}

void Painter::polygon(std::initializer_list<Point> corners, Rgba colour) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const Point& corner : corners) {
    list.PathLineTo({origin_.x + corner.x * scale(), origin_.y + corner.y * scale()});
  }
  list.PathFillConvex(packed(colour));
}

void Painter::arrow(Point centre, float size, Rgba colour) const {
  const float back = centre.x - size * 0.6F;
  polygon({{back, centre.y - size}, {centre.x + size * 0.6F, centre.y}, {back, centre.y + size}}, colour);
}

void Painter::panel(const Rect& where) const {
  fill(where, kPanel);
  fill({where.x, where.y - 1, where.width, 1}, kFaint);
  fill({where.x, where.y + where.height, where.width, 1}, kFaint);
}

void Painter::text(const Rect& where, std::string_view text, const TextStyle& style) const {
  const ImFont& font = gui_.font(style.size);
  const Rect at = to_pixels(where);
  const std::string line = fitted(font, text, at.width);
  const float indent = (at.width - measure(font, line).x) * static_cast<float>(style.align) / 2;
  ImGui::GetWindowDrawList()->AddText(
      &font, font.FontSize, {std::round(at.x + indent), std::round(at.y + (at.height - font.FontSize) / 2)},
      packed(style.colour), line.c_str());
}

void Painter::paragraph(const Rect& where, std::string_view text, const TextStyle& style) const {
  const ImFont& font = gui_.font(style.size);
  const Rect at = to_pixels(where);
  const ImVec4 clip(at.x, at.y, at.x + at.width, at.y + at.height);
  ImGui::GetWindowDrawList()->AddText(&font, font.FontSize, {at.x, at.y}, packed(style.colour),
                                      printable(text.substr(0, kMaxParagraph)).c_str(), nullptr, at.width,
                                      &clip);
}

float Painter::width_of(std::string_view text, TextSize size) const {
  return measure(gui_.font(size), printable(text.substr(0, kMaxLine))).x / scale();
}

float Painter::height_of(std::string_view paragraph, float width) const {
  const std::string shown = printable(paragraph.substr(0, kMaxParagraph));
  return measure(gui_.font(TextSize::kBody), shown, std::floor(width * scale()) - 1).y / scale();
}

Rect Painter::window() const {
  const Point corner = to_stage({0, 0});
  return {corner.x, corner.y, gui_.window().width / scale(), gui_.window().height / scale()};
}

Rect Painter::to_pixels(const Rect& rect) const {
  const float left = std::round(rect.x * scale()), top = std::round(rect.y * scale());
  return {origin_.x + left, origin_.y + top,
          std::max(std::round((rect.x + rect.width) * scale()) - left, 1.F),
          std::max(std::round((rect.y + rect.height) * scale()) - top, 1.F)};
}

Point Painter::to_stage(Point pixel) const {
  return {(pixel.x - origin_.x) / scale(), (pixel.y - origin_.y) / scale()};
}

}  // namespace bulkhead::menu
