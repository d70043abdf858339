#pragma once

#include <filesystem>
#include <map>

#include "host/client/hud/history.h"
#include "host/client/input/bindings.h"
#include "shared/console/cvar_table.h"

namespace bulkhead {

// What the player has chosen, and HOMEDIR/config.cfg, which keeps it for all games. That file is outside the
// search path, so no mod's package can bring its own.
//
// What a server or an autoexec.cfg sets is not the player's choice, and is never saved.
class Preferences {
 public:
  static constexpr int kVersion = 1;

  Preferences(CvarTable& cvars, const Bindings& bindings, const std::filesystem::path& homedir);

  // The default keys, and then the file. After an error the file is never written, so nothing in it is lost.
  Script defaults() const;
  Result<Script> read();
  // The player's own commands for all games, from autoexec.cfg beside it.
  Result<Script> read_autoexec() const;

  // Call it whenever commands have run. Returns whether any cvar has changed.
  bool note_changes();
  // Takes back what a server has set.
  void restore();

  // Only if something has changed.
  Status save();

  // Lines with a password are not kept.
  void read_history(History& history) const;
  Status save_history(const History& history) const;

 private:
  struct Kept {
    Cvar cvar;
    Rights author;
  };

  std::string to_config() const;

  CvarTable& cvars_;
  const Bindings& bindings_;
  std::filesystem::path config_path_, history_path_;
  std::map<std::string, Kept> before_server_;
  std::map<std::string, std::string> chosen_;
  std::string on_disk_;
  bool writable_ = true;
};

}  // namespace bulkhead
