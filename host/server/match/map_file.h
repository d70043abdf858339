#pragma once

#include <deque>
#include <future>
#include <memory>
#include <string>

#include "host/core/files/search_path.h"
#include "shared/world/map.h"

namespace bulkhead {

// The argument of `map` and `gamemap`: [*]MAP[$SPAWN_POINT][+NEXT]
struct MapRequest {
  // What becomes of the cinematics and pictures that a campaign names between its levels. A demo is always
  // passed over.
  enum class Interludes {
    kSkipped,
    kShown,
    kShownInCoop,  // As kShown, but id's campaign starts over at its end, as it does with kSkipped.
  };

  std::deque<std::string> interludes;  // That come first.
  std::string name;                    // Empty if they are all that there is.
  std::string spawn_point;
  std::string next;       // Another request, for after this one.
  bool new_unit = false;  // No earlier level will be returned to.

  static Result<MapRequest> parse(std::string_view text, Interludes interludes = Interludes::kSkipped);
};

// A map that has been read and found sound.
struct MapFile {
  // Of the whole file.
  struct Digest {
    std::int32_t checksum;  // For clients.
    std::string fingerprint;
  };

  std::string name;
  std::shared_ptr<const Bytes> shape;  // As bsp::read_shape gives it.
  std::unique_ptr<Map> map;            // Without its brushes, since the host traces nothing.
  std::string entities;
  std::string entities_from;          // The .ent file, if they are not the map's own.
  std::shared_future<Digest> digest;  // It is worked out while the game process starts.

  // `override_folder` is where NAME.ent is looked for.
  static Result<std::shared_ptr<const MapFile>> load(const SearchPath& files, const std::string& name,
                                                     std::string_view override_folder);
};

}  // namespace bulkhead
