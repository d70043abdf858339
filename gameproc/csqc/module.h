#pragma once

#include <random>

#include "gameproc/csqc/lens.h"
#include "gameproc/csqc/program.h"
#include "gameproc/csqc/space.h"

namespace bulkhead::csqc {

// A running client module: all that its builtins act on.
struct Module {
  // What has been added since the scene was cleared.
  struct Scene {
    Lens lens;
    std::vector<Drawing::Model> models;
    std::vector<Drawing::Light> lights;
  };

  Module(std::unique_ptr<Map> level, std::unique_ptr<Program> code, rpc::Turn::Start::Reader start)
      : map(std::move(level)), program(std::move(code)), outlook(start), random(start.getSeed()) {}

  // Calls the function in a field of `entity`, if there is one, with that as `self`.
  void call_field(Cell entity, Field field, Cell other = 0);
  void remove(Cell entity);

  std::unique_ptr<Map> map;
  std::unique_ptr<Program> program;
  Variables& variables = program->variables;
  Outlook outlook;
  Report report;
  Assets assets{outlook.configstrings, report};
  Entities entities{variables};
  Space space{*map, variables, entities, assets};
  KnownWorld servers_world{*map};  // The server does not move the player round the module's entities.

  Scene scene;
  std::vector<Drawing::Model> statics;
  std::optional<Reader> message;  // During CSQC_Ent_Update.
  std::vector<std::string> tokens;
  Vec3 pointer;
  bool wants_keys = true;
  std::mt19937 random;
};

}  // namespace bulkhead::csqc
