#pragma once

#include <map>

#include "host/server/admin/start_up.h"
#include "host/supervisor/journal/bundle.h"

namespace bulkhead {

// The mod, the maps and the files that a bundle is replayed with, wherever they are on this machine. The mod
// writes to a copy of its moddata, which goes with the stage.
class Stage {
 public:
  Stage(Log& log, const BundleHeader& header) : log_(log), header_(header) {}
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  // `files` are those that the mod read in the recording.
  Status set_up(const Places& places, const CommandLine& line, std::map<std::string, std::string> files);

  const Mod& mod() const { return *mod_; }
  bool is_recorded_build() const { return mod_->fingerprint == header_.library.fingerprint; }

  Status load_map(const record::Map& map);
  // Puts in the map, and this machine's paths.
  void fit(Request& request) const;
  // Warns if the mod has found something else there than it did in the recording.
  void compare(const FileRead& file) const;

 private:
  Status choose_folders(const Places& places, const CommandLine& line);
  Status read_mod(const CommandLine& line);
  Status copy_mod_data();

  Log& log_;
  BundleHeader header_;
  CvarTable cvars_;
  Settings settings_{cvars_};
  std::map<std::string, std::string> files_;
  std::optional<Mod> mod_;
  std::shared_ptr<const Bytes> bsp_ = std::make_shared<Bytes>();
  std::filesystem::path scratch_;
};

}  // namespace bulkhead
