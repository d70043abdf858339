#include "host/server/saves/saves.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "host/server/saves/save_commands.h"
#include "host/server/saves/save_folder.h"
#include "host/server/saves/save_terms.h"
#include "host/server/saves/work_folder.h"

namespace bulkhead {
namespace {

constexpr Duration kStoringPoll = std::chrono::milliseconds(5);
constexpr int kMostCheckpointsForSave = 3;
constexpr int kHealthStat = 1;

template <typename Call>
bool has_run(const Step& step) {
  return std::ranges::any_of(step.request.inputs, &Input::is<Call>);
}

}  // namespace

Saves::Saves(Console& console, Services& services, Match& match, Roster& roster, Orders& orders)
    : services_(services),
      match_(match),
      roster_(roster),
      autosave_(services.cvars.declare(
          {.name = "sv_autosave",
           .initial = "1",
           .help = "Whether a single-player or coop game is saved as save0 whenever it enters a level.",
           .check = number_between(0, 1)})) {
  declare_save_commands(console, services, match, orders);
}

bool Saves::advance() {
  const auto is_stored = [&] {
    return storing_->outcome.wait_for(Duration::zero()) == std::future_status::ready;
  };
  if (storing_ && services_.tape.observe(Tape::Subject::kThread, is_stored)) {
    Storing stored = *std::exchange(storing_, std::nullopt);
    conclude(stored.request, stored.outcome.get());
    return true;
  }
  if (match_.due_saves.empty()) return false;
  const SaveRequest& request = match_.due_saves.front();
  if (!match_.playing() || (asked_ && asked_ != match_.game->id())) {
    conclude(take_first(), fail("the level has ended"));
    return true;
  }
  if (asked_ || storing_ || match_.game->busy() || match_.frame_is_urgent()) return false;

  const Status fit = check_state(request);
  if (request.autosave && (!fit || !autosave_.is_on())) {
    take_first();
  } else if (!fit) {
    conclude(take_first(), fit);
  } else {
    if (has_checkpoint()) ask_mod(request);
    return false;
  }
  return true;
}

Time Saves::deadline() const { return storing_ ? services_.now + kStoringPoll : kNever; }

Status Saves::check_state(const SaveRequest& request) const {
  if (!match_.is_campaign()) return fail("only single-player and coop games can be saved");
  if (request.autosave) return kOk;
  if (!match_.interludes.empty()) return fail("the level has not begun");
  if (roster_.size() > 1) return kOk;
  const Client* player = roster_.at(kLocalSlot);
  const Snapshot::Player& seen = match_.level->snapshot.players.front();
  if (player == nullptr || !player->spawned() || !seen.present) return fail("the level has not begun");
  return seen.state.stats[kHealthStat] > 0 ? Status(kOk) : fail("you are dead");
}

// Also true once it is clear that there will be none.
bool Saves::has_checkpoint() {
  const Checkpoints& checkpoints = match_.game->checkpoints();
  if (checkpoints.replayable()) return true;
  if (checkpoints.one_is_coming()) return false;
  if (checkpoints_tried_++ >= kMostCheckpointsForSave) return true;
  match_.game->make_checkpoint(services_.now, Settings::milliseconds(services_.settings.game_timeout));
  return false;
}

// The step has no frame, so the host's part of the level is of the same moment as the mod's.
void Saves::ask_mod(const SaveRequest& request) {
  const Mod& mod = *match_.plan.mod;
  if (!request.autosave)
    match_.tell({input::WriteLevel{path_for_mod(mod, level_file(match_.level->file->name)), true}});
  match_.tell({input::WriteGame{path_for_mod(mod, kGameFile), request.autosave}});
  match_.send_step(services_.settings.game_load_timeout);
  asked_ = match_.game->id();
}

void Saves::note_step(const Step& step) {
  if (has_run<input::WriteLevel>(step) && !services_.settings.deathmatch.is_on())
    match_.unit[level_file(match_.level->file->name)] = match_.level->save(stamp_of(*match_.plan.mod));
  if (asked_ != match_.game->id()) return;
  if (!services_.settings.game_checkpoints.is_on()) match_.game->drop_checkpoints();

  SaveRequest request = take_first();
  Result<Savegame> collected = collect(request, step);
  if (!collected) return conclude(request, collected.error());
  const auto save = std::make_shared<const Savegame>(std::move(*collected));
  if (request.autosave) match_.plan.save = save;
  const auto store = [folder = SaveFolder(match_.files().folders()), name = request.name, save] {
    return folder.write(name, *save);
  };
  storing_.emplace(Storing{std::move(request), std::async(std::launch::async, store)});
}

Result<Savegame> Saves::collect(const SaveRequest& request, const Step& step) const {
  if (!has_run<input::WriteGame>(step)) return fail("the mod failed in WriteGame");
  if (!request.autosave && !has_run<input::WriteLevel>(step)) return fail("the mod failed in WriteLevel");
  Result<Savegame::Files> files = read_work_folder(match_.files().folders(), match_.unit);
  if (!files) return files.error();

  const Level& level = *match_.level;
  Savegame save;
  save.files = std::move(*files);
  const auto lacks = [&](const std::string& name) {
    return !save.files.contains(name) || save.files[name]->empty();
  };
  if (lacks(std::string(kGameFile)) || (!request.autosave && lacks(level_file(level.file->name))))
    return fail(
        "the mod wrote nothing whole; it may have no savegames, or the disk or sv_game_disk may be full");
  save.unit = match_.unit;
  std::erase_if(save.unit, [&](const auto& visit) { return lacks(visit.first); });

  save.label = {std::time(nullptr), request.autosave, roster_.size(), level.file->name,
                std::string(level.configstrings[kCsName])};
  save.spawn_point = match_.plan.spawn_point;
  record_build(save, *match_.plan.mod);
  save.cvars = cvars_to_save(services_.cvars);
  save.players = level.awaited;
  save.players.resize(roster_.size());
  for (const Client* client : roster_.players()) save.players[number(client->slot)] = client->name;
  return save;
}

SaveRequest Saves::take_first() {
  SaveRequest request = std::move(match_.due_saves.front());
  match_.due_saves.pop_front();
  asked_.reset();
  checkpoints_tried_ = 0;
  return request;
}

void Saves::conclude(const SaveRequest& request, const Status& outcome) {
  if (request.autosave) {
    if (!outcome) services_.log.warn_once("there is no autosave of this level: " + outcome.error().message);
    return;
  }
  const std::string line = outcome ? "Saved " + request.name : "Not saved: " + outcome.error().message;
  services_.notify(line);
  report(services_.log, request.asker, line);
}

}  // namespace bulkhead
