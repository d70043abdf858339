#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <memory>
#include <ostream>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "map_editor.h"
#include "shared/abi/contents.h"
#include "shared/world/world.h"

namespace bulkhead {

inline void PrintTo(const Vec3& v, std::ostream* out) { *out << v[0] << ' ' << v[1] << ' ' << v[2]; }

namespace testing {

inline constexpr Vec3 kWest{-128, 0, 64};  // Places in kTwoRooms.
inline constexpr Vec3 kEast{128, 0, 64};
inline constexpr Vec3 kRock{0, 200, 64};
inline constexpr Bounds kPlayer{{-16, -16, -24}, {16, 16, 32}};

inline std::unique_ptr<Map> load(const MapEditor& editor = MapEditor()) {
  Result<std::unique_ptr<Map>> map = Map::load(editor.file());
  if (!map) throw std::runtime_error(map.error().message);
  return *std::move(map);
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(engine_); }

  Vec3 in(const Vec3& mins, const Vec3& maxs) {
    return {between(mins[0], maxs[0]), between(mins[1], maxs[1]), between(mins[2], maxs[2])};
  }
  Vec3 in(const Map& map) { return in(map.model(0).mins, map.model(0).maxs); }
  Vec3 within(float reach) { return in({-reach, -reach, -reach}, {reach, reach, reach}); }

  // Such as a mod's broken arithmetic makes.
  Vec3 wild() {
    using Limits = std::numeric_limits<float>;
    constexpr std::array kValues = {0.0f,
                                    64.0f,
                                    -100.0f,
                                    1e12f,
                                    Limits::max(),
                                    Limits::lowest(),
                                    Limits::denorm_min(),
                                    Limits::infinity(),
                                    -Limits::infinity(),
                                    Limits::quiet_NaN()};
    return {kValues[below(kValues.size())], kValues[below(kValues.size())], kValues[below(kValues.size())]};
  }

 private:
  std::mt19937 engine_;
};

// A world with its map and a mod's edicts.
struct Level {
  struct ModEdict {
    Edict edict;
    std::array<char, 40> own_fields;
  };

  explicit Level(std::unique_ptr<Map> loaded = load()) : map(std::move(loaded)) { world.set_edicts(array()); }

  EdictArray array() { return {&storage[0].edict, sizeof(ModEdict), static_cast<int>(storage.size())}; }
  Edict& operator[](int number) { return storage.at(number).edict; }

  Edict& spawn(int number, const Vec3& origin, const Bounds& box = kPlayer, Solid solid = Solid::kBox) {
    Edict& edict = (*this)[number];
    edict.inuse = 1;
    edict.solid = solid;
    edict.s.origin = origin;
    edict.mins = box.mins;
    edict.maxs = box.maxs;
    world.link(edict);
    return edict;
  }

  Edict& spawn_door(int number, const Vec3& origin = {}) {
    (*this)[number].s.modelindex[0] = 2;
    return spawn(number, origin, {map->model(1).mins, map->model(1).maxs}, Solid::kBsp);
  }

  Trace shoot(const Vec3& from, const Vec3& to, const Edict* skip = nullptr, int mask = kMaskShot) {
    return world.trace(from, {}, {}, to, skip, mask);
  }

  std::vector<int> find(const Bounds& box = Bounds{}.grown(4096), AreaType type = AreaType::kSolid) {
    std::array<Edict*, 64> found{};
    std::vector<int> numbers(world.box_edicts(box.mins, box.maxs, found, type));
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = array().index_of(found[i]);
    return numbers;
  }

  std::unique_ptr<Map> map;
  std::vector<ModEdict> storage{64};
  std::vector<std::string> warnings;
  World world{*map, [this](std::string_view text) { warnings.emplace_back(text); }};
};

}  // namespace testing
}  // namespace bulkhead
