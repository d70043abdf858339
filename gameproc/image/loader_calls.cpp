#include "gameproc/image/loader_calls.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstring>

#include "gameproc/heap/allocations.h"
#include "gameproc/heap/real_function.h"
#include "gameproc/image/loaded_build.h"

namespace bulkhead {
namespace {

thread_local LoadedBuild* listener = nullptr;
thread_local bool cancelling = false;

struct ExitHandler {
  void (*function)(void*);
  void* argument;
};

void run_exit_handler(void* record) {
  const std::unique_ptr<ExitHandler> handler(static_cast<ExitHandler*>(record));
  if (!cancelling) handler->function(handler->argument);
}

}  // namespace

void report_loader_calls_to(LoadedBuild* build) { listener = build; }

void* real_dlopen(const char* path, int flags) { return REAL(dlopen)(path, flags); }
int real_dlclose(void* handle) { return REAL(dlclose)(handle); }

void cancel_exit_handlers(void* owner) {
  cancelling = true;
  abi::__cxa_finalize(owner);
  cancelling = false;
}

}  // namespace bulkhead

using bulkhead::listener;

#pragma GCC visibility push(default)
extern "C" {

// The loader searches on behalf of whoever it would return to, so a name that needs a search is passed on by
// a tail call.
void* dlopen(const char* path, int flags) noexcept {
  const bool is_plain_path =
      path != nullptr && std::strchr(path, '/') != nullptr && std::strchr(path, '$') == nullptr;
  if (is_plain_path && (flags & RTLD_NOLOAD) == 0 && listener != nullptr)
    return listener->open_inner(path, flags);
  return REAL(dlopen)(path, flags);
}

int dlclose(void* handle) noexcept {
  if (listener != nullptr) listener->note_closing(handle);
  return bulkhead::real_dlclose(handle);
}
}

namespace __cxxabiv1 {

extern "C" int __cxa_atexit(void (*function)(void*), void* argument, void* owner) noexcept {
  if (listener == nullptr) return REAL(__cxa_atexit)(function, argument, owner);
  listener->note_exit_handler(owner);
  const bulkhead::Unnoted the_engines;
  auto* const handler = new (std::nothrow) bulkhead::ExitHandler{function, argument};
  return handler != nullptr ? REAL(__cxa_atexit)(bulkhead::run_exit_handler, handler, owner) : -1;
}

}  // namespace __cxxabiv1
#pragma GCC visibility pop
