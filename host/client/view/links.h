// Chains of models from one point to another: cables, lightning, heat beams. Each lasts two frames unless it
// is told again.
#pragma once

#include <utility>

#include "host/client/view/camera.h"
#include "host/client/view/swarms.h"
#include "host/client/view/wardrobe.h"

namespace bulkhead::view {

struct LinkLook {
  EffectModel model{};
  float segment = 30;     // The model's length.
  float short_by = 0;     // The chain stops this far from its end.
  bool backward = false;  // The model points to the start.
  std::uint32_t flags = 0;
  int frame = 0;
  bool from_weapon = false;  // The player's own leaves the muzzle and follows the aim.
  Sphere at_start{};
  Colours stand_in{};  // For a game that lacks the model.
};

class Links {
 public:
  using Key = std::pair<int, int>;  // The entities at its ends. The second may be 0.

  // `look` must outlive it. `offset` moves the start.
  void add(const LinkLook& look, Key key, const Vec3& start, const Vec3& end, const Vec3& offset,
           double time);
  void show(const Camera& camera, Wardrobe& wardrobe, Scene& scene);

 private:
  struct Link {
    Lifetime life;
    Key key;
    const LinkLook* look;
    Vec3 start, end, offset;
  };

  Pool<Link, 32> links_;
};

}  // namespace bulkhead::view
