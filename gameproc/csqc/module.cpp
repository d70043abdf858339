#include "gameproc/csqc/module.h"

#include <utility>

namespace bulkhead::csqc {

void Module::call_field(Cell entity, Field field, Cell other) {
  const Cell function = variables(entity, field).cell();
  if (function == 0) return;
  Cell &self_now = variables[Global::kSelf].cell(), &other_now = variables[Global::kOther].cell();
  const Cell self_before = std::exchange(self_now, entity), other_before = std::exchange(other_now, other);
  program->call(function);
  self_now = self_before;
  other_now = other_before;
}

void Module::remove(Cell entity) {
  entities.remove(entity);
  space.unlink(entity);
}

}  // namespace bulkhead::csqc
