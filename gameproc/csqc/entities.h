#pragma once

#include <deque>
#include <map>
#include <optional>

#include "gameproc/csqc/variables.h"

namespace bulkhead::csqc {

// Which of a module's entities are in use, and which stand for the server's. The world is 0.
class Entities {
 public:
  explicit Entities(Variables& variables) : variables_(variables) {}

  // With every field 0. A number is not used again for two seconds, while there are others.
  Cell spawn();
  void remove(Cell entity);
  bool is_free(Cell entity) const { return entity >= lives_.size() || lives_[entity].freed_at; }
  // The next that is in use, or else the world.
  Cell after(Cell entity) const;

  // How long the trail is that it has left.
  float& trail(Cell entity) { return lives_.at(entity).trail; }

  // By the server's numbers. The module may have removed them.
  std::map<int, Cell> received;

 private:
  struct Life {
    std::optional<float> freed_at;
    float trail = 0;
  };

  void clear(Cell entity);

  Variables& variables_;
  std::vector<Life> lives_ = std::vector<Life>(1);
  std::deque<Cell> free_;  // In the order of their removal.
};

}  // namespace bulkhead::csqc
