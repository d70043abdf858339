// bulkhead-gameproc: the confined process that runs a mod, or a mod's client module. The server or the client
// starts it; it has no use on its own.
#include <cstdio>
#include <cstdlib>

#include "gameproc/heap/allocations.h"
#include "gameproc/module/serve.h"
#include "gameproc/sandbox/sandbox.h"
#include "ipc/launch/descriptors.h"
#ifdef BULKHEAD_RUNS_CLIENT_MODULES
#include "gameproc/csqc/serve.h"
#endif

int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) {
  using namespace bulkhead;
  if (const Status confined = enter_sandbox(); !confined) {
    fmt::print(stderr, "bulkhead-gameproc, which only the server or the client should start: {}\n",
               confined.error().message);
    return EXIT_FAILURE;
  }
  // It is a pipe, and a crash must not take the mod's last lines along.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
#ifdef BULKHEAD_RUNS_CLIENT_MODULES
  if (argc == 2 && argv[1] == kClientModuleFlag) {
    const Unnoted no_state_is_kept;
    csqc::serve_client(kChannelDescriptor);
    std::_Exit(EXIT_SUCCESS);
  }
#endif
  serve_game(kChannelDescriptor, kRegionDescriptor);
  std::_Exit(EXIT_SUCCESS);  // The mod's exit handlers would find the imports gone.
}
