// Particles that hold a shape. They go straight into one scene, and nothing of them is kept.
#pragma once

#include "host/client/view/particles.h"

namespace bulkhead::view {

struct Sphere {
  int count = 0;
  Colours colours{};
  float radius = 0;
};

// The same `random` puts each particle at the same place on the sphere.
void show_sphere(const Sphere& sphere, const Vec3& centre, float alpha, Random random, Scene& scene);
void show_dotted_line(const Vec3& from, const Vec3& to, const Colours& colours, Random random, Scene& scene);

// They gather, stay and leave again in each minute of their age.
void show_flies(const Vec3& centre, double age, Scene& scene);
void show_bfg_cloud(const Vec3& centre, Scene& scene);
// Rings that run away from the player's own heat beam.
void show_heat_rings(const Vec3& muzzle, const Vec3& direction, Scene& scene);

}  // namespace bulkhead::view
