#include "host/server/admin/command_line.h"

#include <algorithm>
#include <cctype>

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

}  // namespace

Result<CommandLine> CommandLine::parse(std::span<const std::string> arguments) {
  CommandLine line;
  std::vector<Words> commands;
  for (std::size_t i = 0; i < arguments.size(); i++) {
    const std::string& argument = arguments[i];
    const bool is_value = !commands.empty() && is_set(commands.back()) && commands.back().size() == 2;
    const bool is_option = !is_value && (argument.starts_with("--") || argument == "-h");
    if (is_option && (argument == "--help" || argument == "-h")) {
      line.wants_help = true;
    } else if (is_option && argument == "--version") {
      line.wants_version = true;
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
