#include "gameproc/csqc/assets.h"

#include "gameproc/quakec/cell.h"
#include "shared/base/text.h"

namespace bulkhead::csqc {
namespace {

// The client looks for the other formats itself. Quake II has .pcx where Quake has .lmp.
std::string file_of_picture(std::string_view name) {
  while (name.starts_with('/')) name.remove_prefix(1);
  std::string file = name.find('/') == name.npos ? "pics/" + std::string(name) : std::string(name);
  if (to_lower(file).ends_with(".lmp")) file.resize(file.rfind('.'));
  return file[file.find_last_of("./")] == '.' ? file : file + ".pcx";
}

}  // namespace

int Assets::model_index(std::string_view name) {
  if (name.empty()) return 0;
  for (int index = 1; index < kMaxAssets; index++) {
    if (strings_[kCsModels + index] == name) return index;
  }
  const auto place = static_cast<std::size_t>(std::ranges::find(models_, name) - models_.begin());
  if (place == Outcome::kMostAssets) quakec::trap("names more than {} models", Outcome::kMostAssets);
  if (place == models_.size()) report_.add(deed::AddModel{models_.emplace_back(checked_name(name))});
  return ~static_cast<int>(place);
}

std::string_view Assets::model_name(int index) const {
  if (index >= 0) return index > 0 && index < kMaxAssets ? strings_[kCsModels + index] : "";
  return ~index < std::ssize(models_) ? std::string_view(models_[~index]) : "";
}

Assets::Picture* Assets::known_picture(std::string_view name) {
  const auto found = pictures_.find(name);
  return found != pictures_.end() ? &found->second : nullptr;
}

Assets::Picture& Assets::picture(std::string_view name) {
  Picture* picture = known_picture(name);
  if (picture == nullptr) {
    const auto number = static_cast<std::uint32_t>(pictures_.size());
    if (number == Outcome::kMostAssets) quakec::trap("names more than {} pictures", Outcome::kMostAssets);
    picture = &pictures_.emplace(name, Picture{checked_name(file_of_picture(name)), number}).first->second;
    report_.add(deed::AddPicture{picture->file});
  }
  picture->is_cached = true;
  return *picture;
}

}  // namespace bulkhead::csqc
