#pragma once

#include "gameproc/heap/tag_heap.h"
#include "gameproc/image/loaded_build.h"
#include "shared/abi/edict.h"

namespace bulkhead {

// A line for each field of an edict and of its client that is not zero, under the names that the mod's source
// has. The error is for a mod without debug information.
Result<std::vector<std::string>> inspect(LoadedBuild& build, const TagHeap& heap, const EdictArray& edicts,
                                         int number);

}  // namespace bulkhead
