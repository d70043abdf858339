#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/server/admin/commands.h"

namespace bulkhead {
namespace {

std::string listed(const std::vector<std::string>& items) {
  return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
}

double mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

void print_checkpoints(const Invocation& call, GameSession& game, Duration frame_time) {
  std::vector<std::string> ages;
  for (const Checkpoints::Checkpoint& checkpoint : game.checkpoints().list()) {
    const std::chrono::duration<double> age = (game.frame() - checkpoint.frame) * frame_time;
    if (checkpoint.ready) ages.insert(ages.begin(), fmt::format("{:.1f} s old", age.count()));
  }
  const std::string& trouble = game.checkpoints().trouble();
  call.print("checkpoints  {}{}\n", listed(ages),
             trouble.empty() ? "" : "; the last failed, since " + trouble);
  call.print("journal      {}\n", game.journal().describe());
}

void print_history(const Invocation& call, const Reporter& reporter) {
  int faults = 0;
  for (const Reporter::Crash& crash : reporter.history()) faults += crash.count;
  call.print("faults       {}\n", faults);
  for (const Reporter::Crash& crash : reporter.history()) {
    call.print("  {}, {} time{}: {}; {}\n", crash.name, crash.count, crash.count == 1 ? "" : "s",
               crash.headline, crash.outcome.empty() ? "recovering" : crash.outcome);
  }
}

void print_process(const Invocation& call, const Services& services, const Match& match) {
  const Mod& mod = *match.plan.mod;
  const Limits& limits = mod.terms.limits;
  const Confinement confinement = match.game->confinement();
  const Usage& used = confinement.usage;

  call.print("process      {}, running {}\n", confinement.pid, mod.file.where);
  call.print("layers       {}\n", listed(confinement.layers));
  call.print("grants       {}\n", listed(mod.grants.words));
  call.print("memory       {:.1f} of {:g} MiB\n", mebibytes(used.memory), mebibytes(limits.memory));
  call.print("threads      {} of {}\n", used.threads, limits.threads);
  call.print("descriptors  {} of {}\n", used.descriptors, limits.descriptors);
  call.print("idle cpu     {:.0f} of {} percent\n", used.idle_cpu_percent, limits.idle_cpu_percent);
  call.print("disk         {:.1f} of {:g} MiB\n", mebibytes(used.disk), mebibytes(limits.disk));
  call.print("files        {} of {}\n", used.files, limits.files);
  print_checkpoints(call, *match.game, match.clock.frame_time());

  std::vector<std::string> denials = confinement.denials;
  const std::vector<std::string>& at_console = services.cvars.policy().denials();
  denials.insert(denials.end(), at_console.begin(), at_console.end());
  call.print("denials      {}\n", denials.size());
  for (const std::string& denial : denials) call.print("  {}\n", denial);
}

}  // namespace

void declare_status_command(Console& console, Services& services, Match& match, const Reporter& reporter) {
  console.declare(
      {.name = "game_status",
       .help =
           "Shows the game process: its sandbox, grants, use of each limit, checkpoints, denials and faults.",
       .slow = true,
       .run = [&](const Invocation& call) -> Status {
         if (match.game) print_process(call, services, match);
         if (match.game || !reporter.history().empty()) print_history(call, reporter);
         return match.game ? Status(kOk) : fail("No game process is running");
       }});
}

}  // namespace bulkhead
