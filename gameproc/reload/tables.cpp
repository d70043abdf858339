#include "gameproc/reload/tables.h"

#include <map>

namespace bulkhead {
namespace {

// Text that the match has written is not what the row is known by.
std::string_view first_text(const Scene& scene, const Type& type, Address value) {
  const bool points_to_text = type.kind == Type::Kind::kPointer && type.target->is_character();
  if (points_to_text || type.is_text()) {
    if (!scene.unchanged(value, type.size)) return {};
    return points_to_text ? scene.text_at(peek(value)) : scene.text_at(value).substr(0, type.size);
  }
  for (const Type::Field& field : type.fields) {
    const std::string_view text =
        type.kind == Type::Kind::kStruct ? first_text(scene, *field.type, value + field.offset) : "";
    if (!text.empty()) return text;
  }
  return {};
}

std::vector<std::string_view> keys_of(const Scene& scene, const Type& table, Address start) {
  std::vector<std::string_view> keys(table.count);
  for (std::size_t i = 0; i < table.count; i++)
    keys[i] = first_text(scene, *table.target, start + i * table.target->size);
  return keys;
}

}  // namespace

std::optional<std::string> find_shifted_row(const Scene& scene, const Region& table) {
  const Shape* shape = table.shape;
  if (shape == nullptr || shape->way != Shape::Way::kElements || shape->element->from.is_number())
    return std::nullopt;
  const std::vector<std::string_view> before = keys_of(scene, shape->from, table.start);
  std::vector<std::string_view> after = keys_of(scene, shape->to, table.destination);
  after.resize(std::max(before.size(), after.size()));
  std::map<std::string_view, int> uses;
  for (const std::string_view key : before) uses[key]++;

  for (std::size_t row = 0; row < before.size(); row++) {
    const std::string_view key = before[row];
    if (key.empty() || key == after[row] || uses[key] > 1) continue;
    if (const auto now = std::ranges::find(after, key); now != after.end())
      return fmt::format("row {} (\"{:.40}\") is now row {}", row, key, now - after.begin());
    if (after[row].empty() || uses.contains(after[row]))
      return fmt::format("row {} (\"{:.40}\") is gone", row, key);
  }
  return std::nullopt;
}

}  // namespace bulkhead
