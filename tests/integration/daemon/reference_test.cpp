// Makes docs/reference.md from the declarations of a dedicated server.
#include <gtest/gtest.h>

#include <fstream>

#include "host/daemon/daemon.h"
#include "tests/support/scratch.h"

namespace bulkhead::testing {
namespace {

constexpr std::string_view kRegenerate = "cmake --build build --target reference";

constexpr std::string_view kReferenceHead = R"(# Commands and cvars

These are those of `bulkhead-server`. At any console, the client's too, `help NAME` explains one, and `cmdlist` and `cvarlist` list them.
This page is made from their declarations by `{}`.

## Commands

Arguments in brackets may be left out. A mod may run a command that is marked `grant` only with `command:NAME` in
[`sv_game_allow`](security.md).

| Command | Mod | Effect |
|---|---|---|
)";

constexpr std::string_view kCvarsHead = R"(
## Cvars

| Mark | Meaning |
|---|---|
| latched | A change takes effect at the next `map` |
| fixed | It cannot be set |
| `+set` | Only `+set` on the command line sets it |
| local | Only the command line, the server's own console and the policy file set it |
| info | It is in the serverinfo, which browsers show |

The column Mod says what a mod may do without a grant: `write`, `read` or, for a secret, `none`.

| Cvar | Default | Marks | Mod | Meaning |
|---|---|---|---|---|
)";

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) result += special.find(c) == special.npos ? std::string{c} : std::string{'\\', c};
  return result;
}

std::string as_code(std::string_view text) { return text.empty() ? "" : "`" + escaped(text, "|") + "`"; }
std::string as_prose(std::string_view text) { return escaped(text, "|<*$"); }

std::string marks_of(const CvarSpec& spec) {
  const bool fixed = (spec.flags & kCvarNoSet) != 0;
  const std::pair<bool, std::string> marks[] = {{(spec.flags & kCvarLatch) != 0, "latched"},
                                                {fixed && !spec.at_start, "fixed"},
                                                {fixed && spec.at_start, "`+set`"},
                                                {spec.local && !fixed, "local"},
                                                {(spec.flags & kCvarServerinfo) != 0, "info"}};
  std::string text;
  for (const auto& [applies, mark] : marks) {
    if (applies) text += (text.empty() ? "" : ", ") + mark;
  }
  return text;
}

std::string reference_of(const Console& console) {
  std::string page = fmt::format(kReferenceHead, kRegenerate);
  for (const auto& [name, command] : console.commands()) {
    page += fmt::format("| {} | {} | {} |\n",
                        as_code(command.arguments.empty() ? name : name + " " + command.arguments),
                        command.for_mods ? "yes" : "grant", as_prose(command.help));
  }
  page += kCvarsHead;
  for (const CvarTable::Entry* entry : console.cvars().sorted()) {
    const CvarSpec& spec = entry->spec.value();
    const char* const access = spec.mod == ModAccess::kWrite  ? "write"
                               : spec.mod == ModAccess::kRead ? "read"
                                                              : "none";
    const bool is_version =
        spec.initial.find(BULKHEAD_VERSION) != std::string::npos;  // A release does not outdate the page.
    page += fmt::format("| {}{} | {} | {} | {} | {} |\n", as_code(spec.name),
                        spec.also.empty() ? "" : ", " + as_code(spec.also),
                        is_version ? "" : as_code(spec.initial), marks_of(spec), access, as_prose(spec.help));
  }
  return page;
}

struct IdleDaemon {
  EventLoop loop;
  StandardOutput output;
  const std::unique_ptr<Daemon> daemon = std::make_unique<Daemon>(loop, output, Places{}, Server::Entropy{});
  const Console& console = daemon->console();
};

TEST(ReferenceTest, IsCurrent) {
  const std::string page = reference_of(IdleDaemon().console);
  if (std::getenv("BULKHEAD_WRITE_REFERENCE") != nullptr) std::ofstream(BULKHEAD_REFERENCE) << page;
  EXPECT_TRUE(read_file(BULKHEAD_REFERENCE) == page)
      << "docs/reference.md is out of date; run: " << kRegenerate;
}

TEST(ReferenceTest, EverythingHasASentence) {
  const IdleDaemon idle;
  for (const auto& [name, command] : idle.console.commands())
    EXPECT_TRUE(command.help.ends_with('.')) << name;
  for (const CvarTable::Entry* entry : idle.console.cvars().sorted())
    EXPECT_TRUE(entry->spec.value().help.ends_with('.')) << entry->cvar.name;
}

}  // namespace
}  // namespace bulkhead::testing
