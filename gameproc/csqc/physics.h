// What a module's entities do by themselves: think, fly, fall and touch.
#pragma once

#include "gameproc/csqc/module.h"

namespace bulkhead::csqc {

inline constexpr int kOnGroundFlag = 512;  // In `flags`.

// For `seconds` of game time, which have led up to `time`.
void run_entities(Module& module, float seconds);

// Puts it there, and has it touch the triggers that it is then in.
void move_entity(Module& module, Cell entity, const Vec3& origin);

}  // namespace bulkhead::csqc
