#pragma once

#include <kj/io.h>

#include <string>
#include <string_view>
#include <utility>

#include "shared/base/bytes.h"
#include "shared/base/result.h"

namespace bulkhead {

// A file that is being written in a game's folder and has no name there yet, so that nothing is left of it
// however the program ends. On a file system that cannot do that, it has a hidden name while the object
// lives. Errors give the cause alone.
class DraftFile {
 public:
  // Nothing touches the disk until the first byte.
  explicit DraftFile(std::string game_folder) : folder_(std::move(game_folder)) {}
  ~DraftFile() noexcept;
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  Status append(ByteView bytes);
  // Where this process can read what has been written.
  std::string path() const;
  // `name` has no "..". Makes its folders, but follows no link and replaces nothing.
  Status publish(std::string_view name);

 private:
  Status create();

  std::string folder_, hidden_path_;
  kj::AutoCloseFd file_;
};

}  // namespace bulkhead
