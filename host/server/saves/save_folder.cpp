#include "host/server/saves/save_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <limits>

#include "host/core/files/disk.h"
#include "host/core/files/whole_file.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSaveEnding = ".save";
constexpr std::size_t kMaxSaveName = 32;
// Another server may be at work in the same folder.
constexpr std::chrono::hours kAgeOfLitter{1};

Result<SaveLabel> label_in(const fs::path& path) {
  const Result<DiskFile> file = DiskFile::open(path);
  const Result<Bytes> start =
      file ? file->read(0, std::min<std::uint64_t>(file->size(), SaveLabel::kMaxBytes)) : file.error();
  return start ? SaveLabel::decode(*start) : fail("cannot be read: {}", start.error().message);
}

}  // namespace

SaveFolder::SaveFolder(GameFolders folders)
    : folders_(std::move(folders)), path_(folders_.mod_data().parent_path() / "save") {}

Result<std::string> SaveFolder::check_name(std::string_view typed) {
  std::string name = to_lower(typed);
  if (!name.empty() && name.size() <= kMaxSaveName &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == name.npos)
    return name;
  return fail("a save's name has 1 to {} letters, digits, - and _, unlike \"{:.60}\"", kMaxSaveName,
              printable(typed));
}

fs::path SaveFolder::file_of(const std::string& name) const {
  return path_ / (name + std::string(kSaveEnding));
}

std::vector<std::string> SaveFolder::names() const {
  std::vector<std::string> list;
  for (const std::string& file : names_in(path_)) {
    const Result<std::string> name = check_name(fs::path(file).stem().native());
    if (name && file_of(*name).filename() == file && list.size() < 2 * kMaxSaves) list.push_back(*name);
  }
  return list;
}

std::vector<SaveFolder::Entry> SaveFolder::list() const {
  std::vector<Entry> entries;
  for (const std::string& name : names()) entries.push_back({name, label_in(file_of(name))});
  std::ranges::stable_sort(entries, std::greater(), [](const Entry& entry) {
    return entry.label ? std::pair(entry.label->time, !entry.label->autosave)
                       : std::pair(std::numeric_limits<std::int64_t>::min(), false);
  });
  return entries;
}

Error SaveFolder::explain_absence(const std::string& name) const {
  const PathParts foreign{"save", name, "server.ssv"};
  for (const fs::path& folder : folders_.installed(folders_.game)) {
    if (const auto found = find_ignoring_case(folder, foreign, Links::kFollow, &DiskEntry::is_file)) {
      return fail("{} is another engine's save, which only that engine can load",
                  found->path.parent_path().string());
    }
  }
  return fail("{} has no save {}; `listsaves` shows those that it has", folders_.game, name);
}

Result<Savegame> SaveFolder::read(const std::string& name) const {
  const fs::path path = file_of(name);
  if (std::error_code missing; !fs::exists(path, missing)) return explain_absence(name);
  const Result<DiskFile> file = DiskFile::open(path);
  if (file && file->size() > Savegame::kMaxBytes) return fail("{} is too large for a save", path.string());
  const Result<Bytes> bytes = file ? file->read(0, file->size()) : file.error();
  if (!bytes) return fail("{} cannot be read: {}", path.string(), bytes.error().message);
  Result<Savegame> save = Savegame::decode(*bytes);
  if (!save) return fail("{} {}", path.string(), save.error().message);
  return save;
}

// What a server that was killed has left half done.
void SaveFolder::sweep() const {
  for (const std::string& name : names_in(path_)) {
    if (!name.starts_with(".draft-") && !name.starts_with(".trial-")) continue;
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(path_ / name, error);
    if (!error && written < fs::file_time_type::clock::now() - kAgeOfLitter)
      fs::remove_all(path_ / name, error);
  }
}

Status SaveFolder::write(const std::string& name, const Savegame& save) const {
  sweep();
  const std::vector<std::string> taken = names();
  if (taken.size() >= kMaxSaves && name != kAutosaveName && std::ranges::count(taken, name) == 0)
    return fail("{} has {} saves already; `delsave NAME` deletes one", folders_.game, taken.size());
  if (Status written = write_atomically(file_of(name), save.encode()); !written) return written;
  // Or a power cut could bring the earlier one back, after the player was told otherwise.
  const kj::AutoCloseFd folder(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  fsync(folder);
  return kOk;
}

Status SaveFolder::remove(const std::string& name) const {
  std::error_code error;
  if (fs::remove(file_of(name), error)) return kOk;
  return error ? fail("{} cannot be deleted: {}", file_of(name).string(), error.message())
               : explain_absence(name);
}

std::string time_of(const SaveLabel& label) {
  const std::time_t time = label.time;
  std::tm local{};
  std::array<char, 32> text{};
  if (localtime_r(&time, &local) == nullptr) return "";
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &local)};
}

std::string place_of(const SaveLabel& label) {
  std::string place = printable(trim(label.title).empty() ? label.map : trim(label.title));
  std::ranges::replace(place, '\n', ' ');
  return place;
}

}  // namespace bulkhead
