#include "gameproc/csqc/lens.h"

#include "gameproc/csqc/report.h"
#include "shared/math/angles.h"

namespace bulkhead::csqc {
namespace {

using View = Drawing::View;

constexpr int kViewportProperty = 7;
constexpr float kNearestDepth = 4;

std::uint8_t part_numbered(int property) {
  constexpr std::pair<int, std::uint8_t> kParts[] = {{19, View::kWorld},
                                                     {20, View::kStatusBar | View::kLayouts},
                                                     {21, View::kCrosshair},
                                                     {1000, View::kLayouts}};
  const auto* const found = std::ranges::find(kParts, property, [](const auto& part) { return part.first; });
  return found != std::end(kParts) ? found->second : 0;
}

}  // namespace

// The specification has the height before the width.
const Lens::Property* Lens::property_numbered(int number) {
  static constexpr Property kProperties[] = {
      {1, kCorner, -1}, {2, kCorner, 0},  {3, kCorner, 1},  {4, kSize, -1},    {5, kSize, 1},
      {6, kSize, 0},    {8, kFov, -1},    {9, kFov, 0},     {10, kFov, 1},     {11, kOrigin, -1},
      {12, kOrigin, 0}, {13, kOrigin, 1}, {14, kOrigin, 2}, {15, kAngles, -1}, {16, kAngles, 0},
      {17, kAngles, 1}, {18, kAngles, 2}};
  const Property* const found = std::ranges::find(kProperties, number, &Property::number);
  return found != std::end(kProperties) ? found : nullptr;
}

Lens::Lens(const Outlook& outlook) : usual_fov_y_(outlook.fov_y) {
  settings_[kSize] = {outlook.width, outlook.height, 0};
  settings_[kOrigin] = outlook.eye;
  settings_[kAngles] = outlook.angles;
}

bool Lens::set(int property, const Vec3& value, const Vec3& second) {
  if (const Property* const found = property_numbered(property)) {
    Vec3& setting = settings_[found->setting];
    found->axis < 0 ? void(setting = tamed(value)) : void(setting[found->axis] = tamed(value[0]));
  } else if (const std::uint8_t part = part_numbered(property)) {
    parts_ = value[0] != 0 ? parts_ | part : parts_ & ~part;
  } else if (property == kViewportProperty) {
    settings_[kCorner] = tamed(value);
    settings_[kSize] = tamed(second);
  } else {
    return false;
  }
  return true;
}

Vec3 Lens::get(int property) const {
  const Property* const found = property_numbered(property);
  const std::uint8_t part = part_numbered(property);
  if (found == nullptr) return {part != 0 && (parts_ & part) == part ? 1.F : 0, 0, 0};
  const Vec3 value = found->setting == kFov ? fov() : settings_[found->setting];
  return found->axis < 0 ? value : Vec3{value[found->axis], 0, 0};
}

Vec3 Lens::fov() const {
  const Vec3 &size = settings_[kSize], &chosen = settings_[kFov];
  const float aspect = size[0] >= 1 && size[1] >= 1 ? size[0] / size[1] : 1;
  const auto possible = [](float degrees) { return std::clamp(degrees, 1.F, 179.F); };
  const float y = possible(chosen[1] > 0   ? chosen[1]
                           : chosen[0] > 0 ? scaled_fov(possible(chosen[0]), 1 / aspect)
                                           : usual_fov_y_);
  return {possible(chosen[0] > 0 ? chosen[0] : scaled_fov(y, aspect)), y, 0};
}

View Lens::view() const {
  const Vec3 degrees = fov();
  return {settings_[kCorner][0],
          settings_[kCorner][1],
          settings_[kSize][0],
          settings_[kSize][1],
          tamed(settings_[kOrigin]),
          tamed(settings_[kAngles]),
          degrees[0],
          degrees[1],
          parts_};
}

Vec3 Lens::spread() const {
  const Vec3 halves = fov() * (kRadiansInDegree / 2);
  return {std::tan(halves[0]), std::tan(halves[1]), 0};
}

Vec3 Lens::project(const Vec3& point) const {
  const Vec3 seen = Basis::of(settings_[kAngles]).to_local(point - settings_[kOrigin]), half = spread();
  const float depth = std::max(std::abs(seen[0]), 0.001F);
  const auto along = [&](int axis) {
    return settings_[kCorner][axis] +
           settings_[kSize][axis] * (1 - seen[axis + 1] / (depth * half[axis])) / 2;
  };
  return {along(0), along(1), seen[0]};
}

Vec3 Lens::unproject(const Vec3& place) const {
  const Basis basis = Basis::of(settings_[kAngles]);
  const Vec3 half = spread();
  const float depth = place[2] != 0 ? place[2] : kNearestDepth;
  const auto aside = [&](int axis) {
    return (2 * (place[axis] - settings_[kCorner][axis]) / settings_[kSize][axis] - 1) * half[axis] *
           std::abs(depth);
  };
  return settings_[kOrigin] + basis.forward * depth + basis.right * aside(0) - basis.up * aside(1);
}

}  // namespace bulkhead::csqc
