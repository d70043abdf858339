#pragma once

#include <span>

#include "host/server/match/mod.h"
#include "host/supervisor/journal/bundle.h"

namespace bulkhead {

// A build that a bundle loads or reloads, and after how many frames.
struct NeededBuild {
  record::Build files;
  std::int64_t frame;
};

// The builds of a bundle, in its order, from among the installed files and `places`, which are files or
// folders. They are known by their content. `substitute`, if there is one, takes the place of the last, and
// of any that is not found. The error lists those.
Result<std::vector<std::shared_ptr<Build>>> find_builds(std::span<const NeededBuild> needed,
                                                        const SearchPath& installed,
                                                        std::span<const std::string> places,
                                                        const std::shared_ptr<Build>& substitute);

}  // namespace bulkhead
