#pragma once

#include <dlfcn.h>

#include <atomic>

// The definition that this program's own stands in front of: the C library's, or AddressSanitizer's. It may
// be wanted before main, and from within the loader, so it takes no lock.
#define REAL(function)                                                                         \
  [] {                                                                                         \
    static std::atomic<void*> found;                                                           \
    if (found.load(std::memory_order_relaxed) == nullptr) found = dlsym(RTLD_NEXT, #function); \
    return reinterpret_cast<decltype(&(function))>(found.load(std::memory_order_relaxed));     \
  }()
