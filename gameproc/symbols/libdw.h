// libdw is loaded when it is needed, and not linked. In the global scope, its zlib would take the place of a
// mod's own.
#pragma once

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

namespace bulkhead {

// Null if it is not installed.
inline void* libdw() {
  static void* const library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

// One of its functions, or of libelf's.
#define LIBDW(function)                                                                           \
  [] {                                                                                            \
    static const auto found = reinterpret_cast<decltype(&(function))>(dlsym(libdw(), #function)); \
    return found;                                                                                 \
  }()

}  // namespace bulkhead
