// Text that shows for a while and fades.
#pragma once

#include <string>
#include <vector>

#include "host/client/hud/painter.h"

namespace bulkhead {

// The mod's message in the middle of the view. Each replaces the last.
class CentrePrint {
 public:
  static constexpr std::size_t kMaxBytes = 2048;

  void show(std::string_view text, Time until);
  void clear() { text_.clear(); }
  void draw(const Painter& painter) const;

 private:
  std::string text_;
  Time until_;
};

// The engine's own short news, in the bottom right corner.
class Notices {
 public:
  static constexpr std::size_t kMaxShown = 3, kMaxBytes = 160;
  static constexpr Duration kLifetime = std::chrono::seconds(4);

  // The same words again only stay longer.
  void show(std::string_view text, Time now);
  void draw(const Painter& painter, int bottom) const;

 private:
  struct Notice {
    std::string text;
    Time until;
  };

  std::vector<Notice> notices_;  // Newest first.
};

}  // namespace bulkhead
