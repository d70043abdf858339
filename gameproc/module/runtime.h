#pragma once

#include <csetjmp>
#include <memory>
#include <set>
#include <thread>

#include "gameproc/heap/tag_heap.h"
#include "gameproc/module/custom_sender.h"
#include "gameproc/module/cvar_mirror.h"
#include "gameproc/module/effect_log.h"
#include "gameproc/module/frame_times.h"
#include "shared/abi/game.h"
#include "shared/console/tokens.h"
#include "shared/movement/pmove.h"
#include "shared/protocol/configstrings.h"
#include "shared/world/world.h"

namespace bulkhead {

// All that the imports answer from. Checks made here are a courtesy to the mod's author: the mod can
// overwrite any of this, so the host checks again.
class Runtime {
 public:
  explicit Runtime(Board& board) : effects(board), cvars(effects) {}

  EffectLog effects;
  CvarMirror cvars;
  CustomSender custom{*this};
  FrameTimer frame_timer;
  TagHeap heap;
  Configstrings configstrings;
  MoveRules move_rules;
  Writer message;                  // What the Write functions have built.
  Words words;                     // Of the command being run.
  std::set<ClientSlot> connected;  // Those that the mod has accepted, and has not been told are gone.
  int max_clients = 0;
  GameExport* exports = nullptr;
  // While a new build's Init runs beside the match: the serial of the match's last block. The imports then
  // change nothing that the match has, and only register what is new.
  std::optional<std::uint64_t> rehearsing_after;

  void enter_level(std::unique_ptr<Map> map);
  // Unlinks everything and closes all portals.
  void reset_world();
  bool has_world() const { return world_ != nullptr; }
  // These raise an error before the first level.
  const Map& map();
  World& world() {
    if (!has_world()) map();
    return *world_;
  }

  // The array as of the last refresh. A mod may move it in any call.
  const EdictArray& edicts() const { return edicts_; }
  void refresh_edicts();
  // After a reload has moved it, with all that it held.
  void follow_edicts();

  // The number of an edict that the mod passed to `import`. For any other pointer, -1 and a warning.
  int index_of(const Edict* edict, std::string_view import) {
    const int index = edicts_.index_of(edict);
    return index >= 0 ? index : index_after_refresh(edict, import);
  }
  // The same, for an edict that should be a player's.
  std::optional<ClientSlot> slot_of(const Edict* edict, std::string_view import);

  bool on_main_thread() const { return std::this_thread::get_id() == main_thread_; }

  // Runs `call`, which enters the mod, and returns the text of an error that it raised. No exception may
  // unwind the mod's C frames, so an error leaves by longjmp, and whatever was on the stack is abandoned with
  // the process.
  std::optional<std::string> guard(const std::function<void()>& call);

  template <typename... Args>
  [[noreturn]] void raise(fmt::format_string<Args...> format, Args&&... args) {
    error_ = fmt::format(format, std::forward<Args>(args)...);
    leave();
  }

 private:
  int index_after_refresh(const Edict* edict, std::string_view import);
  [[noreturn]] void leave();

  std::unique_ptr<Map> map_;
  std::unique_ptr<World> world_;
  EdictArray edicts_;
  std::thread::id main_thread_ = std::this_thread::get_id();
  std::jmp_buf way_out_{};
  std::string error_;
};

}  // namespace bulkhead
