// Boxes that lie over a page. Going back dismisses any of them, with nothing done.
#pragma once

#include <functional>

#include "host/client/menu/pages/page.h"

namespace bulkhead::menu {

std::unique_ptr<Dialog> make_message(std::string_view title, std::string_view text);
// `verb` is on the button that agrees.
std::unique_ptr<Dialog> make_question(std::string_view verb, std::string_view text,
                                      std::function<void()> agreed);
std::unique_ptr<Dialog> make_quit_question(Desk& desk);
// Escape, Start and the console's key cancel it, since they cannot be bound.
std::unique_ptr<Dialog> make_key_prompt(std::string_view action, std::function<void(Key)> pressed);
// For typing with a game controller.
std::unique_ptr<Dialog> make_keyboard(std::string_view title, std::string text, std::size_t longest,
                                      std::function<void(std::string)> done);

}  // namespace bulkhead::menu
