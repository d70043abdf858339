#pragma once

#include "host/client/module/module_link.h"
#include "mods/arena/mapbuilder/build_map.h"
#include "shared/console/console.h"
#include "tests/client/fakes/fakes.h"
#include "tests/support/quakec.h"

namespace bulkhead::testing {

// A client module in its real, confined process, with a client that is only data.
//
// The map is a room from (-256 -256 0) to (256 256 256), with a step 16 high from x = 128 on, and a door,
// "*1". The player is in slot 0, and stands at (0 0 24).
class Workshop {
 public:
  Workshop() {
    level->slot = 0;
    level->configstrings.set(kCsModels + 1, "maps/room.bsp");
    level->configstrings.set(kCsModels + 2, "*1");
    level->configstrings.set(kCsModels + 3, "models/theirs.md2");
    level->configstrings.set(kCsMaxClients, "8");
    level->frame.number = 100;
    level->frame.player.origin = {0, 0, 24 * 8 + 1};
    level->frame.player.gravity = 800;
  }

  void load(std::string_view code, bool is_native = false) {
    link_.reset();
    code_ = {"module", is_native, Bytes(code.begin(), code.end())};
    link_.emplace(means_, code_);
  }

  ModuleLink::Reply turn(std::vector<ModuleEvent> events = {}, Duration patience = std::chrono::seconds(30)) {
    link_->send(situation, events);
    situation.time += situation.tick.game();
    return link_->await(patience);
  }

  ModuleLink::Reply last_turn() {
    link_->send_last();
    return link_->await(std::chrono::seconds(30));
  }

  static const Bytes& map() {
    static const Bytes kMap = *build_map(R"(
      room -256 -256 0  256 256 256
      box 128 -256 0  256 256 16
      entity func_door {
        box -200 -32 0  -184 32 128
      }
      entity info_player_deathmatch origin="0 0 24"
    )");
    return kMap;
  }

  std::unique_ptr<LevelState> level = std::make_unique<LevelState>();
  Situation situation{*level, map(), false, true, {}, {0.02F, 1}, 10, {0, 0, 46}, {}, 60, {640, 480}};
  FakeAssets assets;
  Console console;
  Bindings bindings;

 private:
  EventLoop loop_;
  ModuleLink::Means means_{loop_, BULKHEAD_GAME_PROCESS, assets, console.cvars(), bindings, 1};
  ModuleCode code_;
  std::optional<ModuleLink> link_;
};

}  // namespace bulkhead::testing
