#pragma once

#include <chrono>

#include "host/core/files/game_folders.h"
#include "host/core/net/network.h"
#include "host/server/admin/command_line.h"
#include "host/server/trust/grants.h"
#include "shared/abi/features.h"
#include "shared/console/cvar_table.h"

namespace bulkhead {

// A listen server runs in the program of one of its players.
enum class ServerKind { kDedicated, kListen };

// The server's cvars, each declared here and nowhere else.
class Settings {
  CvarTable& table_;
  ServerKind kind_;
  std::filesystem::path own_basedir_, bundled_basedir_;  // Empty unless basedir follows the game.
  std::filesystem::path real_homedir_, scratch_;         // Empty unless it is a dry run.
  struct Bounds;
  std::shared_ptr<const Bounds> bounds_;
  const Cvar* listen_ = nullptr;  // A dedicated server has no such cvar.

  static constexpr int kInfo = kCvarServerinfo, kFixed = kCvarNoSet, kLatch = kCvarLatch;
  static constexpr ModAccess kOpen = ModAccess::kWrite;

  const Cvar& download_switch(const std::string& kind, const std::string& what);
  const Cvar& rule(const char* name, const char* initial, const char* help, int flags = 0);
  const Cvar& fact(const char* name, std::string value, const char* help, int flags = 0);
  const Cvar& limit(const char* name, std::uint64_t initial, double lowest, double highest, const char* help);
  static Status check_fps(std::string_view text);
  static Status check_grants(std::string_view text);
  static Status check_folder_name(std::string_view name);

 public:
  explicit Settings(CvarTable& table, ServerKind kind = ServerKind::kDedicated);

  bool is_dedicated() const { return kind_ == ServerKind::kDedicated; }
  // Whether other players may come, by UDP.
  bool wants_socket() const { return is_dedicated() || listen_->is_on(); }

  // From now on a game's basedir is `own`, but for the bundled game's, if `own` lacks that.
  void let_basedir_follow_game(std::filesystem::path own, std::filesystem::path bundled);

  // From now on nothing outside `scratch` changes: homedir is there, and so is what a mod writes to a granted
  // folder. Grants of the network are withheld. What is installed in the homedir of before is still found.
  void make_dry_run(const std::filesystem::path& scratch);
  const std::filesystem::path& scratch() const { return scratch_; }
  // From now on no mod gets more than these settings alone would give it, whatever the cvars say.
  Status keep_within(const CommandLine& line);

  // These go by latched values, and so say what the next `map` will use.
  GameFolders next_folders() const;
  Network::Endpoint next_endpoint() const;
  Grants next_grants() const;
  Terms next_terms() const;
  // The same, with what this library needs besides. An error is the end of a sentence about it.
  Result<Terms> next_terms_for(ByteView library) const;

  std::filesystem::path crash_folder() const { return std::filesystem::path(homedir.value) / "crashes"; }
  std::uint64_t crash_disk_bytes() const { return static_cast<std::uint64_t>(crash_disk.integer()) << 20; }

  static std::chrono::milliseconds milliseconds(const Cvar& cvar) {
    return std::chrono::milliseconds(cvar.integer());
  }

  // Files.
  const Cvar& basedir =
      table_.declare({.name = "basedir",
                      .initial = ".",
                      .help = "The folder that holds baseq2/ and the mods. It is only read.",
                      .flags = kFixed,
                      .at_start = true});
  const Cvar& homedir = table_.declare(
      {.name = "homedir",
       .help =
           "Searched before basedir; what a mod writes goes to MOD/moddata/ in it. Unless it is set, it is "
           "bulkhead/ in $XDG_DATA_HOME or ~/.local/share; set to \"\", it is basedir.",
       .flags = kFixed,
       .at_start = true});
  const Cvar& game = table_.declare({.name = "game",
                                     .help = "The mod's folder; empty for baseq2.",
                                     .flags = kInfo | kLatch,
                                     .check = check_folder_name});
  const Cvar& map_override_path =
      table_.declare({.name = "map_override_path",
                      .initial = "maps",
                      .help = "The game folder in which MAP.ent, if it is there, replaces a map's entities.",
                      .mod = kOpen});

