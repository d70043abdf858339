#pragma once

#include <filesystem>
#include <fstream>

#include "host/client/session/demo_file.h"

namespace bulkhead {

// A demo on its way to the disk. Each block is written at once, so one that a crash cuts off still plays.
class DemoRecording {
 public:
  static Result<std::unique_ptr<DemoRecording>> start(const std::filesystem::path& path,
                                                      const LevelState& level);

  DemoWriter& writer() { return writer_; }
  bool has_failed() const { return file_.fail(); }
  // Returns a line for the player.
  std::string finish();

 private:
  DemoRecording(const std::filesystem::path& path, const LevelState& level);

  std::filesystem::path path_;
  std::ofstream file_;
  DemoWriter writer_;
};

}  // namespace bulkhead
