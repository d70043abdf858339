#include "host/client/app/preferences.h"

#include <sstream>

#include "host/client/files/game_files.h"
#include "host/core/files/disk.h"
#include "host/core/files/whole_file.h"
#include "shared/base/text.h"
#include "shared/base/text_file.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr std::string_view kHeading = "// Bulkhead config, version ";

constexpr std::string_view kDefaultKeys = R"(
bind w +forward; bind s +back; bind a +moveleft; bind d +moveright
bind UPARROW +forward; bind DOWNARROW +back; bind LEFTARROW +left; bind RIGHTARROW +right
bind SPACE +moveup; bind MOUSE2 +moveup; bind c +movedown; bind CTRL +movedown; bind SHIFT +speed
bind MOUSE1 +attack; bind e +use; bind z +zoom; bind MWHEELUP weapnext; bind MWHEELDOWN weapprev
bind 1 "use Blaster"; bind 2 "use Shotgun"; bind 3 "use Super Shotgun"; bind 4 "use Machinegun"
bind 5 "use Chaingun"; bind 6 "use Grenade Launcher"; bind 7 "use Rocket Launcher"; bind 8 "use HyperBlaster"
bind 9 "use Railgun"; bind 0 "use BFG10K"; bind g "use Grenades"
bind i inven; bind ENTER invuse; bind ] invnext; bind [ invprev
bind TAB score; bind F1 "cmd help"; bind t messagemode; bind y messagemode2
bind F6 "save quick"; bind F9 "load quick"
bind PAUSE pause; bind F10 "menu quit"; bind F11 "toggle vid_fullscreen"; bind F12 screenshot
bind TRIG_RIGHT +attack; bind TRIG_LEFT +moveup; bind BTN_A +moveup; bind BTN_B +movedown; bind BTN_X invuse
bind BTN_Y inven; bind SHOULDR_RIGHT weapnext; bind SHOULDR_LEFT weapprev; bind BTN_BACK score
bind DP_UP invprev; bind DP_DOWN invnext
)";

// A file that is not there is empty.
Result<std::string> read_text(const std::filesystem::path& path) {
  std::error_code failure;
  return std::filesystem::exists(path, failure) ? read_text_file(path, kMaxConfigBytes) : std::string();
}

Status check_version(std::string_view text) {
  if (!text.starts_with(kHeading)) return kOk;
  text = text.substr(kHeading.size(), text.find('\n') - kHeading.size());
  const int version = parse_number<int>(trim(text)).value_or(0);
  return version <= Preferences::kVersion ? Status(kOk)
                                          : fail("it is of version {}, from a newer Bulkhead", version);
}

}  // namespace

Preferences::Preferences(CvarTable& cvars, const Bindings& bindings, const std::filesystem::path& homedir)
    : cvars_(cvars),
      bindings_(bindings),
      config_path_(homedir / "config.cfg"),
      history_path_(homedir / "history.txt") {
  for (const CvarTable::Entry* entry : cvars.sorted())
    before_server_[entry->cvar.name] = {entry->cvar, entry->author};
}

Script Preferences::defaults() const { return {std::string(kDefaultKeys), Rights::kConfig}; }

// It holds what the player's configs have bound, which may have come with a mod, so it has no more rights
// than they.
Result<Script> Preferences::read() {
  const Result<std::string> text = read_text(config_path_);
  if (const Status usable = text ? check_version(*text) : text.error(); !usable) {
    writable_ = false;
    return fail("{}: {}; it is left as it is, and no setting will be saved", config_path_.string(),
                usable.error().message);
  }
  on_disk_ = *text;
  return Script{without_block_comments(*text), Rights::kConfig, config_path_};
}

Result<Script> Preferences::read_autoexec() const {
  const std::filesystem::path path = config_path_.parent_path() / "autoexec.cfg";
  const Result<std::string> text = read_text(path);
  if (!text) return fail("{}: {}", path.string(), text.error().message);
  return Script{without_block_comments(*text), Rights::kAutoexec, path};
}

bool Preferences::note_changes() {
  const std::vector<Cvar> changes = cvars_.share_changes();
  for (const Cvar& changed : changes) {
    const CvarTable::Entry& entry = *cvars_.find(changed.name);
    const Cvar& cvar = entry.cvar;
    if (entry.author != Rights::kMod) before_server_[cvar.name] = {cvar, entry.author};
    if (runs_unasked(entry.author) || (cvar.flags & kCvarArchive) == 0) continue;
    chosen_[cvar.name] = cvar.value;
    if (entry.spec && entry.spec->initial == cvar.value) chosen_.erase(cvar.name);
  }
  return !changes.empty();
}

void Preferences::restore() {
  note_changes();
  for (const CvarTable::Entry* entry : cvars_.sorted()) {
    if (entry->author != Rights::kMod) continue;
    const auto kept = before_server_.find(entry->cvar.name);
    kept != before_server_.end() ? cvars_.restore(kept->second.cvar, kept->second.author)
                                 : cvars_.restore({entry->cvar.name, "", std::nullopt}, Rights::kMod);
  }
}

std::string Preferences::to_config() const {
  std::string text = fmt::format(
      "{}{}\n// It is rewritten as you play. Put commands of your own in autoexec.cfg, beside it.\n"
      "unbindall\n{}",
      kHeading, kVersion, bindings_.to_config());
  for (const auto& [name, value] : chosen_) {
    if ((name + value).find_first_of("\"\n") == std::string::npos)
      text += fmt::format("seta \"{}\" \"{}\"\n", name, value);
  }
  return text;
}

Status Preferences::save() {
  note_changes();
  std::string text = to_config();
  if (!writable_ || text == on_disk_) return kOk;
  on_disk_ = std::move(text);
  return write_atomically(config_path_, as_bytes(on_disk_));
}

void Preferences::read_history(History& history) const {
  const Result<std::string> text = read_text(history_path_);
  std::istringstream lines(text ? *text : "");
  for (std::string line; std::getline(lines, line);) history.add(line);
}

Status Preferences::save_history(const History& history) const {
  std::string text;
  for (const std::string& line : history.lines()) {
    if (to_lower(line).find("password") == std::string::npos) text += line + "\n";
  }
  return text.empty() ? Status(kOk) : write_atomically(history_path_, as_bytes(text));
}

}  // namespace bulkhead
