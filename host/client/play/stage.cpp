#include "host/client/play/stage.h"

#include <tuple>

#include "shared/base/text.h"
#include "shared/formats/bsp_checksum.h"

namespace bulkhead {

Result<std::unique_ptr<Stage>> Stage::load(const LevelState& level, Facilities& facilities) {
  std::unique_ptr<Stage> stage(new Stage(level, facilities));
  const std::string& name = stage->name_ = level.configstrings[kCsModels + 1];
  if (name.empty()) return fail("the level names no map");
  Result<Bytes> file = facilities.files.read(name);
  if (!file) return file.error();
  Result<std::unique_ptr<Map>> map = Map::load(*file);
  if (!map) return fail("{}: {}", name, map.error().message);

  // Some servers write it without a sign.
  const std::optional<std::int64_t> wanted = parse_number<std::int64_t>(level.configstrings[kCsMapChecksum]);
  if (wanted && static_cast<std::int32_t>(*wanted) != bsp::checksum_of(*file)) {
    return fail("your {} is another version of the map; move it away, so that the right one is downloaded",
                name);
  }
  stage->file_ = std::move(*file);
  stage->map_ = std::move(*map);
  if (const Status ready = stage->set_up(); !ready) return ready.error();
  return stage;
}

Status Stage::set_up() {
  const Status drawable = facilities_.renderer->begin_level(file_);
  facilities_.audio.begin_level();
  facilities_.hud.begin_level(facilities_.now);
  view_ = std::make_unique<WorldView>(level_, *facilities_.renderer, facilities_.audio, facilities_.files,
                                      facilities_.view_settings, facilities_.seed);
  std::vector<Bounds> bounds;
  bounds.reserve(map_->model_count());
  for (int i = 0; i < map_->model_count(); i++) bounds.push_back({map_->model(i).mins, map_->model(i).maxs});
  view_->set_inline_bounds(std::move(bounds));
  return drawable ? Status(kOk) : fail("{}: {}", name_, drawable.error().message);
}

bool Stage::load_some() {
  constexpr int kAssetsAtOnce = 24;
  for (int i = 0; i < kAssetsAtOnce; i++) {
    if (!view_->load_some()) return false;
  }
  return true;
}

Status Stage::reload() {
  Status ready = set_up();
  while (ready && load_some()) continue;
  return ready;
}

void clear_stage(Facilities& facilities) {
  std::ignore = facilities.renderer->begin_level({});
  facilities.audio.begin_level();
  facilities.audio.play_music("");
  facilities.hud.begin_level(facilities.now);
}

}  // namespace bulkhead
