// bulkhead-gameproc: the confined process that runs a mod. The server starts it; it has no use on its own.
#include <cstdio>
#include <cstdlib>

#include "gameproc/module/serve.h"
#include "gameproc/sandbox/sandbox.h"
#include "ipc/launch/descriptors.h"

int main() {
  using namespace bulkhead;
  if (const Status confined = enter_sandbox(); !confined) {
    fmt::print(stderr, "bulkhead-gameproc, which only the server should start: {}\n",
               confined.error().message);
    return EXIT_FAILURE;
  }
  std::setvbuf(stdout, nullptr, _IOLBF,
               0);  // It is a pipe, and a crash must not take the mod's last lines along.
  serve_game(kChannelDescriptor, kRegionDescriptor);
  std::_Exit(EXIT_SUCCESS);  // The mod's exit handlers would find the imports gone.
}
