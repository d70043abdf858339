// bulkhead: the client, with a listen server. Like bulkhead-server, it never loads a mod itself.
#include <unistd.h>

#include <cstdlib>

#include "host/client/app/client.h"
#include "host/core/events/terminal.h"
#include "host/core/standard_output.h"
#include "host/journal/event_journal.h"
#include "host/server/admin/machine.h"
#include "shared/base/hash.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kExitUsage = 2;

constexpr std::string_view kUsage = R"(Usage: bulkhead [+set CVAR VALUE]... [+COMMAND [ARGUMENT]...]...

A Quake II client. It joins any server, and plays any mod in a separate, confined process.
With no game data named, it offers the bundled game.

  bulkhead +set basedir ~/quake2 +set game ctf +map q2ctf1
  bulkhead +connect example.org:27910

  +set basedir DIR   the folder that holds baseq2/ and the mods (default: the working directory)
  +set homedir DIR   where settings, downloads, demos and screenshots go (default: ~/.local/share/bulkhead)
  +set game NAME     the mod's folder
  +map NAME          plays a map
  +connect ADDRESS   joins a server
  +demo NAME         plays a demo
  --help, --version

The key below Escape opens the console. There, `help` explains each command and cvar.
)";

int complain(std::string_view message, int status) {
  fmt::print(stderr, "bulkhead: {}\n", printable(message));
  return status;
}

// Whoever started it from a desktop's menu has no terminal to read, and the box waits for them.
int complain_on_screen(const std::string& message) {
  complain(message, EXIT_FAILURE);
  if (std::getenv("XDG_CURRENT_DESKTOP") != nullptr && isatty(STDERR_FILENO) == 0)
    Window::show_error(printable(message));
  return EXIT_FAILURE;
}

Status run_client(EventLoop& loop, Log& log, StandardOutput& output, const Beginning& beginning,
                  EventJournal& journal) {
  const Result<std::unique_ptr<ClientApp>> started =
      ClientApp::start(loop, log, beginning.line, beginning.places, hash_of(beginning.entropy.secret));
  if (!started) return started.error();
  ClientApp& client = **started;
  std::optional<Terminal> terminal;
  if (!journal.is_playing()) terminal.emplace(loop);
  while (!client.outcome()) {
    const std::optional<Event> event = journal.next(client.deadline());
    if (!event) return kOk;
    client.handle(*event);
    output.flush();
  }
  return *client.outcome();
}

int play(const std::vector<std::string>& arguments) {
  const Result<CommandLine> line = CommandLine::parse(arguments);
  if (!line) return complain(line.error().message, kExitUsage);
  if (line->replay) return complain("--replay is an option of bulkhead-server", kExitUsage);
  StandardOutput output;
  if (line->wants_help || line->wants_version) {
    output.write(line->wants_help ? kUsage : "Bulkhead " BULKHEAD_VERSION "\n");
    return EXIT_SUCCESS;
  }

  EventLoop loop;
  const Signals signals(loop);
  Log log([&](std::string_view text) { output.write(text); });
  Beginning beginning{Program::kClient, *line, find_places(), draw_entropy()};
  const Result<std::unique_ptr<EventJournal>> journal = EventJournal::open(loop, log, beginning);
  if (!journal) return complain(journal.error().message, kExitUsage);
  const Status played = run_client(loop, log, output, beginning, **journal);
  const int status = played ? EXIT_SUCCESS : complain_on_screen(played.error().message);
  return std::max((*journal)->finish(status), status);
}

}  // namespace
}  // namespace bulkhead

int main(int argc, char** argv) {
  bulkhead::fill_standard_descriptors();
  try {
    return bulkhead::play({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    return bulkhead::complain_on_screen(failure.what());
  }
}
