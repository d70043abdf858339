#pragma once

#include <utility>
#include <vector>

#include "host/client/module/module_event.h"
#include "ipc/rpc/outcome.h"
#include "shared/protocol/server_reader.h"

namespace bulkhead {

// The events that wait for a client module's word. The engine gets back those that it does not take, and all
// of them if it fails, so nothing is lost with it.
class ModuleInbox {
 public:
  static constexpr std::size_t kMostWaiting = 1024;

  // From now on, only what those entry points are for is kept. None while the module is late or gone.
  void listen_for(std::bitset<kEntries> entries) { entries_ = entries; }

  // Each returns whether the event is kept, so that the engine is to leave it alone.
  bool offer(const ServerMessage& message);
  bool offer(const KeyEvent& key);
  // Aiming cannot wait for a frame, so a motion counts as taken if the one before was.
  bool offer(const MouseEvent& mouse);
  bool offer_command(std::string text) {
    return keep(ModuleText{ModuleText::Kind::kCommand, std::move(text)});
  }

  // Those for a turn. They are held until it is settled.
  std::span<const ModuleEvent> hand_over();
  // Returns the texts that were not taken.
  std::vector<ModuleText> settle(const std::vector<bool>& taken);
  // The turn is late, and the keys that were in it wait no longer.
  void give_up_on_keys();
  // Returns all the texts.
  std::vector<ModuleText> abandon();

  // The presses that the module has not taken, and every release, in order.
  std::vector<KeyEvent> take_declined_keys() { return std::exchange(declined_keys_, {}); }

 private:
  bool listens(Entry entry) const { return entries_[static_cast<int>(entry)]; }
  bool keep(ModuleEvent event);
  bool offer_print(const svc::Print& print);

  std::bitset<kEntries> entries_;
  std::bitset<kKeyCount> held_;
  std::vector<ModuleEvent> waiting_, in_turn_;
  std::vector<KeyEvent> declined_keys_;
  ModuleText line_{ModuleText::Kind::kPrint, ""};  // A print that has yet to end.
  bool takes_motion_ = false;
};

}  // namespace bulkhead
