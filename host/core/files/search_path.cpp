#include "host/core/files/search_path.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <system_error>
#include <tuple>
#include <utility>

#include "host/core/files/disk.h"
#include "host/core/files/library_rank.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

// An archive with a greater key overrides one with a smaller.
std::tuple<bool, std::uint64_t, std::string> archive_key(std::string_view name) {
  std::string lower = to_lower(name);
  const bool numbered = lower.starts_with("pak");
  std::uint64_t number = 0;
  if (numbered) std::from_chars(lower.data() + 3, lower.data() + lower.size(), number);
  return {!numbered, number, std::move(lower)};
}

bool is_archive_name(const fs::path& name) {
  return has_extension(name, ".pak") || has_extension(name, ".pkz");
}

Result<std::string> checked_name(std::string_view name) {
  if (name.size() > SearchPath::kMaxNameLength) {
    return fail("{}...: a file's name has at most {} characters", printable(name.substr(0, 40)),
                SearchPath::kMaxNameLength);
  }
  if (has_control_characters(name))
    return fail("{}: a file's name cannot hold control characters", printable(name));
  const PathParts parts = split_path(name);
  if (parts.empty()) return fail("\"{}\" is not a file's name", name);
  if (name.front() == '/' || name.front() == '\\' || std::ranges::count(parts, "..") > 0) {
    return fail("{}: name the file from the game's folder, without \"..\" or a leading slash",
                printable(name));
  }
  return join_path(parts);
}

Result<Bytes> read_within(const FoundFile& file, std::size_t limit) {
  const auto too_big = [&](std::uint64_t size) {
    return fail("it has {} bytes, and the limit is {}", size, limit);
  };
  if (file.archive) {
    if (file.entry.size > limit) return too_big(file.entry.size);
    return file.archive->read(file.entry);
  }
  const auto loose = DiskFile::open(file.path);
  if (!loose) return loose.error();
  if (loose->size() > limit) return too_big(loose->size());
  return loose->read(0, loose->size());
}

}  // namespace

SearchPath::SearchPath(GameFolders folders, const std::function<void(std::string_view)>& warn, Tape& tape)
    : folders_(std::move(folders)),
      mod_data_{folders_.mod_data(), Provenance::kModData, true, nullptr},
      tape_(&tape) {
  for (const fs::path& folder : folders_.installed(folders_.game)) add_folder(folder, true, warn);
  if (folders_.is_base_game()) return;
  for (const fs::path& folder : folders_.installed(kBaseGame)) add_folder(folder, false, warn);
}

void SearchPath::add_folder(const fs::path& folder, bool in_mod_folder,
                            const std::function<void(std::string_view)>& warn) {
  std::vector<std::string> names = names_in(folder);
  std::erase_if(names, std::not_fn(is_archive_name));
  std::ranges::stable_sort(names, std::greater{}, archive_key);
  for (const std::string& name : names) {
    const fs::path path = folder / name;
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    Result<std::shared_ptr<const Archive>> archive = fail("it is not a regular file");
    if (fs::is_regular_file(real, error))
      archive = (to_lower(name).ends_with(".pak") ? open_pak : open_pkz)(real);
    if (archive) {
      installed_.push_back({path, Provenance::kArchive, in_mod_folder, std::move(*archive)});
    } else {
      warn(fmt::format("{}: {}; the archive is skipped", printable(path.string()), archive.error().message));
    }
  }
  installed_.push_back({folder, Provenance::kLoose, in_mod_folder, nullptr});
}

std::vector<const SearchPath::Place*> SearchPath::order(ModData mod_data) const {
  std::vector<const Place*> places;
  if (mod_data == ModData::kFirst) places.push_back(&mod_data_);
  for (const Place& place : installed_) places.push_back(&place);
  if (mod_data == ModData::kLast) places.push_back(&mod_data_);
  return places;
}

// The admin may have made a game's folder a link.
bool SearchPath::is_installed(const fs::path& real) const {
  return std::ranges::any_of(installed_, [&](const Place& place) {
    if (place.archive) return false;
    std::error_code missing;
    const fs::path folder = fs::canonical(place.path, missing);
    return !missing && lies_in(real, folder);
  });
}

// Any mod's moddata counts, since another mod may have run here before. Its own is recognised by its real
// path too, in case HOMEDIR/MOD is a link.
bool SearchPath::is_mod_written(const fs::path& real) const {
  std::error_code error;
  for (fs::path above = real.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (!equal_ignoring_case(above.filename().native(), kModDataName)) continue;
    const fs::path game = above.parent_path();
    if (fs::equivalent(game.parent_path(), folders_.homedir, error)) return true;
    const auto is_game = [&](const Place& place) { return fs::equivalent(game, place.path, error); };
    if (std::ranges::any_of(installed_, is_game)) return true;
  }
  return false;
}

std::optional<FoundFile> SearchPath::find_in(const Place& place, const std::string& name) const {
  FoundFile file;
  file.provenance = place.provenance;
  file.in_mod_folder = place.in_mod_folder;
  if (place.archive) {
    const Archive::Entry* entry = place.archive->find(name);
    if (entry == nullptr) return std::nullopt;
    file.where = fmt::format("{}/{}", place.path.string(), name);
    file.size = entry->size;
    file.path = place.archive->path();
    file.outside = !is_archive_name(file.path) && !is_installed(file.path);
    file.archive = place.archive;
    file.entry = *entry;
    return file;
  }
  const bool installed = place.provenance == Provenance::kLoose;
  const auto found = find_ignoring_case(place.path, split_path(name),
                                        installed ? Links::kFollow : Links::kStop, &DiskEntry::is_file);
  if (!found) return std::nullopt;
  std::error_code error;
  file.where = found->path;
  file.size = found->status.st_size;
  file.path = fs::canonical(found->path, error);
  if (error || (installed && is_mod_written(file.path))) return std::nullopt;
  file.outside = installed && !is_installed(file.path);
  return file;
}

