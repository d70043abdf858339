#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/base/bytes.h"
#include "shared/protocol/address.h"

namespace bulkhead {

class Bindings;
class CvarTable;
class GameFiles;

struct ListedSave {
  std::string game, name;
  std::string place, time{};  // As they are shown.
  bool autosave = false, coop = false;
};

// All that the menus can see and change. What it refers to must outlive them.
struct MenuContext {
  CvarTable& cvars;
  Bindings& bindings;
  const GameFiles& files;

  // Queues console text, with Rights::kLocal. It is called in mid-frame, so it must not run the text at once.
  std::function<void(std::string_view text)> run;
  // One of the listen server's cvars; empty if there is none.
  std::function<std::string(std::string_view name)> server_cvar;
  // Whether there is a game or a demo behind the menu.
  std::function<bool()> in_game;
  // A whole datagram. One for the local network is addressed to 255.255.255.255.
  std::function<void(const Address& to, ByteView packet)> send;
  // Of all games, the newest first. It reads the disk.
  std::function<std::vector<ListedSave>()> saves;
  // Whether the game behind the menu is a campaign of the listen server's.
  std::function<bool()> can_save;

  // A TrueType file. Without one, the text is in Dear ImGui's own font.
  std::string font_path{};
};

}  // namespace bulkhead
