#pragma once

#include <memory>

#include "host/client/play/facilities.h"
#include "host/client/view/world_view.h"
#include "shared/world/map.h"

namespace bulkhead {

// A level's map and assets, loaded for drawing.
class Stage {
 public:
  // Refuses a map that is missing or damaged, or that is not the one whose checksum the level gives.
  static Result<std::unique_ptr<Stage>> load(const LevelState& level, Facilities& facilities);

  const Map& map() const { return *map_; }
  ByteView map_file() const { return file_; }
  WorldView& view() { return *view_; }

  // Registers a few more assets, few enough to keep a loading screen moving. Returns whether any are left.
  bool load_some();
  float progress() const { return view_->progress(); }

  // Loads it all again, for a new renderer.
  Status reload();

 private:
  Stage(const LevelState& level, Facilities& facilities) : level_(level), facilities_(facilities) {}

  Status set_up();

  const LevelState& level_;
  Facilities& facilities_;
  std::string name_;
  Bytes file_;
  std::unique_ptr<Map> map_;
  std::unique_ptr<WorldView> view_;
};

// Has the renderer and the sound forget the last level.
void clear_stage(Facilities& facilities);

}  // namespace bulkhead