Result<FoundFile> SearchPath::find(std::string_view name, ModData mod_data) const {
  const auto checked = checked_name(name);
  if (!checked) return checked.error();
  std::vector<std::string> looked;
  std::size_t archives = 0;
  for (const Place* place : order(mod_data)) {
    if (auto file = find_in(*place, *checked)) return std::move(*file);
    if (place->archive) {
      ++archives;
      continue;
    }
    looked.push_back(place->path);
    if (archives > 0)
      looked.back() += fmt::format(" (and its {} archive{})", archives, archives > 1 ? "s" : "");
    archives = 0;
  }
  return fail("{}: not found in {}", printable(*checked), fmt::join(looked, ", "));
}

Result<Bytes> SearchPath::read(const FoundFile& file, std::size_t limit) const {
  auto bytes = read_within(file, limit);
  if (!bytes) return fail("{}: {}", printable(file.where), bytes.error().message);
  return bytes;
}

Result<FoundFile> SearchPath::find_config(std::string_view name, ModData mod_data) const {
  return tape_->observe(Tape::Subject::kConfig, [&] { return find(name, mod_data); });
}

Result<Bytes> SearchPath::read_config(const FoundFile& file, std::size_t limit) const {
  return tape_->observe(Tape::Subject::kConfig, [&] { return read(file, limit); });
}

std::vector<std::string> SearchPath::list_in(const Place& place, const std::string& folder) const {
  if (!place.archive) {
    const auto found =
        find_ignoring_case(place.path, split_path(folder), Links::kFollow, &DiskEntry::is_folder);
    return found ? files_under(found->path) : std::vector<std::string>{};
  }
  std::vector<std::string> names;
  for (const std::string_view name : place.archive->names()) {
    if (name.starts_with(folder)) names.emplace_back(name.substr(folder.size()));
  }
  return names;
}

std::vector<std::string> SearchPath::list(std::string_view folder, std::string_view ending) const {
  const PathParts parts = split_path(to_lower(folder));
  if (std::ranges::count(parts, "..") > 0) return {};
  const std::string prefix = parts.empty() ? "" : join_path(parts) + '/';
  std::map<std::string, std::string> spellings;
  for (const Place& place : installed_) {
    for (const std::string& name : list_in(place, prefix)) {
      std::string lower = to_lower(name);
      if (lower.ends_with(ending) && checked_name(name) && find_in(place, prefix + name))
        spellings.try_emplace(std::move(lower), name);
    }
  }
  std::vector<std::string> names;
  names.reserve(spellings.size());
  for (auto& [lower, name] : spellings) names.push_back(std::move(name));
  return names;
}

std::vector<std::string> SearchPath::describe() const {
  std::vector<std::string> lines;
  for (const Place* place : order(ModData::kLast)) {
    std::string& line = lines.emplace_back(printable(place->path.string()));
    std::error_code error;
    if (place->archive) {
      line += fmt::format(" ({} files)", place->archive->entry_count());
    } else if (place->provenance == Provenance::kModData) {
      line += " (what the mod writes)";
    } else if (!fs::is_directory(place->path, error)) {
      line += " (missing)";
    }
  }
  return lines;
}

std::optional<FoundFile> SearchPath::best_library(bool in_mod_folder) const {
  std::optional<FoundFile> best;
  LibraryRank best_rank = LibraryRank::kNoLibrary;
  for (const Place& place : installed_) {
    if (place.archive || place.in_mod_folder != in_mod_folder) continue;
    for (const std::string& name : library_names_in(place.path)) {
      auto file = find_in(place, name);
      const LibraryRank rank = file ? rank_library(name, file->path) : LibraryRank::kNoLibrary;
      if (rank >= best_rank) continue;
      best = std::move(file);
      best_rank = rank;
    }
  }
  return best;
}

Result<FoundFile> SearchPath::find_game_library() const {
  if (auto own = best_library(true)) return std::move(*own);
  if (auto base = best_library(false)) return std::move(*base);
  std::vector<std::string> looked;
  for (const Place& place : installed_) {
    if (!place.archive) looked.push_back(place.path);
  }
  return fail("{} has no game library: put {} in one of {}", printable(folders_.game),
              fmt::join(kLibraryNames, " or "), fmt::join(looked, ", "));
}

std::optional<FoundFile> SearchPath::find_mods_own(std::string_view name) const {
  const Result<FoundFile> file = find(name, ModData::kNever);
  if (!file || !file->in_mod_folder || file->provenance == Provenance::kModData) return std::nullopt;
  return *file;
}

std::vector<std::filesystem::path> SearchPath::places_of_mods_own(std::string_view name) const {
  std::vector<std::filesystem::path> places;
  for (const std::filesystem::path& folder : folders_.installed(folders_.game))
    places.push_back(folder / name);
  if (const std::optional<FoundFile> file = find_mods_own(name); file && !file->archive)
    places.push_back(file->path);
  return places;
}

}  // namespace bulkhead
