#include "host/server/admin/command_line.h"

#include <algorithm>
#include <cctype>
#include <climits>

#include "shared/base/text.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

bool is_set(const Words& words) { return equal_ignoring_case(words[0], "set"); }

// Not "+1", which is a number.
bool starts_command(std::string_view argument) {
  return argument.size() > 1 && argument[0] == '+' &&
         std::isalpha(static_cast<unsigned char>(argument[1])) != 0;
}

// The shell has already parted the words, so each must stay one word whatever it holds.
Result<std::string> quoted(const Words& words) {
  for (const std::string& word : words.list) {
    if (word.find_first_of("\"\n") != word.npos) {
      return fail("+{} cannot take a quote or a line break, as in {}", words[0], word);
    }
  }
  return requoted(words);
}

struct CheckOption {
  std::string_view name;
  bool CheckOptions::*flag;  // Null if a number follows.
  int CheckOptions::*number = nullptr;
  int lowest = 0, highest = 0;
};

constexpr CheckOption kCheckOptions[] = {
    {"--strict", &CheckOptions::strict},
    {"--verbose", &CheckOptions::verbose},
    {"--json", &CheckOptions::json},
    {"--frames", nullptr, &CheckOptions::frames, 10, 1000000},
    {"--players", nullptr, &CheckOptions::players, 1, 64},
    {"--seed", nullptr, &CheckOptions::seed, 0, INT_MAX},
    {"--seconds", nullptr, &CheckOptions::seconds, 1, 86400},
};

// The option is at `at`, which is left at its last word.
Status take_check_option(const CheckOption& option, std::span<const std::string> arguments, std::size_t& at,
                         CheckOptions& options) {
  if (option.flag != nullptr) {
    options.*option.flag = true;
    return kOk;
  }
  const std::optional<int> number = ++at < arguments.size() ? parse_number<int>(arguments[at]) : std::nullopt;
  if (!number || *number < option.lowest || *number > option.highest)
    return fail("{} takes a number from {} to {}", option.name, option.lowest, option.highest);
  options.*option.number = *number;
  return kOk;
}

}  // namespace

Result<CommandLine> CommandLine::parse(std::span<const std::string> arguments) {
  CommandLine line;
  std::vector<Words> commands;
  std::string_view needs_check;
  for (std::size_t i = 0; i < arguments.size(); i++) {
    const std::string& argument = arguments[i];
    const bool is_value = !commands.empty() && is_set(commands.back()) && commands.back().size() == 2;
    const bool is_option = !is_value && (argument.starts_with("--") || argument == "-h");
    const CheckOption* of_check = std::ranges::find(kCheckOptions, argument, &CheckOption::name);
    if (is_option && (argument == "--help" || argument == "-h")) {
      line.wants_help = true;
    } else if (is_option && argument == "--version") {
      line.wants_version = true;
    } else if (is_option && argument == "--check") {
      line.wants_check = true;
    } else if (is_option && of_check != std::end(kCheckOptions)) {
      if (Status taken = take_check_option(*of_check, arguments, i, line.check); !taken) return taken.error();
      needs_check = of_check->name;
    } else if (is_option && argument == "--debug") {
      line.replay_debug = true;
    } else if (is_option && (argument == "--replay" || argument == "--game" || argument == "--builds")) {
      if (i + 1 == arguments.size() || arguments[i + 1].starts_with("--") || starts_command(arguments[i + 1]))
        return fail("{} lacks a file", argument);
      const std::string& file = arguments[++i];
      if (argument == "--builds") line.replay_builds.push_back(file);
      if (argument != "--builds") (argument == "--replay" ? line.replay : line.replay_game) = file;
    } else if (starts_command(argument)) {
      commands.push_back(split_words(argument.substr(1)));  // Start scripts often pass "+set a b" as one.
    } else if (commands.empty() || is_option) {
      return fail("{} is no option; commands start with +, as in +map q2dm1, and --help says more", argument);
    } else {
      commands.back().list.push_back(argument);
    }
  }

  for (const Words& words : commands) {
    if (is_set(words)) {
      if (words.size() < 3) return fail("+set {} lacks a value; \"\" is an empty one", words[1]);
      const bool has_flag = words.size() == 4 && (words[3] == "s" || words[3] == "u");
      line.settings.push_back({words.list[1], has_flag ? words.list[2] : words.join(2)});
      if (!has_flag) continue;
    }
    Result<std::string> command = quoted(words);
    if (!command) return command.error();
    line.commands.push_back(std::move(*command));
  }
  if (!line.replay && (line.replay_game || line.replay_debug || !line.replay_builds.empty()))
    return fail(
        "--game, --builds and --debug go with --replay BUNDLE; a server's mod is chosen by +set game NAME");
  if (!line.wants_check && !needs_check.empty()) return fail("{} goes with --check", needs_check);
  if (line.wants_check && line.replay) return fail("--check and --replay do not go together");
  if (line.replay && !line.commands.empty())
    return fail("--replay takes +set, but no command such as +{}", line.commands.front());
  return line;
}

std::optional<std::string> CommandLine::setting(std::string_view name) const {
  std::optional<std::string> last;
  for (const Setting& each : settings) {
    if (equal_ignoring_case(each.name, name)) last = each.value;
  }
  return last;
}

}  // namespace bulkhead
