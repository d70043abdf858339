#pragma once

#include <filesystem>

#include "host/check/findings.h"
#include "shared/base/result.h"

namespace bulkhead {

// A new folder among the system's temporary files, which only this user can enter. It goes with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Or why it could not be made.
  const Result<std::filesystem::path>& path() const { return path_; }

 private:
  Result<std::filesystem::path> path_;
};

// Copies the faults' files out of the crash folder `from`, and notes where they are: in `to`, under names
// that a server does not use, or in a new temporary folder if that cannot be written.
void keep_crashes(std::vector<FoundFault>& faults, const std::filesystem::path& from,
                  std::filesystem::path to);

}  // namespace bulkhead
