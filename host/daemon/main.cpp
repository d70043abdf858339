// bulkhead-server: the dedicated server. It never loads a mod itself.
#include <csignal>
#include <cstdlib>

#include "host/check/check.h"
#include "host/core/events/terminal.h"
#include "host/core/standard_output.h"
#include "host/daemon/daemon.h"
#include "host/server/admin/machine.h"
#include "host/server/admin/usage.h"
#include "host/server/replay/replay.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kExitUsage = 2;

int complain(std::string_view message, int status) {
  fmt::print(stderr, "bulkhead-server: {}\n", printable(message));
  return status;
}

Result<int> run_daemon(EventLoop& loop, Log& log, StandardOutput& output, const CommandLine& line) {
  Beginning beginning{Program::kServer, line, find_places(), draw_entropy()};
  const Result<std::unique_ptr<EventJournal>> journal = EventJournal::open(loop, log, beginning);
  if (!journal) return journal.error();
  const Result<int> status = std::make_unique<Daemon>(loop, output, beginning.places, beginning.entropy)
                                 ->run(beginning.line, **journal);
  return status ? (*journal)->finish(*status) : status;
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
  const Result<int> status =
      line->wants_check ? check_mod(loop, log, find_places(), *line) : run_daemon(loop, log, output, *line);
  return status ? *status : complain(status.error().message, kExitUsage);
}

}  // namespace
}  // namespace bulkhead

int main(int argc, char** argv) {
  // Neither logrotate's signal, whenever it comes, nor a file that outgrows `ulimit -f` may end a server.
  for (const int number : {SIGUSR1, SIGXFSZ}) std::signal(number, SIG_IGN);
  bulkhead::fill_standard_descriptors();
  try {
    return bulkhead::serve({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    return bulkhead::complain(failure.what(), EXIT_FAILURE);
  }
}
