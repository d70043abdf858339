#pragma once

#include <map>

#include "host/server/admin/start_up.h"
#include "host/server/replay/build_finder.h"
#include "host/supervisor/journal/bundle.h"

namespace bulkhead {

// The mod, the maps and the files that a bundle is replayed with, wherever they are on this machine. The mod
// writes to a copy of its moddata, which goes with the stage.
class ReplayStage {
 public:
  ReplayStage(Log& log, const BundleHeader& header) : log_(log), header_(header) {}
  ~ReplayStage();
  ReplayStage(const ReplayStage&) = delete;
  ReplayStage& operator=(const ReplayStage&) = delete;

  // `files` are those that the mod read in the recording, and `builds` those that ran: one, and one for each
  // reload.
  Status set_up(const Places& places, const CommandLine& line, std::map<std::string, std::string> files,
                std::vector<NeededBuild> builds);

  // These two are about the build that the last request ended on.
  const Mod& mod() const { return *mod_; }
  bool is_recorded_build() const {
    return mod_->fingerprint() == needed_[reloads_].files.library.fingerprint;
  }

  Status load_map(const record::Map& map);
  // Puts in the map, the next build, and this machine's paths.
  void fit(Request& request);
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
  std::vector<NeededBuild> needed_;
  std::vector<std::shared_ptr<Build>> builds_;
  std::size_t reloads_ = 0;
  std::shared_ptr<const Bytes> bsp_ = std::make_shared<Bytes>();
  std::filesystem::path scratch_;
};

}  // namespace bulkhead
