#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "shared/console/cvar.h"
#include "shared/console/mod_policy.h"
#include "shared/console/rights.h"

namespace bulkhead {

// What a mod may do with a cvar of the engine's, without a grant. One that it may not even read is a secret.
enum class ModAccess { kWrite, kRead, kNone };

// Says what is wrong with a value, as the end of a sentence that starts with the cvar's name.
using CvarCheck = std::function<Status(std::string_view value)>;
CvarCheck number_between(double low, double high);

struct CvarSpec {
  std::string name;
  std::string initial{};
  std::string help;
  int flags = 0;
  ModAccess mod = ModAccess::kRead;
  std::string also{};  // A second name, as another engine calls it.
  CvarCheck check{};
  bool local = false;     // A grant or a limit, which only Rights::kLocal may set, and no grant opens.
  bool at_start = false;  // Despite kCvarNoSet, the command line may set it.
};

// All of a console's cvars: the engine's, which are declared, and those that configs and the mod make. Names
// are case-sensitive. No cvar is ever removed, so references stay valid.
class CvarTable {
 public:
  static constexpr std::size_t kInfoRoom = 4096;
  static constexpr std::size_t kKeptForAdmin = 1024;  // Of kMaxCvars.

  struct Entry {
    Cvar cvar;
    std::optional<CvarSpec> spec;
    Rights author = Rights::kLocal;  // The least of those who wrote the value and the latched one.
  };

  const Cvar& declare(CvarSpec spec);

  ModPolicy& policy() { return policy_; }
  // Overrides what the declaration said. Throws if there was none.
  void set_mod_access(std::string_view name, ModAccess access);

  std::size_t size() const { return entries_.size(); }
  const Entry* find(std::string_view name) const;
  // As find(), but an engine cvar is also found in another letter case. A secret one always is, so that
  // a mod cannot catch a password with a cvar of its own that is spelt nearly the same.
  const Entry* find_typed(std::string_view name) const;
  std::vector<const Entry*> sorted() const;
  // In the order of their making.
  const std::deque<Entry>& entries() const { return entries_; }

  // Empty if there is no such cvar, or if these rights may not read it.
  std::string_view value_for(Rights rights, std::string_view name) const;

  // Sets a cvar as a console command does, making it if it is new, and adds `flags` to it.
  Status set(Rights rights, std::string_view name, std::string_view value, int flags = 0);
  // For the command line. Until unpin(), set() leaves that cvar as it is. If it is one that mods cannot
  // change, Rights::kAutoexec never can.
  Status set_and_pin(std::string_view name, std::string_view value);
  void unpin() { pins_hold_ = false; }
  // For a player, who chooses a game and its rules before that game's autoexec.cfg runs. From now on, such a
  // file leaves alone whatever has been set with more rights.
  void let_choices_outrank_autoexec() { chosen_.emplace(); }
  // The engine's own writes.
  void force(const Cvar& cvar, std::string_view value);
  // For a value that someone else has chosen, and that must run with their rights.
  void force(const Cvar& cvar, std::string_view value, Rights author);
  // Gives a cvar back the value, flags and author that it had.
  void restore(const Cvar& earlier, Rights author);

  // While a game runs, latched cvars wait for apply_latched().
  void set_game_running(bool running) { mode_ = running ? SetMode::kInGame : SetMode::kNoGame; }
  void apply_latched();

  // The cvars that have `flag`, as many as fit in `room` bytes. The engine's come first, and of those the
  // ones that a mod cannot change.
  std::string info_string(int flag, std::size_t room = kInfoRoom) const;

  // The game process keeps a copy of the table. These keep the two alike: all cvars as a mod without grants
  // may see them, those that changed here since the last time of asking, and a change that was made there.
  std::vector<Cvar> share_all() const;
  std::vector<Cvar> share_changes();
  void mark_all_changed();
  Status adopt(const Cvar& from_mod);

 private:
  ModAccess mod_access(const Entry& entry) const;
  Error deny_change(const Entry& entry);
  Entry* lookup(std::string_view name) const;
  Result<Entry*> add(Cvar cvar, Rights author);
  Status assign(Entry& entry, Rights author, std::string_view value, SetMode mode, int flags);

  ModPolicy policy_;
  std::deque<Entry> entries_;
  std::map<std::string, Entry*, std::less<>> by_name_;
  std::set<std::string, std::less<>> unshared_;     // Changed here, which wins over a change made there.
  std::set<std::string, std::less<>> corrections_;  // Changed there in a way that left the copy wrong.
  std::set<std::string, std::less<>> pinned_;
  std::optional<std::set<std::string, std::less<>>> chosen_;
  bool pins_hold_ = true;
  SetMode mode_ = SetMode::kNoGame;
};

}  // namespace bulkhead
