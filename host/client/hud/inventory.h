#pragma once

#include "host/client/hud/painter.h"

namespace bulkhead {

class Bindings;
struct LevelState;

// What the player carries, scrolled to the selected item, with the key that is bound to "use NAME".
void draw_inventory(const Painter& painter, const LevelState& level, const Bindings& bindings);

}  // namespace bulkhead
