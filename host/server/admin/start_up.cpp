#include "host/server/admin/start_up.h"

#include <utility>

#include "host/core/files/whole_file.h"
#include "host/server/admin/commands.h"
#include "shared/base/text.h"
#include "shared/console/script_commands.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

fs::path tidy(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

}  // namespace

fs::path locate(const std::string& typed, const Places& places) {
  if (typed == "~" || typed.starts_with("~/")) return tidy(places.home / ("." + typed.substr(1)));
  return tidy(places.working_directory / typed);
}

fs::path homedir_of(const CommandLine& line, const Places& places) {
  const std::optional<std::string> named = line.setting("homedir");
  if (!named) return places.default_homedir;
  return locate(named->empty() ? line.setting("basedir").value_or(".") : *named, places);
}

StartUp::StartUp(Services& services, Settings& settings, Console& console, Match& match,
                 CommandBuffer& config_buffer)
    : services_(services),
      settings_(settings),
      console_(console),
      match_(match),
      config_buffer_(config_buffer) {
  // A client would hand these words to its listen server, when they may be meant for the mod.
  if (settings.is_dedicated()) declare_script_commands(console);
}

Status StartUp::begin(const CommandLine& line, const Places& places, CommandBuffer& buffer) {
  if (Status applied = apply_settings(line); !applied) return applied;
  if (Status chosen = choose_folders(line, places); !chosen) return chosen;
  if (Status ran = run_policy(places); !ran) return ran;
  configure_mod();
  services_.cvars.unpin();
  for (const std::string& command : line.commands) {
    if (!buffer.append({.text = command, .single = true})) return fail("the command line is too long");
  }
  had_no_commands_ = line.commands.empty();
  return kOk;
}

Status StartUp::apply_settings(const CommandLine& line) {
  for (const auto& [name, value] : line.settings) {
    Status set = services_.cvars.set_and_pin(name, value);
    if (set) continue;
    // Start scripts for other engines set things that are fixed or stricter here. That is a reason not to run
    // only if another game would be played, on another port, or under other limits.
    const CvarTable::Entry* entry = services_.cvars.find_typed(name);
    if (entry == nullptr || !entry->spec) return set;
    const Cvar& cvar = entry->cvar;
    if ((cvar.flags & kCvarNoSet) != 0) {
      services_.log.line("{}; it stays \"{}\"", set.error().message, cvar.value);
    } else if (entry->spec->local || &cvar == &settings_.game || &cvar == &settings_.port) {
      return set;
    } else {
      services_.log.line("{}", set.error().message);
    }
  }
  return kOk;
}

Status StartUp::choose_folders(const CommandLine& line, const Places& places) {
  const Settings& settings = services_.settings;
  fs::path base = locate(settings.basedir.value, places);
  std::error_code missing;
  if (!fs::is_directory(base, missing)) return fail("basedir {} is not a folder", base.string());

  const std::optional<std::string> named_home = line.setting("homedir");
  const fs::path home = homedir_of(line, places);

  // The default homedir is left out of this: a game that ran once has a folder there.
  const GameFolders named{base, named_home ? home : base, ""};
  const std::string& game = settings.game.value;
  bundled_ =
      !line.setting("basedir") &&
      (game.empty() ? !named.has(kBaseGame) : game == kBundledGame && !GameFolders{base, base, ""}.has(game));
  if (!settings.is_dedicated()) settings_.let_basedir_follow_game(base, tidy(places.bundled_basedir));
  if (bundled_) {
    base = tidy(places.bundled_basedir);
    services_.cvars.force(settings.game, kBundledGame);
  }
  services_.cvars.force(settings.basedir, base.string());
  services_.cvars.force(settings.homedir, home.string());
  services_.cvars.force(settings.basedir, settings.next_folders().basedir.string());
  if (!places.scratch.empty()) settings_.make_dry_run(places.scratch);
  return places.own_line ? settings_.keep_within(*places.own_line) : kOk;
}

// It is not on the search path, where a mod's package could bring its own.
Status StartUp::run_policy(const Places& places) {
  const std::string& named = services_.settings.game_policy.value;
  const GameFolders folders = services_.settings.next_folders();
  const fs::path home = folders.real_homedir.empty() ? folders.homedir : folders.real_homedir;
  const fs::path file = named.empty() ? home / "policy.cfg" : locate(named, places);
  const auto observe = [&](const auto& look) { return services_.tape.observe(Tape::Subject::kConfig, look); };
  std::error_code failure;
  if (named.empty() && !observe([&] { return fs::exists(file, failure); })) return kOk;

  Result<std::string> text = observe([&] { return read_text_file(file, kMaxConfigBytes); });
  if (!text) return fail("the policy file {} cannot be read: {}", file.string(), text.error().message);

  services_.log.line("Running {}", file.string());
  Status queued = insert_script(
      config_buffer_, {without_block_comments(std::move(*text)), Rights::kLocal, file}, file.string());
  console_.run(config_buffer_);
  return queued;
}

bool StartUp::configure_mod() {
  const std::string game = to_lower(match_.files().folders().game);
  const bool first = configured_game_.empty();
  if (std::exchange(configured_game_, game) == game) return false;

  run_unasked("autoexec.cfg", first);
  if (settings_.is_dedicated()) run_unasked("postexec.cfg", first);
  return true;
}

void StartUp::run_unasked(std::string_view name, bool from_any_folder) {
  const SearchPath& files = match_.files();
  const Result<FoundFile> file = files.find_config(name, SearchPath::ModData::kNever);
  if (!file || !(from_any_folder || file->in_mod_folder)) return;
  // A client runs it too, and says so.
  if (settings_.is_dedicated()) services_.log.line("Running {}", file->where);
  const Status queued = exec_config(files, *file, Rights::kAutoexec, config_buffer_);
  if (!queued) services_.log.line("{}", queued.error().message);
  console_.run(config_buffer_);
}

bool StartUp::run_last_config() {
  if (std::exchange(has_run_last_config_, true)) return false;
  run_unasked("postinit.cfg", true);
  return true;
}

std::optional<std::string> StartUp::take_default_command() {
  if (std::exchange(had_no_commands_, false) && console_.author_of_alias("dedicated_start"))
    return "dedicated_start";
  return std::exchange(bundled_, false) ? std::optional<std::string>("exec server.cfg") : std::nullopt;
}

}  // namespace bulkhead
