#include "host/server/replay/build_finder.h"

#include <set>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostListed = 20;

// Keeps only the files that are wanted.
class Shelf {
 public:
  void want(const FileRead& file) { files_[file.fingerprint]; }
  const std::shared_ptr<const LibraryFile>& operator[](const FileRead& file) const {
    return files_.at(file.fingerprint);
  }

  void offer(const fs::path& path) {
    const Result<DiskFile> file = DiskFile::open(path);
    if (!file || file->size() > LibraryFile::kMaxBytes) return;
    Result<Bytes> bytes = file->read(0, file->size());
    if (!bytes) return;
    auto library = std::make_shared<const LibraryFile>(path, std::move(*bytes));
    if (const auto wanted = files_.find(library->fingerprint); wanted != files_.end())
      wanted->second = std::move(library);
  }

 private:
  std::map<std::string, std::shared_ptr<const LibraryFile>> files_;
};

Result<Shelf> fill_shelf(std::span<const NeededBuild> needed, const SearchPath& installed,
                         std::span<const std::string> places) {
  Shelf shelf;
  std::set<std::string> inner_names;
  for (const NeededBuild& build : needed) {
    shelf.want(build.files.library);
    for (const FileRead& file : build.files.inner) {
      shelf.want(file);
      inner_names.insert(file.name);
    }
  }
  if (const Result<FoundFile> library = installed.find_game_library()) shelf.offer(library->path);
  for (std::string_view name : inner_names) {
    if (name.starts_with(fmt::format("{}/", kBaseGame))) name.remove_prefix(kBaseGame.size() + 1);
    if (const Result<FoundFile> file = installed.find(name)) shelf.offer(file->path);
  }
  for (const fs::path place : places) {
    std::error_code error;
    if (!fs::exists(place, error))
      return fail("--builds {}: there is no such file or folder", place.string());
    shelf.offer(place);
    for (const std::string& name : names_in(place)) shelf.offer(place / name);
  }
  return shelf;
}

}  // namespace

Result<std::vector<std::shared_ptr<Build>>> find_builds(std::span<const NeededBuild> needed,
                                                        const SearchPath& installed,
                                                        std::span<const std::string> places,
                                                        const std::shared_ptr<Build>& substitute) {
  const Result<Shelf> shelf = fill_shelf(needed, installed, places);
  if (!shelf) return shelf.error();

  std::vector<std::shared_ptr<Build>> builds;
  std::set<std::string> missing;
  std::string list;
  for (const NeededBuild& each : needed) {
    const auto take = [&](const FileRead& file) {
      if (!(*shelf)[file] && missing.insert(file.fingerprint).second && missing.size() <= kMostListed)
        list += fmt::format("\n  {:.40}  {:.100}, from frame {}", printable(file.fingerprint),
                            printable(file.name), each.frame);
      return (*shelf)[file];
    };
    auto build = std::make_shared<Build>(Build{take(each.files.library)});
    for (const FileRead& file : each.files.inner) {
      if (auto found = take(file)) build->inner[file.name] = std::move(found);
    }
    builds.push_back(substitute && (!build->library || &each == &needed.back()) ? substitute : build);
  }
  if (missing.empty() || substitute) return builds;
  return fail(
      "it needs {} that {} not installed. By `xxhsum -H2`:{}{}\nAdd --builds with a file or folder that has "
      "them, or "
      "--game FILE to play it all with that one",
      missing.size() == 1 ? "a build" : fmt::format("{} builds", missing.size()),
      missing.size() == 1 ? "is" : "are", list, missing.size() > kMostListed ? "\n  ..." : "");
}

}  // namespace bulkhead
