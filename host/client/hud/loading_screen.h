#pragma once

#include <optional>
#include <string>

#include "host/client/hud/painter.h"

namespace bulkhead {

struct LoadingScreen {
  std::string title;
  std::string status{};
  std::optional<float> progress{};  // From 0 to 1. Without it, a light runs along the bar.
  bool can_cancel = true;

  // Covers the whole area.
  void draw(const Painter& painter) const;
};

}  // namespace bulkhead