  // Network.
  const Cvar& ip = table_.declare({.name = "ip",
                                   .help = "The address to listen on; empty for all, by IPv4 and IPv6.",
                                   .flags = kLatch,
                                   .also = "net_ip"});
  const Cvar& port = table_.declare({.name = "port",
                                     .initial = "27910",
                                     .help = "The UDP port to listen on; 0 for any that is free.",
                                     .flags = kLatch,
                                     .also = "net_port",
                                     .check = number_between(0, 65535)});
  const Cvar& rcon_password =
      table_.declare({.name = "rcon_password",
                      .help = "The password for remote commands; empty turns them off.",
                      .mod = ModAccess::kNone});
  const Cvar& timeout = table_.declare({.name = "timeout",
                                        .initial = "90",
                                        .help = "Seconds of silence after which a client is dropped.",
                                        .check = number_between(1, 86400)});

  const Cvar& allow_download = download_switch("", "anything");
  const Cvar& allow_download_maps = download_switch("_maps", "maps");
  const Cvar& allow_download_models = download_switch("_models", "models and sprites");
  const Cvar& allow_download_pics = download_switch("_pics", "pictures");
  const Cvar& allow_download_players = download_switch("_players", "players' models and skins");
  const Cvar& allow_download_sounds = download_switch("_sounds", "sounds");
  const Cvar& allow_download_textures = download_switch("_textures", "textures and skies");
  const Cvar& allow_download_others = download_switch("_others", "assets in other folders");
  const Cvar& max_download_size =
      table_.declare({.name = "sv_max_download_size",
                      .initial = "33554432",
                      .help = "The largest file that clients may download, in bytes; "
                              "0 for the most there can be, 256 MiB.",
                      .check = number_between(0, 256 << 20)});

  // The game process.
  const Cvar& game_timeout = table_.declare(
      {.name = "sv_game_timeout",
       .initial = "1000",
       .help = "Milliseconds that the mod may take over a frame or a command before it counts as hung.",
       .check = number_between(10, 86400000),
       .local = true});
  const Cvar& game_load_timeout =
      table_.declare({.name = "sv_game_load_timeout",
                      .initial = "60000",
                      .help = "Milliseconds that the mod may take to start, to load a level or to shut down.",
                      .check = number_between(10, 86400000),
                      .local = true});
  const Cvar& game_memory = limit("sv_game_memory", Limits{}.memory >> 20, 32, 1 << 20,
                                  "The memory that the mod may have, in MiB.");
  const Cvar& game_threads =
      limit("sv_game_threads", Limits{}.threads, 1, 1024, "The threads that the mod may have.");
  const Cvar& game_descriptors = limit("sv_game_descriptors", Limits{}.descriptors, 16, 1024,
                                       "The files and sockets that the mod may have open.");
  const Cvar& game_idle_cpu = limit("sv_game_idle_cpu", Limits{}.idle_cpu_percent, 1, 10000,
                                    "The CPU time that the mod may use between calls, in percent of a core.");
  const Cvar& game_disk =
      limit("sv_game_disk", Limits{}.disk >> 20, 0, 1 << 20, "What the mod may write to disk, in MiB.");
  const Cvar& game_files =
      limit("sv_game_files", Limits{}.files, 0, 1000000, "The files and folders that the mod may make.");
  const Cvar& game_layers =
      limit("sv_game_layers", 1, 0, 1,
            "Whether namespaces and Landlock are added to the sandbox where the kernel has them.");
  const Cvar& game_allow =
      table_.declare({.name = "sv_game_allow",
                      .help = "What mods are granted, as words: [MOD=] and then net:HOST:PORT, read:/FOLDER, "
                              "write:/FOLDER, cvar:NAME or command:NAME.",
                      .flags = kLatch,
                      .check = check_grants,
                      .local = true});
  const Cvar& game_policy =
      table_.declare({.name = "sv_game_policy",
                      .help = "A config that may set grants and limits, run at start-up. Empty for "
                              "policy.cfg in homedir, if that is there.",
                      .flags = kFixed,
                      .local = true,
                      .at_start = true});
  const Cvar& game_checkpoints = limit(
      "sv_game_checkpoints", 1, 0, 1,
      "Whether frozen copies of the game process are kept. Without them, a fault starts the level again.");
  const Cvar& game_journal =
      limit("sv_game_journal", 128, 0, 2000,
            "The size of the journal that crash bundles are cut from, in MiB; 0 for none.");
  const Cvar& game_audit = limit("sv_game_audit", 0, 0, 1,
                                 "Whether a replay is compared with the first run over all of the mod's "
                                 "variables and heap. It is slow.");
  const Cvar& game_debug = limit("sv_game_debug", 0, 0, 1,
                                 "Whether a mod that was built with AddressSanitizer may run. Its memory is "
                                 "then only checked once a second.");
  const Cvar& game_watch =
      table_.declare({.name = "sv_game_watch",
                      .initial = "0",
                      .help = "Whether the mod is reloaded whenever its library changes.",
                      .check = number_between(0, 1)});
  const Cvar& game_core =
      table_.declare({.name = "sv_game_core",
                      .initial = "0",
                      .help = "Whether a crash of the mod leaves a core dump beside its report.",
                      .check = number_between(0, 1),
                      .local = true});
  const Cvar& crash_disk =
      table_.declare({.name = "sv_crash_disk",
                      .initial = "512",
                      .help = "What crash reports, bundles and core dumps may take on disk, in MiB.",
                      .check = number_between(0, 1 << 20),
                      .local = true});
  const Cvar& timescale = table_.declare({.name = "timescale",
                                          .initial = "1",
                                          .help = "How fast game time runs, from 0 (paused) to 10.",
                                          .mod = kOpen,
                                          .also = "host_timescale",
                                          .check = number_between(0, 10)});

