#include "gameproc/module/game_service.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <utility>

#include "gameproc/autopsy/crash_note.h"
#include "gameproc/checkpoint/clock_tape.h"
#include "gameproc/heap/allocations.h"
#include "gameproc/module/imports.h"
#include "gameproc/module/repairs.h"
#include "gameproc/module/save_files.h"
#include "gameproc/module/world_hash.h"
#include "gameproc/reload/inspect.h"
#include "ipc/rpc/convert.h"
#include "ipc/rpc/limits.h"
#include "shared/abi/features.h"
#include "shared/protocol/info_string.h"

namespace bulkhead {
namespace {

using Input = rpc::Input;

// Mods edit a userinfo in place, and some read a second string after its NUL.
class UserinfoBuffer {
 public:
  explicit UserinfoBuffer(std::string_view userinfo, std::string_view extra = {}) {
    const std::size_t length = userinfo.copy(text_.data(), kMaxInfoString - 1);
    extra.copy(&text_[length + 1], kMaxInfoString - 1);
  }

  char* data() { return text_.data(); }
  std::string_view text() const { return {text_.data(), strnlen(text_.data(), 2 * kMaxInfoString)}; }

 private:
  std::array<char, 4 * kMaxInfoString> text_{};
};

void set_all(Configstrings& configstrings, capnp::List<rpc::Configstring>::Reader list) {
  configstrings = {};
  for (const auto entry : list) configstrings.set(entry.getIndex(), from_rpc(entry.getText()));
}

std::vector<ClockReading> readings_from(capnp::List<rpc::Step::ClockReading>::Reader list) {
  std::vector<ClockReading> readings;
  for (const auto in : list) readings.push_back(from_rpc(in));
  return readings;
}

}  // namespace

GameService::GameService(int region, const void* stack_base) : share_(region), runtime_(share_.board()) {
  prepare_crash_note(share_.board().progress.crash, runtime_.edicts(), stack_base);
}

kj::Promise<void> GameService::step(StepContext context) {
  const std::clock_t began = std::clock();
  const auto request = context.getParams().getStep();
  auto answer = context.getResults().initAnswer();
  runtime_.effects.begin_step(context.getResultsOrphanage());
  for (const auto cvar : request.getCvars()) runtime_.cvars.update(from_rpc(cvar));

  std::optional<ClockTape> tape(std::in_place, share_.board().progress.clock,
                                readings_from(request.getClock()));
  const std::optional<std::string> error = runtime_.guard([&] {
    if (events_are_spent_) clear_events();
    const auto inputs = request.getInputs();
    for (unsigned i = 0; i < inputs.size() && !refusal_; i++) {
      runtime_.effects.begin_input(i);
      run(inputs[i]);
    }
  });
  tape.reset();

  if (error || refusal_) {
    runtime_.effects.abandon_step();
    if (error) {
      answer.setError(to_rpc(*error));
    } else {
      refusal_->is_misfit ? answer.setMisfit(to_rpc(refusal_->reason))
                          : answer.setRefusal(to_rpc(refusal_->reason));
    }
    return kj::READY_NOW;
  }
  auto completed = answer.initCompleted();
  describe_world(completed);
  runtime_.effects.finish_step(completed);
  completed.setCpuMicroseconds(std::clock() - began);
  standby_wanted_ = context.getParams().getLeaveStandby();
  return kj::READY_NOW;
}

void GameService::run(Input::Reader input) {
  switch (input.which()) {
    case Input::LOAD:
      return load(input.getLoad());
    case Input::INIT:
      return init(input.getInit().getMaxClients());
    case Input::SHUTDOWN:
      return shut_down();
    case Input::SPAWN_ENTITIES:
      return spawn_entities(input.getSpawnEntities());
    case Input::MARK_BASELINES:
      return mark_baselines();
    case Input::RUN_FRAME:
      return run_frame(input.getRunFrame());
    case Input::WRITE_GAME:
      return write_game(input.getWriteGame());
    case Input::READ_GAME:
      return call(&GameExport::read_game, std::string(input.getReadGame().cStr()).data());
    case Input::WRITE_LEVEL:
      return write_level(input.getWriteLevel(), false);
    case Input::WRITE_LEVEL_WITH_CLIENTS:
      return write_level(input.getWriteLevelWithClients(), true);
    case Input::PUT_FILE:
      return put_file(input.getPutFile());
    case Input::READ_LEVEL:
      return read_level(input.getReadLevel());
    case Input::SERVER_COMMAND:
      runtime_.words = from_rpc(input.getServerCommand());
      return call(&GameExport::server_command);
    case Input::FLUSH_FILES:
      return static_cast<void>(std::fflush(nullptr));
    case Input::REMOVE_ENTITY:
      return remove_entity(runtime_, input.getRemoveEntity());
    case Input::RESTATE:
      return restate(runtime_, input.getRestate());
    case Input::DESCRIBE_CODE:
      return describe_code(input.getDescribeCode());
    case Input::RELOAD:
      refusal_ =
          lineage_.reload(input.getReload().getLibrary().cStr(), Placer(input.getReload().getPlacement()));
      return;
    case Input::INSPECT:
      return inspect_entity(input.getInspect());
    default:
      return run_for_client(input);
  }
}

void GameService::run_for_client(Input::Reader input) {
  const auto slot = static_cast<ClientSlot>(input.getClient());
  Edict* const edict = &edict_of(slot);
  switch (input.which()) {
    case Input::CLIENT_CONNECT:
      return connect(slot, input.getClientConnect());
    case Input::CLIENT_USERINFO_CHANGED: {
      UserinfoBuffer userinfo(from_rpc(input.getClientUserinfoChanged()));
      call(&GameExport::client_userinfo_changed, edict, userinfo.data());
      return runtime_.effects.reply(true, userinfo.text());
    }
    case Input::CLIENT_BEGIN:
      edict->s.number = number(entity_of(slot));
      return call(&GameExport::client_begin, edict);
    case Input::CLIENT_COMMAND:
      runtime_.words = from_rpc(input.getClientCommand());
      return call(&GameExport::client_command, edict);
    case Input::CLIENT_THINK: {
      UserCmd move = from_rpc(input.getClientThink());
      runtime_.move_rules.style = {input.getClientThink().getStyle()};
      call(&GameExport::client_think, edict, &move);
      runtime_.move_rules.style = {};
      return;
    }
    case Input::CLIENT_DISCONNECT:
      runtime_.connected.erase(slot);
      share_.board().players[number(slot)].present = 0;
      return call(&GameExport::client_disconnect, edict);
    default:
      runtime_.raise("the game process is older than the server, and does not know its input {}",
                     +input.which());
  }
}

void GameService::load(Input::Load::Reader input) {
  hashing_ = input.getHashing();
  note_allocations();
  runtime_.heap.place(input.getPlacement());
  refusal_ = lineage_.load(input.getLibrary().cStr(), Placer(input.getPlacement()), input.getSeed());
}

void GameService::init(int max_clients) {
  lineage_.init();
  runtime_.max_clients = max_clients;
  runtime_.refresh_edicts();
  for (int i = 1; i <= max_clients; i++) runtime_.edicts()[i].s.number = i;
}

void GameService::shut_down() {
  if (runtime_.exports->shutdown != nullptr) runtime_.exports->shutdown();
  runtime_.exports = nullptr;
  lineage_.build().close();
  std::fflush(nullptr);  // The process is killed next, and mods count on exit() for this.
}

void GameService::spawn_entities(Input::Level::Reader level) {
  Result<std::unique_ptr<Map>> map = Map::load_again(ByteView(level.getBsp().begin(), level.getBsp().size()));
  if (!map) runtime_.raise("{}", map.error().message);
  runtime_.enter_level(std::move(*map));
  runtime_.move_rules.air_accelerate = level.getAirAccelerate();
  frame_divisor_ = std::max<int>(level.getFrameDivisor(), 1);
  frames_run_ = 0;
  set_all(runtime_.configstrings, level.getConfigstrings());
  map_name_ = from_rpc(level.getName());
  entities_ = from_rpc(level.getEntities());
  spawn_point_ = from_rpc(level.getSpawnPoint());
  call(&GameExport::spawn_entities, map_name_.data(), entities_.data(), spawn_point_.data());
}

void GameService::mark_baselines() {
  for (int i = 1; i < edicts_in_use(); i++) {
    Edict& edict = runtime_.edicts()[i];
    if (edict.inuse == 0 || (edict.s.modelindex[0] == 0 && edict.s.sound == 0 && edict.s.effects == 0))
      continue;
    edict.s.number = i;
    edict.s.old_origin = edict.s.origin;
  }
}

void GameService::run_frame(capnp::List<Input::Ping>::Reader pings) {
  for (const auto ping : pings) {
    GameClient* client = edict_of(static_cast<ClientSlot>(ping.getClient())).client;
    if (client != nullptr) client->ping = ping.getMilliseconds();
  }
  runtime_.custom.take_viewers(pings);
  runtime_.frame_timer.begin_frame(static_cast<float>(kFrameSeconds / frame_divisor_),
                                   runtime_.cvars["timescale"].number());
  call(&GameExport::run_frame);
  runtime_.custom.publish();
  publish_frame();
}

void GameService::write_game(Input::WriteGame::Reader input) {
  const Status written = write_save_file(input.getPath().cStr(), [&](char* file) {
    call(&GameExport::write_game, file, static_cast<int>(input.getAutosave()));
  });
  if (!written) runtime_.effects.warn("the game cannot be saved, since " + written.error().message);
}

// Unused, the players are left out of the file, so they come back at a spawn point and not as bodies.
void GameService::write_level(capnp::Text::Reader path, bool with_clients) {
  const int hidden = with_clients ? 0 : runtime_.max_clients;
  const Status written = write_save_file(path.cStr(), [&](char* file) {
    std::array<int, kMaxClients + 1> inuse{};
    for (int i = 1; i <= hidden; i++) inuse[i] = std::exchange(runtime_.edicts()[i].inuse, 0);
    call(&GameExport::write_level, file);
    for (int i = 1; i <= hidden; i++) runtime_.edicts()[i].inuse = inuse[i];
  });
  if (!written)
    runtime_.effects.warn("levels cannot be saved, so none can be returned to as it was: " +
                          written.error().message);
}

void GameService::put_file(Input::PutFile::Reader input) {
  const auto content = input.getContent();
  const Status written = put_save_file(input.getPath().cStr(), {content.begin(), content.size()});
  if (!written) runtime_.raise("{}", written.error().message);
}

void GameService::read_level(Input::SavedLevel::Reader level) {
  const bool saved = std::ifstream(level.getPath().cStr()).peek() != EOF;
  if (saved) runtime_.reset_world();
  set_all(runtime_.configstrings, level.getConfigstrings());
  for (const int portal : level.getOpenPortals()) runtime_.world().portals().set(portal, true);
  if (saved) call(&GameExport::read_level, std::string(level.getPath().cStr()).data());
}

void GameService::connect(ClientSlot slot, Input::ClientConnect::Reader input) {
  UserinfoBuffer userinfo(from_rpc(input.getUserinfo()), from_rpc(input.getExtra()));
  edict_of(slot).s.number = number(entity_of(slot));
  const auto client_connect = runtime_.exports->client_connect;
  const bool accepted = client_connect == nullptr || client_connect(&edict_of(slot), userinfo.data()) != 0;
  runtime_.refresh_edicts();
  if (accepted) {
    runtime_.connected.insert(slot);
    call(&GameExport::client_userinfo_changed, &edict_of(slot), userinfo.data());
  }
  runtime_.effects.reply(accepted, userinfo.text());
}

void GameService::describe_code(Input::DescribeCode::Reader input) {
  const std::string path(from_rpc(input.getFile()));
  std::string lines;
  for (const std::string& line :
       debug_files_.try_emplace(path, path).first->second.describe(input.getOffset()))
    lines += line + "\n";
  runtime_.effects.console_print(std::string_view(lines).substr(0, kMaxEffectBytes));
}

void GameService::inspect_entity(int number) {
  const Result<std::vector<std::string>> lines =
      number < runtime_.edicts().capacity
          ? inspect(lineage_.build(), runtime_.heap, runtime_.edicts(), number)
          : fail("the mod has entities 0 to {}", runtime_.edicts().capacity - 1);
  if (!lines) return runtime_.effects.console_print(fmt::format("game_inspect: {}\n", lines.error().message));
  for (const std::string& line : *lines) runtime_.effects.console_print(fmt::format("{:.1000}\n", line));
}

int GameService::edicts_in_use() const {
  return std::clamp(runtime_.exports->num_edicts, 0, runtime_.edicts().capacity);
}

// Only once the host has a frame that every client is sent, so that none misses an event.
void GameService::clear_events() {
  events_are_spent_ = false;
  for (int i = 0; i < edicts_in_use(); i++) runtime_.edicts()[i].s.event = 0;
}

void GameService::publish_frame() {
  if (frames_run_++ % frame_divisor_ == 0) events_are_spent_ = true;
  Board& board = share_.board();
  const EdictArray& edicts = runtime_.edicts();
  for (int i = 1; i < std::min(edicts_in_use(), kMaxEdicts); i++) {
    Edict& edict = edicts[i];
    if (edict.inuse != 0) edict.s.number = i;
    board.owners[i] = edict.owner != nullptr ? std::max(edicts.index_of(edict.owner), 0) : 0;
  }

  const bool has_client_num = Features{runtime_.cvars["g_features"].integer()}.has(Feature::kClientNum);
  for (const ClientSlot slot : runtime_.connected) {
    Board::Player& player = board.players[number(slot)];
    const GameClient* client = edict_of(slot).client;
    player.present = client != nullptr ? 1 : 0;
    if (client == nullptr) continue;
    player.state = client->ps;
    player.viewed_slot = has_client_num ? client->client_num : number(slot);
  }
}

void GameService::describe_world(rpc::Answer::Completed::Builder answer) {
  if (runtime_.exports == nullptr || runtime_.edicts().first == nullptr) return;
  if (hashing_ != Input::Hashing::NONE)
    hash_world(runtime_, edicts_in_use(),
               hashing_ == Input::Hashing::EVERYTHING ? &lineage_.build() : nullptr, answer.initHash());
  auto layout = answer.initEdicts();
  layout.setOffset(share_.share(runtime_.edicts()));
  layout.setStride(runtime_.edicts().stride);
  layout.setCount(edicts_in_use());
  layout.setInuseOffset(offsetof(Edict, inuse));
  layout.setPlacementOffset(offsetof(Edict, placement));
  layout.setSvflagsOffset(offsetof(Edict, svflags));
}

}  // namespace bulkhead
