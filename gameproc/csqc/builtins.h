// The one table of builtins, for QuakeC and for native modules. docs/client-modules.md says what each does.
#pragma once

#include "gameproc/csqc/module.h"

namespace bulkhead::csqc {

// A builtin's arguments and its result.
struct Call {
  Variables& variables;
  int count;

  float number(int index) const { return variables.argument(index).number(); }
  int whole(int index) const { return variables.argument(index).whole(); }
  Vec3 vector(int index) const { return variables.argument(index).vector(); }
  // Good until a string is given.
  std::string_view text(int index) const { return variables.memory.text(variables.argument(index).cell()); }
  // All from `first` on, end to end.
  std::string texts(int first) const;
  // It exists, though it may be free.
  Cell entity(int index) const;

  void give(double number) const { variables.result().set(number); }
  void give(const Vec3& vector) const { variables.result().set(vector); }
  void give_text(std::string_view text) const {
    variables.result().cell() = variables.memory.make_text(std::string(text));
  }
  void give_entity(Cell entity) const { variables.result().cell() = entity; }
};

struct Builtin {
  // What a call counts as toward the runaway limit, in statements.
  static constexpr int kQuick = 4, kSlow = 200;

  int number;
  std::string_view name;
  // The result, a colon and the arguments: f float, v vector, s string, e entity, n field, and - for no
  // result. It is exactly what a native module passes. QuakeC may pass more strings or numbers, or fewer.
  std::string_view signature;
  void (*run)(Module& module, Call call);
  int cost = kQuick;

  char result() const { return signature[0]; }
  std::string_view arguments() const { return signature.substr(2); }
};

using Builtins = std::span<const Builtin>;

Builtins scene_builtins();
Builtins flat_builtins();
Builtins maths_builtins();
Builtins text_builtins();
Builtins entity_builtins();
Builtins world_builtins();
Builtins walking_builtins();
Builtins effect_builtins();
Builtins console_builtins();
Builtins match_builtins();
Builtins prediction_builtins();

// Traps if there is none. `name` is what the program calls it.
const Builtin& builtin_numbered(int number, std::string_view name);
// By rising number.
std::vector<const Builtin*> all_builtins();

// Sets the pmove_ globals to the player as the newest frame has them.
void reset_prediction(Module& module);

}  // namespace bulkhead::csqc
