#include "shared/media/model_names.h"

#include "shared/media/model_files.h"

namespace bulkhead {

std::vector<std::string> skins_named_in(ByteView md2_or_sp2) {
  std::vector<std::string> names;
  if (Result<Md2> model = Md2::parse(md2_or_sp2)) {
    names = std::move(model->skins);
  } else if (const Result<Sprite> sprite = Sprite::parse(md2_or_sp2)) {
    for (const Sprite::Frame& frame : sprite->frames) names.push_back(frame.picture);
  }
  std::erase(names, "");
  return names;
}

}  // namespace bulkhead
