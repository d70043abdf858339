#include "shared/console/tokens.h"

#include <algorithm>
#include <iterator>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

// Quake II compares signed chars, so bytes above 127 part words too, unless they are quoted.
bool is_blank(char c) { return static_cast<signed char>(c) <= ' '; }

bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || is_blank(text[at - 1]) || text[at - 1] == '"' || text[at - 1] == ';';
}

bool starts_comment(std::string_view text, std::size_t at, std::string_view mark = "//") {
  return text.substr(at).starts_with(mark) && starts_word(text, at);
}

std::size_t end_of_line(std::string_view text, std::size_t from) {
  return std::min(text.find('\n', from), text.size());
}

void skip_blanks(std::string_view& text, Words& words) {
  for (; !text.empty() && is_blank(text.front()); text.remove_prefix(1)) {
    words.lost_letters = words.lost_letters || (text.front() & 0x80) != 0;
  }
}

// Removes from `text` what precedes `closer`, and the closer if there is one.
std::string_view take_until(std::string_view& text, char closer) {
  const std::string_view taken = text.substr(0, text.find(closer));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view take_bare_word(std::string_view& text) {
  const std::string_view word = text.substr(0, std::ranges::find_if(text, is_blank) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

std::string_view take_word(std::string_view& text, char opener, char closer) {
  if (!text.starts_with(opener)) return take_bare_word(text);
  text.remove_prefix(1);
  return take_until(text, closer);
}

}  // namespace

std::string Words::join(std::size_t first) const {
  std::string text;
  for (std::size_t i = first; i < list.size(); i++) text += (i > first ? " " : "") + list[i];
  return text;
}

Words split_words(std::string_view statement) {
  std::string_view text = statement.substr(0, end_of_line(statement, 0));
  Words words;
  for (skip_blanks(text, words); !text.empty(); skip_blanks(text, words)) {
    if (words.size() == 1) words.rest = trim(text);
    if (text.starts_with("//")) break;
    words.list.emplace_back(take_word(text, '"', '"'));
  }
  return words;
}

std::string requoted(const Words& words, std::size_t first) {
  std::string statement;
  for (std::size_t i = first; i < words.size(); i++) {
    std::string word = words.list[i];
    std::erase(word, '"');
    const bool plain =
        !word.empty() && !word.starts_with("//") &&
        std::ranges::none_of(word, [](signed char c) { return c <= ' ' || c == ';' || c == '$'; });
    statement += (i == first ? "" : " ") + (plain ? word : '"' + word + '"');
  }
  return statement;
}

std::size_t statement_length(std::string_view script) {
  bool quoted = false;
  for (std::size_t i = 0; i < script.size(); i++) {
    if (script[i] == '\n' || (script[i] == ';' && !quoted)) return i;
    if (script[i] == '"') quoted = !quoted;
    if (!quoted && starts_comment(script, i)) return end_of_line(script, i);
  }
  return script.size();
}

Result<std::string> expand_macros(std::string_view statement,
                                  const std::function<std::string_view(std::string_view)>& value_of) {
  std::string result;
  bool quoted = false;
  for (std::string_view rest = statement; !rest.empty();) {
    if (!quoted && starts_comment(statement, statement.size() - rest.size())) {
      result += rest.substr(0, kMaxStatement - result.size());
      break;
    }
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '"') quoted = !quoted;
    if (c != '$' || quoted || rest.empty() || is_blank(rest.front())) {
      result += c;
    } else if (rest.starts_with('$')) {
      result += c;
      rest.remove_prefix(1);
    } else {
      std::ranges::replace_copy(value_of(take_word(rest, '{', '}')), std::back_inserter(result), '\n', ' ');
    }
    if (result.size() > kMaxStatement) return fail("the command is longer than {} bytes", kMaxStatement);
  }
  if (quoted) return fail("the command has a quote that is never closed");
  return result;
}

std::string without_block_comments(std::string script) {
  bool quoted = false;
  for (std::size_t i = 0; i < script.size(); i++) {
    if (script[i] == '"') quoted = !quoted;
    if (script[i] == '\n') quoted = false;
    if (quoted) continue;
    if (starts_comment(script, i)) {
      i = end_of_line(script, i);
    } else if (starts_comment(script, i, "/*")) {
      const std::size_t close = script.find("*/", i + 2);
      if (close == std::string::npos) break;  // Left in, so that the console names the line.
      std::replace_if(
          &script[i], &script[close + 2], [](char c) { return c != '\n'; }, ' ');
    }
  }
  return script;
}

}  // namespace bulkhead
