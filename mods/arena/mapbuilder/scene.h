// A map's source, read and checked.
#pragma once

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
};

struct Scene {
  std::vector<Texture> textures;
  std::vector<Model> models;              // The first is the world, whose first shape is the rock.
  std::vector<script::Options> entities;  // The first is worldspawn.
  std::vector<Light> lights;
  std::optional<Light> sun;
  float ambient = 0;
};

Result<Scene> read_scene(std::string_view source);

}  // namespace bulkhead::mapbuilder
