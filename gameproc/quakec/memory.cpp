#include "gameproc/quakec/memory.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace bulkhead::quakec {
namespace {

// As floats these are no numbers, so the search for strings in use is not misled by any.
constexpr Cell kFirstMadeText = 0xffd00000;
constexpr std::size_t kFewTexts = 1024;

}  // namespace

// calloc() leaves the pages of entities that are never used untouched.
Memory::Memory(std::vector<Cell> globals, Cell field_cells, std::string constants)
    : globals_(std::move(globals)),
      field_cells_(field_cells),
      entities_(static_cast<Cell*>(std::calloc(std::size_t{kMostEntities} * field_cells, sizeof(Cell)))),
      constants_(std::move(constants)),
      collect_at_(kFewTexts) {
  if (!entities_) throw std::bad_alloc();
}

Cell Memory::add_entity() {
  if (entity_count_ == kMostEntities) trap("has more than {} entities", kMostEntities);
  return entity_count_++;
}

std::string_view Memory::text(Cell cell) const {
  if (cell < constants_.size()) return {&constants_[cell], strnlen(&constants_[cell], kLongestText)};
  if (cell - kFirstMadeText >= texts_.size()) trap("uses something as a string that is none");
  return texts_[cell - kFirstMadeText];
}

Cell Memory::make_text(std::string text) {
  text.resize(std::min({text.size(), text.find('\0'), kLongestText}));
  if (text.empty()) return 0;
  const auto is_full = [&] {
    return text_bytes_ + text.size() > kMostTextBytes ||
           (free_texts_.empty() && texts_.size() >= collect_at_);
  };
  if (is_full()) collect_texts();
  if (is_full()) trap("keeps more than {} strings, or {} MiB of them", kMostTexts, kMostTextBytes >> 20);
  if (free_texts_.empty()) {
    free_texts_.push_back(static_cast<Cell>(texts_.size()));
    texts_.emplace_back();
  }
  const Cell place = free_texts_.back();
  free_texts_.pop_back();
  text_bytes_ += text.size();
  texts_[place] = std::move(text);
  return kFirstMadeText + place;
}

void Memory::collect_texts() {
  std::vector<bool> is_held(texts_.size());
  for (const std::span<const Cell> cells :
       {std::span(globals_), std::span(saved_locals),
        std::span(entities(), std::size_t{entity_count_} * field_cells_)}) {
    for (const Cell cell : cells) {
      if (cell - kFirstMadeText < is_held.size()) is_held[cell - kFirstMadeText] = true;
    }
  }
  free_texts_.clear();
  for (Cell place = 0; place < texts_.size(); place++) {
    if (is_held[place]) continue;
    text_bytes_ -= std::exchange(texts_[place], {}).size();
    free_texts_.push_back(place);
  }
  collect_at_ = std::clamp(2 * (texts_.size() - free_texts_.size()), kFewTexts, kMostTexts);
}

}  // namespace bulkhead::quakec
