// A map's source, read and checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mods/arena/mapbuilder/geometry.h"
#include "mods/arena/mapbuilder/script.h"

namespace bulkhead::mapbuilder {

struct Texture {
  std::string name;
  int flags = 0;
  bool is_aligned = false, is_sideways = false;
  Bounds frame{};  // On each side of this box, the picture starts at the top left corner.
};

// A room or a box replaces what was there before. Any other shape is a filler: it adds its contents to the
// air.
struct Shape {
  Volume volume;
  Bounds box;
  int contents = 0;  // 0 for a room.
  int line = 0;

  bool is_rock() const { return line == 0; }
  bool is_room() const { return contents == 0; }
  bool is_filler() const;
  bool is_portal() const;
};

struct Model {
  std::vector<Shape> shapes;
  Vec3 origin;
};

struct Light {
  Vec3 place;  // For the sun, its direction.
  float radius = 0;
  Vec3 colour;
  Vec3 aim;  // Zero if it shines every way.
  std::uint8_t style = 0;
};

struct Scene {
  std::vector<Texture> textures;
  std::vector<Model> models;              // The first is the world, whose first shape is the rock.
  std::vector<script::Options> entities;  // The first is worldspawn.
  std::vector<Light> lights;
  std::optional<Light> sun;
  float ambient = 0, falloff = 1;
  Vec3 bounce, skylight;
};

Result<Scene> read_scene(std::string_view source);

}  // namespace bulkhead::mapbuilder
