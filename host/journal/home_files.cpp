#include "host/journal/home_files.h"

#include <fstream>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

using Kind = taped::HomeFile::Kind;

constexpr std::string_view kChangingFolders[] = {kModDataName, "save"};  // In each game's.

bool is_setting_or_list(const fs::path& name) {
  return has_extension(name, ".cfg") || has_extension(name, ".txt");
}

class Gatherer {
 public:
  Gatherer(const fs::path& homedir, const std::function<void(const taped::HomeFile&)>& take)
      : homedir_(homedir), take_(take) {}

  void add_file(const fs::path& name) {
    const Result<DiskFile> file = DiskFile::open(homedir_ / name);
    if (!file || ++files_ > kMostHomeFiles) return;
    if (file->size() > room_) return take_({Kind::kTooLarge, name});
    room_ -= file->size();
    if (Result<Bytes> content = file->read(0, file->size())) take_({Kind::kFile, name, std::move(*content)});
  }

  // It follows no link.
  void add_folder(const fs::path& name) {
    std::error_code failure;
    if (!fs::is_directory(homedir_ / name, failure) || ++files_ > kMostHomeFiles) return;
    take_({Kind::kFolder, name});
    for (const std::string& entry : names_in(homedir_ / name)) {
      const fs::file_status status = fs::symlink_status(homedir_ / name / entry, failure);
      if (fs::is_directory(status)) add_folder(name / entry);
      if (fs::is_regular_file(status)) add_file(name / entry);
    }
  }

 private:
  const fs::path& homedir_;
  const std::function<void(const taped::HomeFile&)>& take_;
  std::uint64_t room_ = kMostHomeBytes, files_ = 0;
};

}  // namespace

void gather_home_files(const fs::path& homedir, std::string_view game,
                       const std::function<void(const taped::HomeFile&)>& take) {
  Gatherer gatherer(homedir, take);
  std::vector<std::string> names = names_in(homedir);
  std::stable_partition(names.begin(), names.end(),
                        [&](const std::string& name) { return equal_ignoring_case(name, game); });
  for (const std::string& name : names) {
    if (is_setting_or_list(name)) gatherer.add_file(name);
  }
  for (const fs::path name : names) {
    for (const std::string_view folder : kChangingFolders) gatherer.add_folder(name / folder);
  }
}

Status HomeCopy::check(const taped::HomeFile& file) {
  const std::vector<fs::path> parts(file.path.begin(), file.path.end());
  const bool is_gathered =
      parts.size() == 1 ? is_setting_or_list(file.path)
                        : parts.size() > 1 && std::ranges::count(kChangingFolders, parts[1].native()) > 0;
  if (!is_gathered || file.path.is_absolute() || std::ranges::count(parts, "..") > 0)
    return fail("it names a file that no journal holds, {:.200}", printable(file.path.string()));
  bytes_ += file.content.size();
  if (bytes_ > kMostHomeBytes || ++files_ > kMostHomeFiles)
    return fail("it has more of homedir than a journal holds");
  return kOk;
}

Status HomeCopy::restore(const taped::HomeFile& file) const {
  const fs::path target = copy_ / file.path;
  std::error_code failure;
  fs::create_directories(file.kind == Kind::kFolder ? target : target.parent_path(), failure);
  if (file.kind == Kind::kTooLarge) {
    std::error_code gone;
    fs::copy_file(homedir_ / file.path, target, gone);
  } else if (file.kind == Kind::kFile &&
             !(std::ofstream(target, std::ios::binary) << as_text(file.content) << std::flush)) {
    failure = std::error_code(errno, std::generic_category());
  }
  return failure ? fail("{} cannot be written: {}", printable(target.string()), failure.message())
                 : Status(kOk);
}

}  // namespace bulkhead
