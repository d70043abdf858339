#include "host/client/download/allowed_files.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "host/core/files/disk.h"
#include "host/core/files/search_path.h"
#include "shared/base/text.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxName = 127;
constexpr std::size_t kMaxParts = 8;
constexpr std::size_t kMaxEntries = 1 << 15;

struct Folder {
  std::string_view name;
  std::array<std::string_view, 6> endings;
  DownloadKind kind;
};

constexpr Folder kFolders[] = {
    {kProgramFolder, {".dat"}, DownloadKind::kOthers},
    {"env", {".pcx", ".tga", ".png", ".jpg"}, DownloadKind::kTextures},
    {"maps", {".bsp"}, DownloadKind::kMaps},
    {"models", {".md2", ".sp2", ".pcx", ".tga", ".png", ".jpg"}, DownloadKind::kModels},
    {"music", {".ogg"}, DownloadKind::kOthers},
    {"pics", {".pcx", ".tga", ".png", ".jpg"}, DownloadKind::kPictures},
    {"players", {".md2", ".wav", ".pcx", ".tga", ".png", ".jpg"}, DownloadKind::kPlayers},
    {"sound", {".wav", ".ogg"}, DownloadKind::kSounds},
    {"sprites", {".sp2", ".pcx", ".tga", ".png", ".jpg"}, DownloadKind::kModels},
    {"textures", {".wal", ".pcx", ".tga", ".png", ".jpg"}, DownloadKind::kTextures},
    {"video", {".cin"}, DownloadKind::kOthers},
};

// Leaves out what a console, an old server's printf or another file system would make something of.
bool is_plain(std::string_view name) {
  const auto is_harmless = [](char c) {
    return c > ' ' && c <= '~' && std::strchr("\"$%*:;<>?|", c) == nullptr;
  };
  return !name.empty() && name.size() <= kMaxName && std::ranges::all_of(name, is_harmless) &&
         std::strchr("./\\", name.front()) == nullptr && name.find("..") == name.npos;
}

// With a dot, a folder could take the name of a file that is needed later.
bool is_plain_folder(std::string_view name) {
  return name.find('.') == name.npos && !equal_ignoring_case(name, kModDataName);
}

const Folder* folder_of(const PathParts& parts) {
  const auto is_its_ending = [&](std::string_view ending) {
    return !ending.empty() && has_extension(parts.back(), ending);
  };
  for (const Folder& folder : kFolders) {
    if (equal_ignoring_case(folder.name, parts.front()) && std::ranges::any_of(folder.endings, is_its_ending))
      return &folder;
  }
  return nullptr;
}

Status check_same(const Archive& archive, const Archive::Entry& entry, const SearchPath& installed,
                  const FoundFile& file) {
  if (file.size == entry.size) {
    const Result<Bytes> theirs = archive.read(entry), ours = installed.read(file, entry.size);
    if (theirs && ours && *theirs == *ours) return kOk;
  }
  return fail("it would hide {}", printable(file.where));
}

}  // namespace

Result<std::string> listed_asset(std::string_view name) {
  const PathParts parts = is_plain(name) ? split_path(name) : PathParts{};
  if (parts.empty() || parts.size() > kMaxParts || parts.back().starts_with('.') ||
      !std::all_of(parts.begin(), parts.end() - 1, is_plain_folder))
    return fail("its name is not a plain one within the game's folder");
  if (folder_of(parts) == nullptr) return fail("only assets in their usual folders are downloaded");
  return join_path(parts);
}

Result<std::string> allowed_asset(std::string_view name, const DownloadSettings& settings) {
  Result<std::string> listed = listed_asset(name);
  if (!listed) return listed;
  for (const Cvar* allowed : {&settings.anything, &settings.allows(folder_of(split_path(*listed))->kind)}) {
    if (!allowed->is_on()) return fail("{} is 0", allowed->name);
  }
  return listed;
}

bool is_allowed_archive_name(std::string_view name) {
  return is_plain(name) && name.find_first_of("/\\") == name.npos &&
         (has_extension(name, ".pak") || has_extension(name, ".pkz"));
}

Status check_archive(const Archive& archive, const SearchPath& installed, const DownloadSettings& settings) {
  if (archive.entry_count() > kMaxEntries)
    return fail("it holds {} files, and the limit is {}", archive.entry_count(), kMaxEntries);
  std::uint64_t total = 0;
  for (const std::string_view name : archive.names()) {
    if (const Result<std::string> allowed = allowed_asset(name, settings); !allowed)
      return fail("it holds {}, and {}", printable(name.substr(0, kMaxName)), allowed.error().message);
    if (equal_ignoring_case(split_path(name).front(), kProgramFolder))
      return fail("it holds {}, and a client module must come by itself", name);
    const Archive::Entry& entry = *archive.find(name);
    if (entry.size > mebibytes(settings.max_file))
      return fail("it holds {}, which is larger than {}", name, settings.max_file.name);
    total += entry.size;
    if (total > mebibytes(settings.max_total))
      return fail("it unpacks to more than {}", settings.max_total.name);

    const Result<FoundFile> file = installed.find(name, SearchPath::ModData::kNever);
    if (!file || !file->in_mod_folder) continue;
    if (Status same = check_same(archive, entry, installed, *file); !same) return same;
  }
  return kOk;
}

}  // namespace bulkhead
