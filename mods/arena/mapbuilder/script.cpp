#include "mods/arena/mapbuilder/script.h"

#include <algorithm>
#include <cmath>

#include "shared/base/text.h"

namespace bulkhead::script {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kMaxDepth = 8;

std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view head = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(head.size());
  return head;
}

// Empty if a quote is left open.
std::optional<std::string> take_value(std::string_view& text) {
  if (!text.starts_with('"')) return std::string(take_until(text, " \t"));
  text.remove_prefix(1);
  const std::string_view value = take_until(text, "\"");
  if (text.empty()) return std::nullopt;
  text.remove_prefix(1);
  return std::string(value);
}

Result<Statement> parse_line(std::string_view text, int line) {
  Statement statement;
  statement.line = line;
  while (!(text = trim(text)).empty() && text.front() != '#') {
    const std::size_t stop = text.find_first_of("=\" \t");
    const bool is_option = stop != std::string_view::npos && text[stop] == '=' && !statement.verb.empty();
    const std::string_view key = text.substr(0, stop);
    if (is_option) text.remove_prefix(stop + 1);
    const auto value = take_value(text);
    if (!value) return fail("line {}: a quote is not closed", line);
    if (is_option) {
      statement.options.emplace_back(key, *value);
    } else if (statement.verb.empty()) {
      statement.verb = *value;
    } else {
      statement.arguments.push_back(*value);
    }
  }
  return statement;
}

std::optional<float> parse_finite(std::string_view text) {
  const auto value = parse_number<float>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace

Result<std::vector<Statement>> parse(std::string_view source) {
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  std::vector<Statement> open(1);
  for (int line = 1; !source.empty(); ++line) {
    auto statement = parse_line(take_until(source, "\n"), line);
    if (!source.empty()) source.remove_prefix(1);
    if (!statement) return statement.error();
    if (statement->verb == "}") {
      if (open.size() == 1) return fail("line {}: this }} closes nothing", line);
      if (!statement->arguments.empty() || !statement->options.empty()) {
        return fail("line {}: a }} needs a line of its own", line);
      }
      open[open.size() - 2].block.push_back(std::move(open.back()));
      open.pop_back();
    } else if (!statement->arguments.empty() && statement->arguments.back() == "{") {
      if (open.size() > kMaxDepth) return fail("line {}: blocks nest more than {} deep", line, kMaxDepth);
      statement->arguments.pop_back();
      open.push_back(*std::move(statement));
    } else if (!statement->verb.empty()) {
      open.back().block.push_back(*std::move(statement));
    }
  }
  if (open.size() > 1) return fail("line {}: this {{ is never closed", open.back().line);
  return std::move(open.front().block);
}

std::optional<Vec3> parse_triple(std::string_view text) {
  Vec3 triple;
  for (float& part : triple.v) {
    const auto value = parse_finite(take_until(text, ", "));
    if (!value) return std::nullopt;
    part = *value;
    text.remove_prefix(std::min(text.find_first_not_of(", "), text.size()));
  }
  return text.empty() ? std::optional(triple) : std::nullopt;
}

std::string Reader::word() {
  return require(has_argument(), "too few arguments") ? statement_.arguments[next_++] : "";
}

float Reader::number() { return to_number(word()); }

Vec3 Reader::point() { return {number(), number(), number()}; }

std::string Reader::word(std::string_view key, std::string_view fallback) {
  return take(key).value_or(std::string(fallback));
}

float Reader::number(std::string_view key, float fallback) {
  const auto text = take(key);
  return text ? to_number(*text) : fallback;
}

Vec3 Reader::triple(std::string_view key, Vec3 fallback) {
  const auto text = take(key);
  const auto value = text ? parse_triple(*text) : fallback;
  require(value.has_value(), fmt::format("{} takes three numbers, such as 1,0.5,0", key));
  return value.value_or(fallback);
}

const std::vector<Statement>& Reader::block() {
  block_read_ = true;
  return statement_.block;
}

bool Reader::require(bool condition, std::string_view complaint) {
  if (!condition && !error_) error_ = fail("line {}: {}: {}", statement_.line, statement_.verb, complaint);
  return condition;
}

Status Reader::finish() {
  if (has_argument()) require(false, fmt::format("\"{}\" is one argument too many", word()));
  if (!options_.empty()) require(false, fmt::format("unknown or repeated option \"{}\"", options_[0].first));
  require(block_read_ || statement_.block.empty(), "takes no block");
  if (error_) return *error_;
  return kOk;
}

std::optional<std::string> Reader::take(std::string_view key) {
  const auto found =
      std::find_if(options_.begin(), options_.end(), [&](const auto& option) { return option.first == key; });
  if (found == options_.end()) return std::nullopt;
  std::string value = std::move(found->second);
  options_.erase(found);
  return value;
}

float Reader::to_number(std::string_view text) {
  const auto value = parse_finite(text);
  if (!value) require(false, fmt::format("\"{}\" is not a number", text));
  return value.value_or(0);
}

}  // namespace bulkhead::script
