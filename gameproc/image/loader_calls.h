// The C library's functions for loading and unloading, as this program defines them.
#pragma once

namespace bulkhead {

class LoadedBuild;

// For this thread. With null, they are passed on unseen.
void report_loader_calls_to(LoadedBuild* build);

void* real_dlopen(const char* path, int flags);
int real_dlclose(void* handle);

// Forgets the destructors and atexit functions of the library with that __dso_handle.
void cancel_exit_handlers(void* owner);

}  // namespace bulkhead
