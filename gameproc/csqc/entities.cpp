#include "gameproc/csqc/entities.h"

#include <algorithm>

namespace bulkhead::csqc {

void Entities::clear(Cell entity) {
  std::fill_n(variables_.memory.entity(entity), variables_.memory.field_cells(), 0);
}

Cell Entities::spawn() {
  constexpr float kRestSeconds = 2;
  const auto is_received = [&](Cell entity) {
    return std::ranges::any_of(received, [&](const auto& entry) { return entry.second == entity; });
  };
  // One that the server still has must stay the one that CSQC_Remove is called with.
  const auto spare = std::ranges::find_if_not(free_, is_received);
  const bool is_full = lives_.size() == quakec::Memory::kMostEntities;
  if (spare == free_.end() ||
      (!is_full && variables_[Global::kTime].number() - *lives_[*spare].freed_at < kRestSeconds)) {
    const Cell entity = variables_.memory.add_entity();
    lives_.emplace_back();
    return entity;
  }
  const Cell entity = *spare;
  free_.erase(spare);
  lives_[entity] = {};
  clear(entity);
  return entity;
}

void Entities::remove(Cell entity) {
  if (entity == 0) trap("removes the world");
  if (is_free(entity)) return;
  clear(entity);
  lives_[entity].freed_at = variables_[Global::kTime].number();
  free_.push_back(entity);
}

Cell Entities::after(Cell entity) const {
  for (std::size_t next = entity + std::size_t{1}; next < lives_.size(); next++) {
    if (!lives_[next].freed_at) return static_cast<Cell>(next);
  }
  return 0;
}

}  // namespace bulkhead::csqc
