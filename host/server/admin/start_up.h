#pragma once

#include <filesystem>

#include "host/server/admin/command_line.h"
#include "host/server/match/match.h"
#include "shared/console/console.h"

namespace bulkhead {

// What the server is told of the machine, since it looks at nothing itself.
struct Places {
  std::filesystem::path working_directory;
  std::filesystem::path home;  // The user's.
  std::filesystem::path default_homedir;
  std::filesystem::path bundled_basedir;  // Holds the bundled game's folder.
  std::filesystem::path game_process;     // The program.
  std::filesystem::path scratch{};        // If it is set, the server makes a dry run there.
  std::optional<CommandLine> own_line{};  // The user's, where the server starts from a recorded one.
};

// Where a path on the command line leads. A quoted ~ reaches the server as it was typed.
std::filesystem::path locate(const std::string& typed, const Places& places);
std::filesystem::path homedir_of(const CommandLine& line, const Places& places);

// Applies the command line, the policy file and the mods' autoexec.cfg. The command line has the last word.
class StartUp {
 public:
  // Configs run from `config_buffer`, at once, and as far as they can without waiting.
  StartUp(Services& services, Settings& settings, Console& console, Match& match,
          CommandBuffer& config_buffer);

  // Sets the cvars, and leaves the commands in `buffer`. An error is a setting that cannot be had.
  Status begin(const CommandLine& line, const Places& places, CommandBuffer& buffer);

  // Runs the autoexec.cfg of the mod whose files are in use, unless that was the last to be configured.
  // Returns whether it is another mod.
  bool configure_mod();

  // Once: the command that starts the bundled game, if that is what is to be played, or else Q2PRO's alias
  // dedicated_start, if a config has made it and the command line has no command.
  std::optional<std::string> take_default_command();
  // Runs postinit.cfg, and returns true, the first time only.
  bool run_last_config();

 private:
  Status apply_settings(const CommandLine& line);
  void run_unasked(std::string_view name, bool from_any_folder);
  Status run_policy(const Places& places);
  Status choose_folders(const CommandLine& line, const Places& places);

  Services& services_;
  Settings& settings_;
  Console& console_;
  Match& match_;
  CommandBuffer& config_buffer_;
  std::string configured_game_;
  bool bundled_ = false, had_no_commands_ = false, has_run_last_config_ = false;
};

}  // namespace bulkhead
