#pragma once

#include "host/client/app/navigator.h"
#include "host/client/app/video.h"
#include "host/client/menu/menu.h"
#include "host/client/module/client_module.h"

namespace bulkhead {

// Puts one picture together, from the back: the world or a loading screen, the status bar, the menu, the
// console.
class Screen {
 public:
  Screen(Facilities& facilities, Video& video, Navigator& navigator, Menu& menu, ClientModule& module)
      : facilities_(facilities), video_(video), navigator_(navigator), menu_(menu), module_(module) {}

  void draw();

  // The next picture is saved, as screenshots/NAME.png or under the first free number.
  Status order_screenshot(std::string_view name, CommandBuffer::Hold hold);

 private:
  struct Order {
    std::filesystem::path path;
    CommandBuffer::Hold hold;
  };

  void draw_game(Session& session, const Rect& window);
  void flush();
  void save_screenshot(const std::filesystem::path& path);

  Facilities& facilities_;
  Video& video_;
  Navigator& navigator_;
  Menu& menu_;
  ClientModule& module_;
  Canvas canvas_;
  std::optional<Order> screenshot_;
};

}  // namespace bulkhead
