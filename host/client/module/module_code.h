#pragma once

#include "host/client/files/game_files.h"
#include "host/core/files/file_watch.h"

namespace bulkhead {

struct ModuleCode {
  std::string name;  // For people.
  bool is_native = false;
  Bytes bytes{};  // A journal does not keep them, as its playback runs no module.

  template <typename Io>
  friend void on_tape(Io& io, ModuleCode& code) {
    io(code.name, code.is_native);
  }
};

// Finds a level's client module on the disk. A loose cgame.so in the mod's folder comes first. Otherwise it
// is the bytecode with the server's checksum, installed or downloaded.
class CodeFinder {
 public:
  static constexpr std::string_view kLibraryName = "cgame.so";

  explicit CodeFinder(const GameFiles& files) : files_(files) {}

  // An error is of a library that is there and cannot be read.
  Result<std::optional<ModuleCode>> find(std::string_view checksum);
  // Whether a library has come, changed or gone since find(). It may be asked every frame.
  bool library_has_changed(Time now);
  // Puts bytecode among the downloads, where a demo finds it after the mod has been updated.
  Status keep_for_demos(const ModuleCode& code) const;

 private:
  Result<std::optional<ModuleCode>> search(std::string_view checksum);

  const GameFiles& files_;
  FileWatch watch_;
  FileWatch::Paths watched_;
};

}  // namespace bulkhead
