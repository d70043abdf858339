// The client's console commands, each declared once with its help.
#pragma once

#include "host/client/app/focus.h"
#include "host/client/app/screen.h"

namespace bulkhead {

// One that takes no arguments and cannot fail.
void declare_action(Console& console, std::string name, std::string help, std::function<void()> act);

// connect, map, demo and the other ways to go somewhere, and what a server stuffs to lead the client into a
// level.
void declare_travel_commands(Console& console, Navigator& navigator, LocalServer& server);

// What is done during a visit: cmd, say, record, download and their kind.
void declare_visit_commands(Console& console, Facilities& facilities, Navigator& navigator,
                            ClientDownloads& downloads);

// csqc.
void declare_module_commands(Console& console, ClientModule& module);

// The console, the menu, the chat line, screenshots, exec and toggle.
void declare_screen_commands(Console& console, Facilities& facilities, Focus& focus, Menu& menu,
                             Screen& screen);

// All that could follow the start of a statement.
std::vector<std::string> completions(std::string_view line, const Shell& shell, const GameFiles& files,
                                     const LocalServer& server);

}  // namespace bulkhead
