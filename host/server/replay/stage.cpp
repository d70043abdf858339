#include "host/server/replay/stage.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "host/core/files/disk.h"
#include "shared/base/hash.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

void move_path(std::string& path, const fs::path& from, const fs::path& to) {
  if (path.starts_with(from.native() + "/")) path.replace(0, from.native().size(), to.native());
}

}  // namespace

ReplayStage::~ReplayStage() {
  std::error_code ignored;
  if (!scratch_.empty()) fs::remove_all(scratch_, ignored);
}

Status ReplayStage::set_up(const Places& places, const CommandLine& line,
                           std::map<std::string, std::string> files, std::vector<NeededBuild> builds) {
  files_ = std::move(files);
  needed_ = std::move(builds);
  // A bundle may come from a stranger, so it can lower the limit but not raise it, and it grants nothing.
  if (header_.memory < Limits{}.memory)
    std::ignore =
        cvars_.set(Rights::kLocal, settings_.game_memory.name, std::to_string(header_.memory >> 20));
  if (!cvars_.set(Rights::kLocal, settings_.game.name, header_.folders.game))
    return fail("it names no possible mod");
  for (const auto& [name, value] : line.settings) {
    if (Status set = cvars_.set_and_pin(name, value); !set) return set;
  }
  if (settings_.next_terms().limits.memory < header_.memory) {
    log_.line("warning: the mod had more memory; to give it that, add +set {} {}", settings_.game_memory.name,
              header_.memory >> 20);
  }
  if (Status chosen = choose_folders(places, line); !chosen) return chosen;
  if (Status read = read_mod(line); !read) return read;
  return copy_mod_data();
}

// What the command line names, or else the recorded folder if it is here too, or else a server's default.
Status ReplayStage::choose_folders(const Places& places, const CommandLine& line) {
  const auto choose = [&](const Cvar& cvar, const fs::path& recorded, const fs::path& usual) {
    std::error_code missing;
    const std::optional<std::string> named = line.setting(cvar.name);
    const bool is_here = recorded.is_absolute() && fs::is_directory(recorded, missing);
    cvars_.force(cvar, (named ? locate(*named, places) : is_here ? recorded : usual).native());
  };
  const bool bundled =
      GameFolders{places.bundled_basedir, places.bundled_basedir, ""}.has(settings_.game.value);
  choose(settings_.basedir, header_.folders.basedir,
         bundled ? places.bundled_basedir.lexically_normal() : places.working_directory);
  choose(settings_.homedir, header_.folders.homedir, places.default_homedir);
  if (line.setting(settings_.homedir.name) == "") cvars_.force(settings_.homedir, settings_.basedir.value);
  std::error_code missing;
  if (fs::is_directory(settings_.basedir.value, missing)) return kOk;
  return fail("basedir {} is not a folder", settings_.basedir.value);
}

Status ReplayStage::read_mod(const CommandLine& line) {
  const auto files = std::make_shared<const SearchPath>(settings_.next_folders(),
                                                        [&](std::string_view text) { log_.warn_once(text); });
  std::optional<FoundFile> library;
  if (line.replay_game) {
    library.emplace();
    library->where = *line.replay_game;
    library->path = fs::absolute(*line.replay_game);
  }
  const Result<std::shared_ptr<const Mod>> mod = Mod::read(files, settings_, library);
  if (!mod)
    return fail("{}{}", mod.error().message, library ? "" : "; +set basedir DIR says where the game is");
  mod_ = **mod;
  if (needed_.size() > 1 || !line.replay_builds.empty()) {
    auto builds = find_builds(needed_, *files, line.replay_builds, library ? mod_->build : nullptr);
    if (!builds) return builds.error();
    builds_ = std::move(*builds);
    const Result<std::shared_ptr<const Mod>> first = mod_->with(builds_.front(), settings_);
    if (!first) return first.error();
    mod_ = **first;
  }
  if (library || is_recorded_build()) return kOk;
  return fail("{} is not the build that failed, whose `xxhsum -H2` is {:.40}; to try this one, add --game {}",
              mod_->file.where, header_.library.fingerprint, mod_->file.where);
}

// What the mod made while it was being recorded must not be there yet.
Status ReplayStage::copy_mod_data() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "bulkhead-replay-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr)
    return fail("no temporary folder can be made: {}", error ? error.message() : std::strerror(errno));
  scratch_ = name;
  mod_->own_place.folder = scratch_ / kModDataName;
  const fs::path original = mod_->files->folders().mod_data();
  if (!fs::is_directory(fs::symlink_status(original, error))) return kOk;
  fs::copy(original, mod_->own_place.folder, fs::copy_options::recursive | fs::copy_options::skip_symlinks,
           error);
  if (error) return fail("{} cannot be copied: {}", original.string(), error.message());

  for (const auto& [file, fingerprint] : files_) {
    const PathParts parts = split_path(file);
    if (!fingerprint.empty() || std::ranges::count(parts, "..") > 0) continue;
    const auto made = find_ignoring_case(mod_->own_place.folder, parts, Links::kStop, &DiskEntry::is_file);
    if (made && made->status.st_size > 0) fs::remove(made->path, error);
  }
  return kOk;
}

Status ReplayStage::load_map(const record::Map& map) {
  const auto file = MapFile::load(*mod_->files, map.name, settings_.map_override_path.value);
  if (!file) return file.error();
  bsp_ = (*file)->shape;
  if ((*file)->digest.get().fingerprint != map.fingerprint)
    log_.warn_once(fmt::format("the map {} is not the one that was played", map.name));
  return kOk;
}

void ReplayStage::fit(Request& request) {
  const GameFolders& here = mod_->files->folders();
  for (Cvar& cvar : request.cvars) {
    if (cvar.name == settings_.basedir.name) cvar.value = here.basedir;
    if (cvar.name == settings_.homedir.name) cvar.value = here.homedir;
    if (cvar.name == settings_.fs_gamedir.name) cvar.value = mod_->full_gamedir();
  }
  for (Input& input : request.inputs) {
    if (auto* level = std::get_if<input::SpawnEntities>(&input.call)) level->bsp = bsp_;
    if (auto* reload = std::get_if<input::Reload>(&input.call))
      reload->build = mod_->build = builds_.at(++reloads_);
    std::visit(
        [&](auto& call) {
          if constexpr (requires { call.path; }) move_path(call.path, header_.folders.homedir, here.homedir);
        },
        input.call);
  }
}

void ReplayStage::compare(const FileRead& file) const {
  const auto recorded = files_.find(file.name);
  if (recorded == files_.end() || recorded->second == file.fingerprint) return;
  log_.warn_once(fmt::format("{} {}", file.name,
                             file.fingerprint.empty() ? "is missing, and the mod read it in the recording"
                                                      : "is not what the mod read in the recording"));
}

}  // namespace bulkhead
