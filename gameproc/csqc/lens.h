#pragma once

#include "gameproc/csqc/outlook.h"
#include "gameproc/csqc/variables.h"
#include "ipc/rpc/outcome.h"

namespace bulkhead::csqc {

// The view that a module is setting up, property by property.
class Lens {
 public:
  Lens() = default;
  // The engine's own, on the whole screen, with nothing in it but the world.
  explicit Lens(const Outlook& outlook);

  // A float is the first of a vector. False for an unknown property.
  bool set(int property, const Vec3& value, const Vec3& second);
  Vec3 get(int property) const;
  void add_parts(std::uint8_t parts) { parts_ |= parts; }

  // An angle of view that has not been set follows from the other, and from the shape.
  Drawing::View view() const;

  // A place on the screen has the distance ahead of the eye as its third number.
  Vec3 project(const Vec3& point) const;
  Vec3 unproject(const Vec3& place) const;

 private:
  enum Setting { kCorner, kSize, kFov, kOrigin, kAngles, kSettings };

  struct Property {
    int number;
    Setting setting;
    int axis;  // -1 for all.
  };

  static const Property* property_numbered(int number);
  Vec3 fov() const;
  // Half of the picture's width and height, one unit ahead.
  Vec3 spread() const;

  std::array<Vec3, kSettings> settings_{};
  float usual_fov_y_ = 0;
  std::uint8_t parts_ = Drawing::View::kWorld;
};

}  // namespace bulkhead::csqc
