#include "host/client/files/game_files.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>
#include <system_error>
#include <utility>

#include "host/core/files/disk.h"
#include "host/core/files/library_rank.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxGameName = 63;
constexpr std::size_t kMaxWarnings = 4096;

struct Format {
  std::string_view ending;
  std::size_t max_mebibytes;
};

constexpr Format kFormats[] = {
    {".bsp", 256}, {".cin", 512}, {".dm2", 512}, {".jpeg", 64}, {".jpg", 64}, {".md2", 32},  {".ogg", 128},
    {".pcx", 32},  {".png", 64},  {".sp2", 1},   {".tga", 128}, {".wal", 32}, {".wav", 128},
};

const Format* format_of(const fs::path& file) {
  const auto* found = std::ranges::find_if(
      kFormats, [&](const Format& format) { return has_extension(file, format.ending); });
  return found == std::end(kFormats) ? nullptr : found;
}

Result<FoundFile> find_asset(const SearchPath& path, std::string_view name) {
  if (format_of(name) == nullptr) return fail("{}: that is not the name of an asset", printable(name));
  Result<FoundFile> file = path.find(name, SearchPath::ModData::kNever);
  if (file && !file->archive && format_of(file->path) == nullptr)
    return fail("{}: it is a link to a file that is no asset", printable(file->where));
  return file;
}

// A picture of the bundled game's would pass for a replacement of the game's own in another format.
Result<FoundFile> find_lent(const SearchPath& own, const SearchPath& bundled, std::string_view name) {
  Result<FoundFile> lent = find_asset(bundled, name);
  for (const char* ending : {".pcx", ".wal", ".tga", ".png", ".jpg"}) {
    if (lent && find_asset(own, fs::path(name).replace_extension(ending).native())) return Error{};
  }
  return lent;
}

// The name gets into paths and commands. A folder named as a config would take that config's place.
bool is_game_name(std::string_view name) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && std::strchr("/\\:;\"$", c) == nullptr; };
  return !name.empty() && name.size() <= kMaxGameName && !name.starts_with('.') &&
         !has_extension(name, ".cfg") && std::ranges::all_of(name, is_plain);
}

GameFolders folders_of(const GameFiles::Roots& roots, std::string_view game) {
  const bool bundled =
      equal_ignoring_case(game, kBundledGame) && !GameFolders{roots.basedir, roots.basedir, ""}.has(game);
  return {bundled ? roots.bundled_basedir : roots.basedir, roots.homedir,
          std::string(game.empty() ? kBaseGame : game), roots.real_homedir};
}

bool has_library(const GameFolders& folders) {
  for (const fs::path& folder : folders.installed(folders.game)) {
    for (const std::string_view name : kLibraryNames) {
      const auto file =
          find_ignoring_case(folder, PathParts{std::string(name)}, Links::kFollow, &DiskEntry::is_file);
      if (file && rank_library(name, file->path) < LibraryRank::kForeignContent) return true;
    }
  }
  return false;
}

}  // namespace

struct GameFiles::Parts {
  Roots roots;
  Tape* tape = nullptr;
  std::function<void(std::string_view)> tell;
  std::set<std::string, std::less<>> told;
  std::optional<SearchPath> own, bundled;
};

GameFiles::GameFiles(Roots roots, std::function<void(std::string_view)> warn, Tape& tape)
    : parts_(std::make_unique<Parts>()) {
  parts_->roots = std::move(roots);
  parts_->tape = &tape;
  parts_->tell = std::move(warn);
  const fs::path& bundled = parts_->roots.bundled_basedir;
  parts_->bundled = scan({bundled, bundled, std::string(kBundledGame)});
  parts_->own = scan(folders_of(parts_->roots, kBaseGame));
}

GameFiles::~GameFiles() = default;

SearchPath GameFiles::scan(GameFolders folders) const {
  return {std::move(folders), [this](std::string_view text) { warn(text); }, *parts_->tape};
}

