#include "host/client/hud/picture_catalogue.h"

namespace bulkhead {

bool PictureCatalogue::has(std::string_view name) {
  if (const auto known = answers_.find(name); known != answers_.end()) return known->second;
  const std::string stem = name.starts_with('/') ? std::string(name.substr(1, name.rfind('.') - 1))
                                                 : std::string("pics/").append(name);
  bool found = false;
  for (const char* ending : {".pcx", ".png", ".tga", ".jpg"}) found = found || assets_.has(stem + ending);
  answers_.emplace(name, found);
  return found;
}

}  // namespace bulkhead
