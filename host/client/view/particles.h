// Particles that fly freely once made. Every kind is described by data: a Spray, or a Trail of them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "host/client/view/lifetime.h"
#include "host/client/view/random.h"
#include "renderer/api/scene.h"

namespace bulkhead::view {

// In flight, and in a scene. Past that, new ones are not made.
inline constexpr std::size_t kMaxParticles = 8192;

// Places in the palette, of which each particle takes one.
using Colours = std::array<std::uint8_t, 8>;

constexpr Colours shades(int first, int count = 8) {
  Colours colours{};
  for (int i = 0; i < 8; i++) colours[i] = static_cast<std::uint8_t>(first + i * count / 8);
  return colours;
}
constexpr Colours only(int colour) { return shades(colour, 1); }
inline constexpr Colours kDust = shades(0), kSmoke = shades(4), kRailBlue = shades(0x74),
                         kSlime = shades(0xd0), kFire = shades(0xdc, 4), kEmbers = shades(0xe0),
                         kGore = shades(0xe8);

constexpr Vec3 cube(float half) { return {half, half, half}; }

// Any number from `least` to `most`.
struct Range {
  float least = 0, most = least;
};

enum class Aim {
  kGiven,
  kAnywhere,
  kLevel,    // Any horizontal direction.
  kOutward,  // Away from the middle of the scatter.
};

inline constexpr float kParticleWeight = 80;

// Distances are in units and times in seconds. Each particle has a direction, which `aim` chooses.
struct Spray {
  int count = 0;
  Colours colours{};
  Aim aim = Aim::kGiven;
  Vec3 scatter{};                  // Half the box in which it starts,
  float lift = 0;                  // which is raised by this.
  Range reach{};                   // How far along its direction it starts.
  Vec3 drift{};                    // Half the box from which its velocity is taken.
  Range push{};                    // Speed along its direction.
  float rise = 0;                  // Speed upward.
  float pull = 0;                  // Acceleration against its direction.
  float weight = kParticleWeight;  // Acceleration downward.
  Range life{0.5F, 0.8F};
  float alpha = 1;  // It fades from this to nothing.
};

struct Trail {
  Spray spray{};
  float spacing = 5;
  float twist = 0;     // In radians a unit: the particles' direction winds around the line.
  bool thins = false;  // It starts as a dense, wide puff.
};

// How far a trail has got, so that it goes on evenly from one stretch to the next.
struct TrailProgress {
  float travelled = 0, to_next = 0;
};

// Something's way from one place and time to another.
struct Stretch {
  Vec3 from, to;
  double start = 0, seconds = 0;
};

class Particles {
 public:
  explicit Particles(std::uint64_t seed) : random_(seed) {}

  // Particles may be made ahead of their time, and are hidden until then.
  void spray(const Spray& spray, const Vec3& origin, const Vec3& direction, double time);
  void lay(const Trail& trail, const Stretch& stretch, TrailProgress& progress);

  void expire(double time);
  void show(double time, Scene& scene);

 private:
  struct Flight {
    Lifetime life;
    Vec3 origin, velocity, acceleration;
    float alpha;
    std::uint8_t colour;
  };

  bool is_full() const { return flights_.size() >= kMaxParticles; }
  float pick(Range range) { return range.least + random_.up_to(range.most - range.least); }
  void launch(const Spray& spray, const Vec3& origin, Vec3 direction, double time);

  Random random_;
  std::vector<Flight> flights_;
};

// Two unit vectors at right angles to each other and to the unit vector `along`.
std::array<Vec3, 2> across(const Vec3& along);

}  // namespace bulkhead::view
