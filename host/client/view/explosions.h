// Models that play once where they are put: fireballs, puffs of smoke, the splash of a bolt.
#pragma once

#include "host/client/view/swarms.h"
#include "host/client/view/wardrobe.h"

namespace bulkhead::view {

struct Glow {
  float radius = 0;
  Vec3 colour{};
};

enum class Fading {
  kNever,
  kEvenly,
  kAsFire,  // It goes through its skins from white heat to smoke, and only the smoke is translucent.
};

struct ExplosionLook {
  EffectModel model{};
  Fading fading = Fading::kEvenly;
  int frames = 0;                     // How long it lasts.
  std::array<int, 2> first_frames{};  // Either may be taken.
  int skin = 0;
  std::uint32_t flags = 0;
  Glow glow{};
  Sphere stand_in{};  // At its largest, for a game that lacks the model.
};

class Explosions {
 public:
  // `look` must outlive it. It stands out along `normal`, or upright if that is zero.
  void add(const ExplosionLook& look, const Vec3& origin, const Vec3& normal, double time, Random& random);
  // What a bullet makes at either end of its flight.
  void add_gun_smoke(const Vec3& origin, double time, Random& random);

  void show(Wardrobe& wardrobe, Scene& scene);

 private:
  struct Explosion {
    Lifetime life;
    const ExplosionLook* look;
    Vec3 origin, angles;
    int first_frame;
    std::uint32_t seed;
  };

  Pool<Explosion, 128> explosions_;
};

// The angles at which a model's front points along `direction`.
Vec3 angles_along(const Vec3& direction);

}  // namespace bulkhead::view
