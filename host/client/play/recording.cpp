#include "host/client/play/recording.h"

#include <cstring>

namespace bulkhead {

DemoRecording::DemoRecording(const std::filesystem::path& path, const LevelState& level)
    : path_(path),
      file_(path, std::ios::binary),
      writer_(level, [this](ByteView block) { file_ << as_text(block) << std::flush; }) {}

Result<std::unique_ptr<DemoRecording>> DemoRecording::start(const std::filesystem::path& path,
                                                            const LevelState& level) {
  std::error_code failure;
  std::filesystem::create_directories(path.parent_path(), failure);
  std::unique_ptr<DemoRecording> recording(new DemoRecording(path, level));
  if (recording->has_failed()) return fail("{} cannot be written: {}", path.string(), std::strerror(errno));
  return recording;
}

std::string DemoRecording::finish() {
  writer_.finish();
  file_.close();
  return has_failed() ? fmt::format("{} is cut short, since it could not be written; is the disk full?",
                                    path_.string())
                      : "Recorded " + path_.string();
}

}  // namespace bulkhead
