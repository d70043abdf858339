#include "host/server/match/trial.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "host/server/match/loading_steps.h"
#include "host/server/saves/save_folder.h"
#include "host/server/saves/save_terms.h"
#include "host/server/saves/work_folder.h"

namespace bulkhead {
namespace {

constexpr int kFramesOnTrial = 10;

// The cvars as they will be once the plan has taken over.
std::vector<Cvar> cvars_for(const Plan& plan, const Services& services) {
  const Settings& settings = services.settings;
  const Mod& mod = *plan.mod;
  Savegame::Texts changes =
      plan.save ? cvars_to_load(*plan.save, services.cvars, settings) : Savegame::Texts();
  changes[settings.game.name] = mod.game;
  changes[settings.gamedir.name] = mod.gamedir();
  changes[settings.fs_gamedir.name] = mod.full_gamedir();
  changes[settings.basedir.name] = mod.files->folders().basedir;

  std::vector<Cvar> cvars = services.cvars.share_all();
  for (Cvar& cvar : cvars) {
    cvar.value = std::exchange(cvar.latched, std::nullopt).value_or(cvar.value);
    if (const auto change = changes.extract(cvar.name))
      std::ignore = cvar.set(change.mapped(), SetMode::kForced);
  }
  for (const auto& [name, value] : changes) {
    Cvar cvar{name, value, std::nullopt};
    if (cvar.check() && cvars.size() < kMaxCvars) cvars.push_back(std::move(cvar));
  }
  return cvars;
}

std::vector<Input> inputs_to_try(const Plan& plan) {
  const int slots = plan.save->label.slots;
  std::vector<Input> inputs = inputs_to_boot(plan, slots);
  const auto append = [&](const std::vector<Input>& more) {
    inputs.insert(inputs.end(), more.begin(), more.end());
  };
  append(inputs_to_spawn(plan, Level(plan.map, slots, 0), 0));
  if (const auto visit = plan.save->unit.find(level_file(plan.map->name)); visit != plan.save->unit.end())
    append(inputs_to_restore(plan, visit->second, 1));
  inputs.insert(inputs.end(), kFramesOnTrial, {input::RunFrame{}});
  return inputs;
}

}  // namespace

Result<std::unique_ptr<Trial>> Trial::start(const Plan& plan, Launcher& launcher, const Services& services) {
  std::unique_ptr<Trial> trial(new Trial);
  Mod mod = *plan.mod;
  if (const Status apart = plan.save ? trial->isolate(mod, *plan.save) : kOk; !apart) return apart.error();
  Result<std::unique_ptr<Supervisor>> process = launcher.start(mod, mod.terms);
  if (!process) return process.error();
  trial->process_ = std::move(*process);

  Request request{cvars_for(plan, services), plan.save ? inputs_to_try(plan) : std::vector<Input>()};
  request.inputs.insert(request.inputs.begin(), {launcher.load(mod, input::Hashing::kNone)});
  trial->process_->send(std::move(request), services.now,
                        Settings::milliseconds(services.settings.game_load_timeout));
  return trial;
}

Trial::~Trial() {
  process_.reset();
  std::error_code left_for_the_next_save;
  if (!scratch_.empty()) std::filesystem::remove_all(scratch_, left_for_the_next_save);
}

// The folder is beside moddata, so that what has room here has room there.
Status Trial::isolate(Mod& mod, const Savegame& save) {
  const GameFolders& folders = mod.files->folders();
  std::uint64_t bytes = bytes_beside_work_folder(folders);
  for (const auto& [name, content] : save.files) bytes += content->size();
  if (bytes >= mod.terms.limits.disk)
    return fail("its files do not fit beside the mod's others; raise sv_game_disk to {}", (bytes >> 20) + 1);
  if (!folders.can_write_mod_data()) return fail("{} cannot be written", folders.mod_data().string());

  const std::filesystem::path parent = SaveFolder(folders).path();
  std::string name = parent / ".trial-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    return fail("no folder can be made in {}: {}", parent.string(), std::strerror(errno));
  scratch_ = name;
  mod.own_place = {scratch_ / kModDataName, true};
  mod.terms.network.clear();
  for (FolderGrant& grant : mod.terms.folders) grant.writable = false;
  return kOk;
}

}  // namespace bulkhead
