#pragma once

#include <dlfcn.h>

// A function that is declared but not linked, from a library that dlopen has loaded.
#define LATE_FUNCTION(library, function)                                                          \
  [] {                                                                                            \
    static const auto found = reinterpret_cast<decltype(&(function))>(dlsym(library, #function)); \
    return found;                                                                                 \
  }()
