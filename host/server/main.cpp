// bulkhead-server: the dedicated server. It never loads a mod itself.
#include <fcntl.h>
#include <pwd.h>
#include <sys/random.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "host/core/events/terminal.h"
#include "host/core/standard_output.h"
#include "host/server/replay/replay.h"
#include "host/server/server.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

namespace fs = std::filesystem;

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

// Or the first socket or file to be opened would be taken for the console.
void fill_standard_descriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) std::_Exit(EXIT_FAILURE);
  }
}

Places find_places() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr && value[0] == '/' ? value : "");
  };
  fs::path home = variable("HOME");
  if (home.empty()) {  // As under a service manager.
    const passwd* user = getpwuid(getuid());
    home = user != nullptr ? user->pw_dir : "/";
  }
  const fs::path data = variable("XDG_DATA_HOME");
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  return {.working_directory = fs::current_path(),
          .home = home,
          .default_homedir = (data.empty() ? home / ".local/share" : data) / "bulkhead",
          .bundled_basedir = programs / "../share/bulkhead",
          .game_process = programs / "bulkhead-gameproc"};
}

Server::Entropy draw_entropy() {
  Server::Entropy entropy{};
  if (getentropy(&entropy, sizeof entropy) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot get random numbers");
  }
  return entropy;
}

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
