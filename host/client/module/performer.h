#pragma once

#include <deque>
#include <set>

#include "host/client/play/facilities.h"
#include "host/client/view/world_view.h"
#include "ipc/rpc/outcome.h"
#include "shared/console/cvar_table.h"

namespace bulkhead {

// Carries out the deeds of one run of a client module, with a server's rights, and keeps what lasts of them.
class Performer {
 public:
  static constexpr std::size_t kMostCommands = 256, kMostLoops = 64, kMostSoundsInTurn = 64;
  // As few as while a level loads, so that the window keeps answering. The others wait for later turns.
  static constexpr int kMostLoadsInTurn = 24;

  struct Access {
    CvarTable& cvars;
    std::function<void(std::string_view text)> stuff;  // Queues text for the console, with a server's rights.
    std::function<bool(std::string_view name)> is_engines_name;
  };

  // In a demo, no command is run.
  Performer(Facilities& facilities, const Access& access, bool is_demo)
      : facilities_(facilities), access_(access), is_demo_(is_demo) {}

  // Without a view, nothing is loaded, seen or heard.
  void perform(const Outcome& outcome, WorldView* view);
  bool is_in_demo() const { return is_demo_; }

  // Those that have been loaded, by the names that the renderer takes.
  std::vector<std::string> models, pictures;
  std::set<std::string, std::less<>> commands;  // In lower case.
  ViewOverrides overrides;

 private:
  void print(std::string_view text) { facilities_.output.write_for_server(text, facilities_.now); }
  void perform_at_console(const Deed& deed);
  void perform_in_world(const Deed& deed, WorldView& view);
  void add_command(const std::string& name);
  void load_some();
  SoundId sound_named(const std::string& name);
  void play(const deed::Sound& sound);

  Facilities& facilities_;
  const Access& access_;
  bool is_demo_;
  std::set<std::string> sounds_;
  std::deque<Deed> unloaded_;
  std::size_t sounds_in_turn_ = 0;
  int loads_left_ = 0;
};

}  // namespace bulkhead
