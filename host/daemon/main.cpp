// bulkhead-server: the dedicated server. It never loads a mod itself.
#include <cstdlib>

#include "host/check/check.h"
#include "host/core/events/terminal.h"
#include "host/core/standard_output.h"
#include "host/monitor/monitor.h"
#include "host/server/admin/machine.h"
#include "host/server/admin/usage.h"
#include "host/server/replay/replay.h"
#include "host/server/server.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

constexpr int kExitUsage = 2;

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
  if (line->wants_check) {
    const Result<int> status = check_mod(loop, log, find_places(), *line);
    return status ? *status : complain(status.error().message, kExitUsage);
  }
  const auto server = std::make_unique<Server>(loop, log, find_places(), draw_entropy());
  Monitor monitor(loop, log, *server);
  if (const Status started = server->start(*line); !started)
    return complain(started.error().message, kExitUsage);
  loop.push(ClockEvent{});  // The command line goes before anything that is typed.
  const Terminal terminal(loop);
  while (!server->exit_status() || !monitor.has_said_goodbye()) {
    const Event event = loop.next(std::min(server->deadline(), monitor.deadline()));
    if (!server->exit_status()) server->handle(event);
    monitor.advance(event.time);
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