  // The match. Most of these mean something only to the mod.
  const Cvar& hostname = table_.declare({.name = "hostname",
                                         .initial = "Bulkhead",
                                         .help = "The server's name in browsers.",
                                         .flags = kInfo | kCvarArchive,
                                         .mod = kOpen});
  const Cvar& maxclients = table_.declare({.name = "maxclients",
                                           .initial = "8",
                                           .help = "Slots for players and bots: up to 256, or 4 in coop.",
                                           .flags = kInfo | kLatch,
                                           .mod = kOpen});
  const Cvar& deathmatch = table_.declare({.name = "deathmatch",
                                           .initial = "1",
                                           .help = "Players fight each other. It is on unless coop is.",
                                           .flags = kInfo | kLatch,
                                           .mod = kOpen});
  const Cvar& coop = table_.declare({.name = "coop",
                                     .initial = "0",
                                     .help = "Players fight the monsters together.",
                                     .flags = kLatch,
                                     .mod = kOpen});
  const Cvar& air_accelerate = table_.declare(
      {.name = "sv_airaccelerate",
       .initial = "0",
       .help = "Anything but 0 lets players steer in the air as in QuakeWorld, in deathmatch only.",
       .flags = kLatch,
       .mod = kOpen});
  const Cvar& nextserver = table_.declare(
      {.name = "nextserver", .help = "The command for the map that was named after a +.", .mod = kOpen});

  const Cvar& fps = table_.declare({.name = "sv_fps",
                                    .initial = "10",
                                    .help = "Game frames a second: 10, 20, 30, 40, 50 or 60. A mod that does "
                                            "not say that it can follow runs at 10.",
                                    .flags = kLatch,
                                    .check = check_fps});

  const Cvar& dmflags = rule("dmflags", "16", "The mod's deathmatch options, as a sum of bits.");
  const Cvar& fraglimit = rule("fraglimit", "0", "The score that ends a level; 0 for none.");
  const Cvar& timelimit = rule("timelimit", "0", "The minutes that end a level; 0 for none.");
  const Cvar& cheats = rule("cheats", "0", "Whether the mod allows cheat commands.", kLatch);

  // What the server tells mods and browsers.
  const Cvar& version = fact("version", "Bulkhead " BULKHEAD_VERSION, "The engine and its version.", kInfo);
  const Cvar& protocol =
      fact("protocol", "34", "The network protocol that browsers look for. 35 and 36 are served too.", kInfo);
  const Cvar& mapname = fact("mapname", "", "The map being played.", kInfo);
  const Cvar& gamedir = fact("gamedir", "", "The mod being run; empty for baseq2.", kInfo);
  const Cvar& fs_gamedir = fact("fs_gamedir", "", "A full path at which the mod finds its files.");
  const Cvar& dedicated = fact("dedicated", is_dedicated() ? "1" : "0",
                               is_dedicated() ? "Tells mods that this server has no player of its own."
                                              : "Tells mods that this server has a player of its own.");
  const Cvar& engine_features =
      fact("sv_features", std::to_string(kOfferedFeatures.bits), "The extensions that mods may use.");
  const Cvar& game_features = table_.declare({.name = "g_features",
                                              .initial = "0",
                                              .help = "The extensions that the mod has asked for.",
                                              .flags = kFixed,
                                              .mod = kOpen});
};

}  // namespace bulkhead
