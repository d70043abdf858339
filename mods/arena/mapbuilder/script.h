// The syntax that all content sources share. A line is one statement:
//
//   verb argument "another argument" key=value key="two words"   # a comment
//
// A statement that ends in `{` owns the lines up to one that holds only `}`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shared/base/result.h"
#include "shared/math/vec3.h"

namespace bulkhead::script {

using Options = std::vector<std::pair<std::string, std::string>>;

struct Statement {
  int line = 0;
  std::string verb;
  std::vector<std::string> arguments;
  Options options;
  std::vector<Statement> block;
};

Result<std::vector<Statement>> parse(std::string_view source);

// Three numbers with commas or spaces between them.
std::optional<Vec3> parse_triple(std::string_view text);

// Takes a statement apart. After a mistake it gives harmless values, and `finish` reports the first one.
class Reader {
 public:
  explicit Reader(const Statement& statement) : statement_(statement), options_(statement.options) {}

  // The next argument.
  bool has_argument() const { return next_ < statement_.arguments.size(); }
  std::string word();
  float number();
  Vec3 point();

  // An option, or `fallback` in its absence.
  std::string word(std::string_view key, std::string_view fallback);
  float number(std::string_view key, float fallback);
  Vec3 triple(std::string_view key, Vec3 fallback);
  Options other_options() { return std::exchange(options_, {}); }

  const std::vector<Statement>& block();

  // The row of `table` whose `name` this is.
  template <typename Table>
  const auto& choose(const Table& table, std::string_view name) {
    std::string names;
    for (const auto& row : table) {
      if (row.name == name) return row;
      names.append(" ").append(row.name);
    }
    require(false, fmt::format("\"{}\" is not one of:{}", name, names));
    return *std::begin(table);
  }

  bool require(bool condition, std::string_view complaint);

  // Anything left unread is a mistake too.
  Status finish();

 private:
  std::optional<std::string> take(std::string_view key);
  float to_number(std::string_view text);

  const Statement& statement_;
  Options options_;
  std::size_t next_ = 0;
  bool block_read_ = false;
  std::optional<Error> error_;
};

}  // namespace bulkhead::script
