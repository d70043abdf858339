// Loading a mod at addresses of the host's choosing. Some mods write pointers to their own functions into
// their saves, which then load only where the mod was.
#pragma once

#include <cstdint>
#include <optional>

#include "gameproc/image/private_copy.h"

namespace bulkhead {

// Lays the libraries of one build end to end, in the order in which they are opened.
class Placer {
 public:
  // Any number will do. With 0, the kernel chooses.
  explicit Placer(std::uint64_t placement);

  // As dlopen. `file` is what `name` leads to. If its place is taken, the kernel chooses another.
  void* open(const char* name, int flags, PrivateCopy& file);

 private:
  std::uintptr_t next_;
};

}  // namespace bulkhead
