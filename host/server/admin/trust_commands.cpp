#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/server/admin/commands.h"

namespace bulkhead {
namespace {

std::string listed(const std::vector<std::string>& items) {
  return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
}

double mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

Status print_game_status(const Invocation& call, const Services& services, const Match& match) {
  if (!match.game) return fail("No game process is running");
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

  std::vector<std::string> denials = confinement.denials;
  const std::vector<std::string>& at_console = services.cvars.policy().denials();
  denials.insert(denials.end(), at_console.begin(), at_console.end());
  call.print("denials      {}\n", denials.size());
  for (const std::string& denial : denials) call.print("  {}\n", denial);
  return kOk;
}

}  // namespace

void declare_trust_commands(Console& console, Services& services, Match& match) {
  console.declare(
      {.name = "game_status",
       .help =
           "Shows the game process: its sandbox, its grants, its use of each limit, and what it was denied.",
       .slow = true,
       .run = [&](const Invocation& call) { return print_game_status(call, services, match); }});
}

}  // namespace bulkhead
