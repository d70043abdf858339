// Loading a mod at addresses of the host's choosing. Some mods write pointers to their own functions into
// their saves, which then load only where the mod was.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "gameproc/image/private_copy.h"

namespace bulkhead {

// Lays the libraries of one build end to end, in the order in which they are first opened.
class Placer {
 public:
  // Any number will do. With 0, the kernel chooses.
  explicit Placer(std::uint64_t placement);

  // As dlopen. `name` is a spelling of `path`, and `file` is what both lead to. If its place is taken, the
  // kernel chooses another.
  void* open(const std::string& path, const char* name, int flags, PrivateCopy& file);

 private:
  std::uintptr_t next_;
  std::map<std::pair<std::string, std::size_t>, std::uintptr_t> places_;  // By path and size.
};

}  // namespace bulkhead
