#include "host/client/hud/completion.h"

#include <fmt/format.h>

#include <algorithm>

#include "shared/base/text.h"
#include "shared/console/tokens.h"

namespace bulkhead {
namespace {

constexpr std::size_t kMaxListed = 200;

// From its first word, without the slash that players of other engines type.
std::string_view last_statement(std::string_view line) {
  while (statement_length(line) < line.size()) line.remove_prefix(statement_length(line) + 1);
  return line.substr(std::min(line.find_first_not_of(" /\\"), line.size()));
}

std::string_view common_prefix(const std::vector<std::string>& words) {
  std::string_view prefix = words.front();
  for (const std::string_view word : words) {
    while (!equal_ignoring_case(word.substr(0, prefix.size()), prefix)) prefix.remove_suffix(1);
  }
  return prefix;
}

}  // namespace

std::vector<std::string> complete_word(LineEditor& editor, const Completer& completer) {
  if (!completer) return {};
  const std::string_view statement =
      last_statement(std::string_view(editor.text()).substr(0, editor.cursor()));
  const std::string_view word =
      statement.substr(statement.rfind(' ') + 1);  // All of it if there is no space.

  std::vector<std::string> choices = completer(statement.substr(0, statement.size() - word.size()));
  std::erase_if(choices, [&](std::string_view choice) {
    // A server may have named the file or the cvar, and must not add a command to the line that way.
    return choice.find_first_of(";\"$") != std::string_view::npos ||
           !equal_ignoring_case(choice.substr(0, word.size()), word);
  });
  std::ranges::sort(choices);
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  if (choices.empty()) return {};

  editor.replace_from(editor.cursor() - word.size(), common_prefix(choices));
  if (choices.size() > 1) return choices;
  if (!choices.front().ends_with('/') && editor.text()[editor.cursor()] != ' ') editor.insert(" ");
  return {};
}

std::string in_columns(const std::vector<std::string>& choices, int columns) {
  const std::size_t listed = std::min(choices.size(), kMaxListed);
  std::size_t widest = 0;
  for (std::size_t i = 0; i < listed; i++) widest = std::max(widest, choices[i].size());
  const std::size_t across = std::max<std::size_t>(std::max(columns, 0) / (widest + 2), 1);

  std::string text;
  for (std::size_t i = 0; i < listed; i++) {
    const bool ends_row = (i + 1) % across == 0 || i + 1 == listed;
    text += ends_row ? fmt::format("  {}\n", choices[i]) : fmt::format("  {:{}}", choices[i], widest);
  }
  if (listed < choices.size()) text += fmt::format("  and {} more\n", choices.size() - listed);
  return text;
}

}  // namespace bulkhead
