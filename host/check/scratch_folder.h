#pragma once

#include <filesystem>

#include "shared/base/result.h"

namespace bulkhead {

// A new folder among the system's temporary files, which only this user can enter.
Result<std::filesystem::path> make_temporary_folder(std::string_view name);

// Such a folder that goes with the object.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::string_view name) : path_(make_temporary_folder(name)) {}
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Or why it could not be made.
  const Result<std::filesystem::path>& path() const { return path_; }

 private:
  Result<std::filesystem::path> path_;
};

}  // namespace bulkhead
