#pragma once

#include <map>
#include <optional>
#include <utility>

#include "gameproc/autopsy/crash_note.h"
#include "gameproc/module/edict_share.h"
#include "gameproc/module/lineage.h"
#include "gameproc/module/runtime.h"
#include "gameproc/symbols/debug_file.h"
#include "ipc/rpc/game.capnp.h"

namespace bulkhead {

// Serves the host's steps: turns each input into a call of the mod, and makes the writes that an engine owes
// to edicts.
class GameService final : public rpc::Game::Server {
 public:
  // `stack_base` is an address on the stack, above every step.
  GameService(int region, const void* stack_base);

  // Whether the last step asked for a standby. It says so once.
  bool take_standby_request() { return std::exchange(standby_wanted_, false); }
  std::span<std::byte> shared_pages() const { return share_.pages(); }

 protected:
  kj::Promise<void> step(StepContext context) override;

 private:
  void run(rpc::Input::Reader input);
  void run_for_client(rpc::Input::Reader input);

  void load(rpc::Input::Load::Reader input);
  void init(int max_clients);
  void inspect_entity(int number);
  void shut_down();
  void spawn_entities(rpc::Input::Level::Reader level);
  void mark_baselines();
  void run_frame(capnp::List<rpc::Input::Ping>::Reader pings);
  void write_game(rpc::Input::WriteGame::Reader input);
  void write_level(capnp::Text::Reader path, bool with_clients);
  void put_file(rpc::Input::PutFile::Reader input);
  void read_level(rpc::Input::SavedLevel::Reader level);
  void connect(ClientSlot slot, rpc::Input::ClientConnect::Reader input);
  void describe_code(rpc::Input::DescribeCode::Reader input);

  // Calls an export, unless the mod left it out.
  template <typename... Parameters, typename... Arguments>
  [[gnu::noinline]] void call(void (*GameExport::*function)(Parameters...), Arguments... arguments) {
    const void* const outer = move_stack_base(__builtin_frame_address(0));
    if (runtime_.exports->*function != nullptr) (runtime_.exports->*function)(arguments...);
    move_stack_base(outer);
    runtime_.refresh_edicts();
  }

  Edict& edict_of(ClientSlot slot) const { return runtime_.edicts()[number(entity_of(slot))]; }
  int edicts_in_use() const;
  void clear_events();
  void publish_frame();
  void describe_world(rpc::Answer::Completed::Builder answer);

  EdictShare share_;
  Runtime runtime_;
  Lineage lineage_{runtime_, share_.board().progress.clock};
  std::optional<Lineage::Refusal> refusal_;
  std::uint64_t frames_run_ = 0, frame_divisor_ = 1;  // Of this level.
  bool events_are_spent_ = false, standby_wanted_ = false;
  rpc::Input::Hashing hashing_ = rpc::Input::Hashing::NONE;

  std::map<std::string, DebugFile> debug_files_;
  // A mod may keep pointers into these for the length of the level.
  std::string map_name_, entities_, spawn_point_;
};

}  // namespace bulkhead
