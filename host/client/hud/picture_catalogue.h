#pragma once

#include <map>
#include <string>
#include <string_view>

#include "shared/media/asset_source.h"

namespace bulkhead {

// Which pictures the game has, remembered so that no frame searches the disk. Names are as
// Renderer::picture() takes them.
class PictureCatalogue {
 public:
  explicit PictureCatalogue(const AssetSource& assets) : assets_(assets) {}

  // In any format that is read.
  bool has(std::string_view name);

  bool was_asked_for(std::string_view name) const { return answers_.contains(name); }
  std::size_t size() const { return answers_.size(); }
  void forget() { answers_.clear(); }

 private:
  const AssetSource& assets_;
  std::map<std::string, bool, std::less<>> answers_;
};

}  // namespace bulkhead
