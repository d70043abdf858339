#include "host/server/match/loading_steps.h"

#include "host/server/saves/savegame.h"

namespace bulkhead {
namespace {

constexpr int kSettlingFrames = 2;  // Items drop to the floor and doors find their teams.
constexpr std::size_t kFramesAway =
    100;  // At 10 a second: what passes in a level while the players are in another.

}  // namespace

// The game process writes the save's files itself. So its quota counts them, and a journal has them.
std::vector<Input> inputs_to_boot(const Plan& plan, int slots) {
  if (!plan.save) return {{input::Init{slots}}};
  std::vector<Input> inputs;
  for (const auto& [name, content] : plan.save->files)
    inputs.push_back({input::PutFile{path_for_mod(*plan.mod, name), content}});
  inputs.push_back({input::Init{slots}});
  inputs.push_back({input::ReadGame{path_for_mod(*plan.mod, kGameFile)}});
  return inputs;
}

std::vector<Input> inputs_to_spawn(const Plan& plan, const Level& level, float air_accelerate) {
  const MapFile& map = *plan.map;
  std::vector<Input> inputs{
      {input::SpawnEntities{map.name, map.shape, map.entities, plan.spawn_point, level.list_configstrings(),
                            air_accelerate, level.frame_divisor, map.digest.get().fingerprint}}};
  inputs.insert(inputs.end(), kSettlingFrames, {input::RunFrame{}});
  inputs.push_back({input::MarkBaselines{}});
  return inputs;
}

std::vector<Input> inputs_to_restore(const Plan& plan, const Visit& visit, int frame_divisor) {
  std::vector<Input> inputs{{input::ReadLevel{path_for_mod(*plan.mod, level_file(plan.map->name)),
                                              visit.configstrings, visit.open_portals}}};
  if (!plan.resumes_play()) inputs.insert(inputs.end(), kFramesAway * frame_divisor, {input::RunFrame{}});
  return inputs;
}

}  // namespace bulkhead
