// libdw is loaded when it is needed, and not linked. In the global scope, its zlib would take the place of a
// mod's own.
#pragma once

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "shared/base/late_function.h"

namespace bulkhead {

// Null if it is not installed.
inline void* libdw() {
  static void* const library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

// One of its functions, or of libelf's.
#define LIBDW(function) LATE_FUNCTION(libdw(), function)

}  // namespace bulkhead
