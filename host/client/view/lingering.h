// Simple effects that stay where they were put for a while: lights, lasers, jets of steam, shock waves.
#pragma once

#include "host/client/view/swarms.h"

namespace bulkhead::view {

class Lingering {
 public:
  // An entity has one light at a time. Those of entity 0 do not replace each other.
  void add_light(int entity, const DynamicLight& light, Lifetime life) {
    const Light entry{life, entity, light};
    entity == 0 ? lights_.add(entry) : lights_.replace(entry);
  }
  void add_laser(const Beam& beam, Lifetime life) { lasers_.add({life, beam}); }
  // It sprays once in each frame of its life.
  void add_jet(const Spray& spray, const Vec3& origin, const Vec3& direction, Lifetime life) {
    jets_.add({life, spray, origin, direction, life.start});
  }
  // It grows from nothing to `sphere`.
  void add_wave(const Sphere& sphere, const Vec3& centre, Lifetime life) {
    waves_.add({life, sphere, centre});
  }

  void show(Particles& particles, Scene& scene) {
    const double time = scene.time;
    for (const Light& entry : lights_.alive_at(time)) scene.lights.push_back(entry.light);
    for (const Laser& laser : lasers_.alive_at(time)) scene.beams.push_back(laser.beam);
    for (Jet& jet : jets_.alive_at(time)) {
      // What was due more than a particle's life ago would be gone by now.
      jet.next = std::max(jet.next, time - jet.spray.life.most);
      while (jet.next <= time) {
        particles.spray(jet.spray, jet.origin, jet.direction, jet.next);
        jet.next += kFrameSeconds;
      }
    }
    for (const Wave& wave : waves_.alive_at(time)) {
      Sphere sphere = wave.sphere;
      sphere.radius *= wave.life.age(time) / wave.life.seconds;
      show_sphere(sphere, wave.centre, 1, Random::at(time, 0), scene);
    }
  }

 private:
  struct Light {
    Lifetime life;
    int key;
    DynamicLight light;
  };
  struct Laser {
    Lifetime life;
    Beam beam;
  };
  struct Jet {
    Lifetime life;
    Spray spray;
    Vec3 origin, direction;
    double next;
  };
  struct Wave {
    Lifetime life;
    Sphere sphere;
    Vec3 centre;
  };

  Pool<Light, 64> lights_;
  Pool<Laser, 64> lasers_;
  Pool<Jet, 32> jets_;
  Pool<Wave, 8> waves_;
};

}  // namespace bulkhead::view
