// The console's grammar.
//
// A script is statements, ended by a newline or by a semicolon outside quotes. A statement is words, parted
// by blanks; a word that starts with a quote runs to the next quote. `//` at the start of a word makes the
// rest of the line a comment. Outside quotes, `$name` and `${name}` stand for a cvar's value and `$$` for a
// dollar.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/base/result.h"

namespace bulkhead {

inline constexpr std::size_t kMaxStatement = 4096;
inline constexpr std::size_t kMaxConfigBytes = 1 << 20;

struct Words {
  std::vector<std::string> list;
  std::string rest;  // All that follows the first word, as typed: the game API's args().

  bool lost_letters = false;  // Bytes beyond ASCII stood outside quotes, where they count as blanks.

  std::size_t size() const { return list.size(); }
  // Empty past the end.
  std::string_view operator[](std::size_t index) const {
    return index < list.size() ? std::string_view(list[index]) : std::string_view();
  }
  // The words from `first` on, with one space between them.
  std::string join(std::size_t first) const;
};

// Reads up to the first newline.
Words split_words(std::string_view statement);

// The words from `first` on as a statement, in which each stays one word and nothing is expanded. No word can
// hold a quote, so those are left out.
std::string requoted(const Words& words, std::size_t first = 0);

// The length of the statement that `script` starts with, not counting what ends it.
std::size_t statement_length(std::string_view script);

// Values are not expanded again, and cannot end the statement. Refuses an open quote and an overlong result.
Result<std::string> expand_macros(std::string_view statement,
                                  const std::function<std::string_view(std::string_view)>& value_of);

// Blanks the /* */ comments that config files may hold. Line numbers stay as they were.
std::string without_block_comments(std::string script);

}  // namespace bulkhead