Status GameFiles::select(std::string_view game) {
  if (!game.empty() && !is_game_name(game)) {
    return fail("\"{}\" cannot be a game: it must be the plain name of one folder",
                printable(game.substr(0, kMaxGameName)));
  }
  parts_->own = scan(folders_of(parts_->roots, game));
  return kOk;
}

const GameFolders& GameFiles::folders() const { return search_path().folders(); }

const SearchPath& GameFiles::search_path() const { return *parts_->own; }

void GameFiles::rescan() { parts_->own = scan(folders()); }

bool GameFiles::has_own(std::string_view name) const {
  return static_cast<bool>(find_asset(search_path(), name));
}

bool GameFiles::has(std::string_view name) const {
  return has_own(name) || static_cast<bool>(find_lent(search_path(), *parts_->bundled, name));
}

Result<Bytes> GameFiles::read(std::string_view name) const {
  const auto read_from = [&](const SearchPath& path, const FoundFile& file) {
    return path.read(file, format_of(name)->max_mebibytes << 20);
  };
  const Result<FoundFile> own = find_asset(search_path(), name);
  if (own) return read_from(search_path(), *own);
  if (const Result<FoundFile> lent = find_lent(search_path(), *parts_->bundled, name))
    return read_from(*parts_->bundled, *lent);
  return own.error();
}

void GameFiles::warn(std::string_view text) const {
  if (parts_->told.contains(text)) return;
  // A server can make up names without end.
  if (parts_->told.size() == kMaxWarnings) parts_->told.clear();
  parts_->told.emplace(text);
  parts_->tell(printable(text));
}

Result<fs::path> GameFiles::place_for(std::string_view name) const {
  const PathParts parts = split_path(name);
  if (parts.empty() || name.size() > SearchPath::kMaxNameLength || has_control_characters(name) ||
      name.starts_with('/') || name.starts_with('\\') || std::ranges::count(parts, "..") > 0) {
    return fail("\"{}\": name the file from the game's folder, without \"..\" or a leading slash",
                printable(name.substr(0, SearchPath::kMaxNameLength)));
  }
  const fs::path home = folders().installed(folders().game).front();
  const fs::path place = home / join_path(parts);
  std::error_code error;
  const fs::path real_home = fs::weakly_canonical(home, error);
  const fs::path real = error ? fs::path() : fs::weakly_canonical(place, error);
  if (error) return fail("{}: {}", printable(place.string()), error.message());
  if (!lies_in(real, real_home))
    return fail("{}: a link leads out of the game's folder", printable(place.string()));
  if (equal_ignoring_case(real.lexically_relative(real_home).begin()->native(), kModDataName))
    return fail("{}: only the mod writes to {}", printable(name), kModDataName);
  return place;
}

std::vector<std::string> GameFiles::playable_games() const {
  return parts_->tape->observe(Tape::Subject::kListing, [&] { return find_games(); });
}

std::vector<std::string> GameFiles::find_games() const {
  const Roots& roots = parts_->roots;
  std::vector<std::string> names = names_in(roots.basedir);
  std::ranges::move(names_in(roots.homedir), std::back_inserter(names));
  std::ranges::move(names_in(roots.real_homedir), std::back_inserter(names));
  std::ranges::stable_sort(names, {}, to_lower);
  names.emplace(names.begin(), kBundledGame);

  std::vector<std::string> games;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    if (is_game_name(name) && seen.insert(to_lower(name)).second && has_library(folders_of(roots, name)))
      games.push_back(name);
  }
  return games;
}

std::vector<std::string> GameFiles::list(std::string_view game, std::string_view folder,
                                         std::string_view ending) const {
  if (!game.empty() && !is_game_name(game)) return {};
  const GameFolders wanted = folders_of(parts_->roots, game);
  const std::string lower = to_lower(ending);
  std::vector<std::string> names =
      wanted.game == folders().game ? search_path().list(folder, lower) : scan(wanted).list(folder, lower);
  for (std::string& name : names) name.resize(name.size() - ending.size());
  std::ranges::stable_sort(names, {}, to_lower);
  return parts_->tape->observe(Tape::Subject::kListing, [&] { return names; });
}

}  // namespace bulkhead
