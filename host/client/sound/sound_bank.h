#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/client/sound/audio.h"
#include "host/client/sound/sources.h"
#include "shared/media/asset_source.h"

namespace bulkhead {

// A level's sounds, by name and by id.
class SoundBank {
 public:
  struct Limits {
    std::size_t names = 4096;
    std::size_t bytes = 256 << 20;  // Of samples.
  };

  SoundBank(const AssetSource& assets, Limits limits) : assets_(assets), limits_(limits) {}

  // As Audio::sound().
  SoundId load(std::string_view name);
  // Null for an id that it has not given.
  SharedRecording find(SoundId id) const;
  void clear();

 private:
  Result<Recording> read(const std::string& path);

  const AssetSource& assets_;
  Limits limits_;
  std::map<std::string, SoundId, std::less<>> ids_;  // Failures too, so that each is tried once.
  std::vector<SharedRecording> recordings_;          // From id 1.
  std::size_t bytes_ = 0;
};

}  // namespace bulkhead
