#pragma once

#include <map>
#include <memory>
#include <string>

#include <set>
#include "shared/console/cvar.h"

namespace bulkhead {

class EffectLog;

// The game process's copy of the host's cvars. A mod's changes show through its pointers at once, and go to
// the host as effects; if the host refuses one, it sends the cvar back with the next step.
class CvarMirror {
 public:
  explicit CvarMirror(EffectLog& effects) : effects_(effects) {}

  void update(const Cvar& from_host);

  // gi.cvar. With no value it only looks. Null if there is no such cvar and none can be made.
  GameCvar* get(std::string_view name, const char* value, int flags);
  GameCvar* set(std::string_view name, std::string_view value, SetMode mode);

  // An empty one if there is none.
  const Cvar& operator[](std::string_view name) const;
  bool is_cvar(const void* address) const { return views_.contains(address); }
  // Tells the host of its value, changed or not.
  void restate(std::string_view name);

 private:
  struct Entry {
    Cvar cvar;
    GameCvar view{};
    std::unique_ptr<std::string> string;           // The mod's own copy of the value, which it may write to.
    std::unique_ptr<std::string> previous_string;  // Some mods read it until they notice `modified`.
  };

  Entry& add(const Cvar& cvar);
  static void assign(Entry& entry, const Cvar& cvar);

  EffectLog& effects_;
  std::map<std::string, Entry, std::less<>> entries_;
  GameCvar* newest_ = nullptr;
  std::set<const void*> views_;
};

}  // namespace bulkhead
