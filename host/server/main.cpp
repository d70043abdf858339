// bulkhead-server: the dedicated server. It never loads a mod itself.
#include <cstdlib>

#include "host/core/events/terminal.h"
#include "host/core/standard_output.h"
#include "host/server/admin/machine.h"
#include "host/server/replay/replay.h"
#include "host/server/server.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kExitUsage = 2;

constexpr std::string_view kUsage = R"(Usage: bulkhead-server [+set CVAR VALUE]... [+COMMAND [ARGUMENT]...]...
       bulkhead-server --replay BUNDLE [--game FILE] [--builds PATH]... [--debug] [+set CVAR VALUE]...

A Quake II dedicated server that runs its mod in a separate, confined process.
With no game, data or map named, it hosts the bundled game.

  bulkhead-server +set basedir /srv/quake2 +set game ctf +exec server.cfg +map q2ctf1

  +set basedir DIR   the folder that holds baseq2/ and the mods (default: the working directory)
  +set homedir DIR   searched first, and where mods' own files go (default: ~/.local/share/bulkhead)
  +set game NAME     the mod's folder
  +set ip ADDRESS    where to listen (default: everywhere, by IPv4 and IPv6)
  +set port NUMBER   the UDP port (default: 27910)
  +exec FILE         runs a config
  +map NAME          starts a map
  --help, --version

--replay runs a mod up to a crash again, from a bundle in HOMEDIR/crashes/.

  --game FILE        with another build of the mod, to see whether the crash is gone
  --builds PATH      a file or folder with the builds that ran before a reload
  --debug            waits for gdb

Commands are also read from standard input. There, `help` explains each command and cvar.
)";

int complain(std::string_view message, int status) {
  fmt::print(stderr, "bulkhead-server: {}\n", printable(message));
  return status;
}

int serve(const std::vector<std::string>& arguments) {
  const Result<CommandLine> line = CommandLine::parse(arguments);
  if (!line) return complain(line.error().message, kExitUsage);
  StandardOutput output;
  if (line->wants_help || line->wants_version) {
    output.write(line->wants_help ? kUsage : "Bulkhead " BULKHEAD_VERSION "\n");
    return EXIT_SUCCESS;
  }

  EventLoop loop;
  const Signals signals(loop);
  Log log([&](std::string_view text) { output.write(text); });
  if (line->replay) {
    const Result<bool> as_hoped = replay(loop, log, find_places(), *line);
    return !as_hoped   ? complain(as_hoped.error().message, kExitUsage)
           : *as_hoped ? EXIT_SUCCESS
                       : EXIT_FAILURE;
  }
  const auto server = std::make_unique<Server>(loop, log, find_places(), draw_entropy());
  if (const Status started = server->start(*line); !started)
    return complain(started.error().message, kExitUsage);
  loop.push(ClockEvent{});  // The command line goes before anything that is typed.
  const Terminal terminal(loop);
  while (!server->exit_status()) {
    server->handle(loop.next(server->deadline()));
    output.flush();
  }
  return *server->exit_status();
}

}  // namespace
}  // namespace bulkhead

int main(int argc, char** argv) {
  bulkhead::fill_standard_descriptors();
  try {
    return bulkhead::serve({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    return bulkhead::complain(failure.what(), EXIT_FAILURE);
  }
}
