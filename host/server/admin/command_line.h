#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shared/base/result.h"

namespace bulkhead {

// What goes with --check.
struct CheckOptions {
  int frames = 600, players = 4, seed = 1;
  int seconds = 40;  // Of real time, after which the mod is shut down.
  bool strict = false, verbose = false, json = false;
};

// Arguments in Quake II's way: each that starts with + begins a command, and those that follow are its words.
struct CommandLine {
  struct Setting {
    std::string name, value;
  };

  bool wants_check = false;
  CheckOptions check;
  bool wants_help = false, wants_version = false;
  std::optional<std::string> replay, replay_game;  // The files after --replay and --game.
  std::vector<std::string> replay_builds;          // Those after each --builds.
  bool replay_debug = false;
  std::vector<Setting> settings;      // Each +set. They apply before anything else, wherever they stand.
  std::vector<std::string> commands;  // The others, in order, quoted for the console.

  // Without the program's name.
  static Result<CommandLine> parse(std::span<const std::string> arguments);

  std::optional<std::string> setting(std::string_view name) const;
};

}  // namespace bulkhead
