#include "host/server/settings.h"

#include <algorithm>

#include "host/supervisor/confine/sanitizer.h"
#include "shared/base/text.h"
#include "shared/protocol/wire.h"

namespace bulkhead {
namespace {

Cvar next(Cvar cvar) {
  cvar.value = cvar.latched.value_or(cvar.value);
  return cvar;
}

}  // namespace

struct Settings::Bounds {
  CvarTable table;
  Settings settings{table};

  void narrow(Terms& terms, std::string_view game) const {
    const Terms most = settings.next_terms();
    for (const auto limit : {&Limits::memory, &Limits::disk})
      terms.limits.*limit = std::min(terms.limits.*limit, most.limits.*limit);
    for (const auto limit :
         {&Limits::threads, &Limits::descriptors, &Limits::idle_cpu_percent, &Limits::files})
      terms.limits.*limit = std::min(terms.limits.*limit, most.limits.*limit);
    terms.extra_layers = most.extra_layers;
    const Grants granted = *Grants::parse(next(settings.game_allow).value, game);
    std::erase_if(terms.folders, [&](const FolderGrant& folder) {
      return std::ranges::count(granted.folders, folder.path, &FolderGrant::path) == 0;
    });
  }
};

Settings::Settings(CvarTable& table, ServerKind kind) : table_(table), kind_(kind) {
  // Only the game process reads it.
  table_.declare(
      {.name = "sv_game_trace_return",
       .initial = "0",
       .help = "Who pops the address of gi.trace's result in a 32-bit mod: 0 to tell from the mod's code, "
               "1 for the engine, as today's compilers expect, or 2 for the mod, as some old ones do.",
       .check = number_between(0, 2)});
  if (!is_dedicated())
    listen_ = &limit("sv_listen", 0, 0, 1,
                     "Whether other players may join over the network, from the next `map` on.");
}

void Settings::let_basedir_follow_game(std::filesystem::path own, std::filesystem::path bundled) {
  own_basedir_ = std::move(own);
  bundled_basedir_ = std::move(bundled);
}

void Settings::make_dry_run(const std::filesystem::path& scratch) {
  real_homedir_ = homedir.value;
  scratch_ = scratch;
  table_.force(homedir, dry_homedir(scratch).string());
}

Status Settings::keep_within(const CommandLine& line) {
  const auto bounds = std::make_shared<Bounds>();
  for (const auto& [name, value] : line.settings) {
    if (!to_lower(name).starts_with("sv_game_")) continue;
    if (Status set = bounds->table.set_and_pin(name, value); !set) return set;
  }
  bounds_ = bounds;
  return kOk;
}

GameFolders Settings::next_folders() const {
  const std::string name = next(game).value;
  GameFolders folders{basedir.value, homedir.value, name.empty() ? std::string(kBaseGame) : name,
                      real_homedir_};
  if (!own_basedir_.empty()) {
    const bool bundled = name == kBundledGame && !GameFolders{own_basedir_, own_basedir_, ""}.has(name);
    folders.basedir = bundled ? bundled_basedir_ : own_basedir_;
  }
  return folders;
}

Network::Endpoint Settings::next_endpoint() const {
  return {next(ip).value, static_cast<std::uint16_t>(next(port).integer())};
}

Grants Settings::next_grants() const { return *Grants::parse(next(game_allow).value, next_folders().game); }

Terms Settings::next_terms() const {
  const auto count = [](const Cvar& cvar) { return next(cvar).integer(); };
  const auto bytes = [&](const Cvar& cvar) { return static_cast<std::uint64_t>(count(cvar)) << 20; };
  Grants grants = next_grants();
  if (!scratch_.empty()) {
    grants.network.clear();
    for (FolderGrant& grant : grants.folders)
      grant.stand_in = dry_grants(scratch_) / grant.path.lexically_normal().relative_path();
  }
  Terms terms{{.memory = bytes(game_memory),
               .threads = count(game_threads),
               .descriptors = count(game_descriptors),
               .idle_cpu_percent = count(game_idle_cpu),
               .disk = bytes(game_disk),
               .files = count(game_files)},
              std::move(grants.network),
              std::move(grants.folders),
              next(game_layers).is_on()};
  if (bounds_) bounds_->narrow(terms, next_folders().game);
  return terms;
}

Result<Terms> Settings::next_terms_for(ByteView library) const {
  Terms terms = next_terms();
  terms.sanitizer = sanitizer_runtime_for(library);
  terms.limits.caps_address_space = terms.sanitizer.empty();
  if (terms.sanitizer.empty() || next(bounds_ ? bounds_->settings.game_debug : game_debug).is_on())
    return terms;
  return fail(
      "was built with AddressSanitizer, under which {} is a weaker limit; to run it anyway, set {} 1 at the "
      "server's console or on its command line",
      game_memory.name, game_debug.name);
}

const Cvar& Settings::limit(const char* name, std::uint64_t initial, double lowest, double highest,
                            const char* help) {
  return table_.declare({.name = name,
                         .initial = std::to_string(initial),
                         .help = help,
                         .flags = kLatch,
                         .check = number_between(lowest, highest),
                         .local = true});
}

Status Settings::check_fps(std::string_view text) {
  const int fps = parse_number<int>(text).value_or(0);
  return fps >= kUsualFps && fps <= kMostFps && fps % kUsualFps == 0
             ? Status(kOk)
             : fail("must be 10, 20, 30, 40, 50 or 60");
}

Status Settings::check_grants(std::string_view text) {
  const Result<Grants> grants = Grants::parse(text, "");
  return grants ? Status(kOk) : grants.error();
}

const Cvar& Settings::download_switch(const std::string& kind, const std::string& what) {
  return table_.declare({.name = "allow_download" + kind,
                         .initial = "1",
                         .help = "Whether clients may download " + what + ".",
                         .flags = kCvarArchive});
}

const Cvar& Settings::rule(const char* name, const char* initial, const char* help, int flags) {
  return table_.declare(
      {.name = name, .initial = initial, .help = help, .flags = kInfo | flags, .mod = kOpen});
}

const Cvar& Settings::fact(const char* name, std::string value, const char* help, int flags) {
  return table_.declare({.name = name, .initial = std::move(value), .help = help, .flags = kFixed | flags});
}

Status Settings::check_folder_name(std::string_view name) {
  const bool plain =
      std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == '/' || c == ':'; });
  if (plain && name.size() < 64 && !name.starts_with('.')) return kOk;
  return fail("must be the name of a folder in basedir or homedir");
}

}  // namespace bulkhead
