#pragma once

#include <bitset>
#include <map>

#include "host/server/access/ban_file.h"
#include "host/server/services.h"

namespace bulkhead {

// The bans and blackholes in force: those of bans.txt in homedir, and those of this run alone.
//
// What runs unasked must not lock the admin out for good. So what a mod or an autoexec.cfg adds is not
// stored, and neither can remove what was added with more rights. A mod's entries also go when the game
// changes.
class Bans {
 public:
  struct Entry {
    Ban ban;
    Rights author;  // At most kConfig, which stands for the admin.
    bool is_stored;
    std::uint64_t serial;
    std::uint64_t hits = 0;
  };

  explicit Bans(Services& services) : services_(services) {}

  // Catches up with the file. Without this, match() does once a second.
  void refresh();

  // The widest entry by `least` or higher that covers `from`, which counts as a hit. Null if there is none.
  const Ban* match(Ban::Kind kind, const Address& from, Rights least = Rights::kMod);

  // Quiet if it is there already. If it cannot be stored, that is an error, and it holds all the same.
  Status add(const Ban& ban, Rights rights);
  // Of one kind, oldest first.
  std::vector<Entry> list(Ban::Kind kind);
  // All or none of these, which are from list().
  Status remove(const std::vector<Entry>& unwanted, Rights rights);
  static bool may_remove(const Entry& entry, Rights rights) { return entry.author <= rights; }

 private:
  using Key = std::pair<Ban::Kind, AddressRange>;

  static Key key_of(const Ban& ban) { return {ban.kind, ban.range}; }
  void put(const Ban& ban, Rights author, bool is_stored);
  void load();
  std::size_t count_by(Rights author) const;

  Services& services_;
  std::optional<BanFile> file_;  // None until it is needed, since homedir is chosen at start-up.
  Time refresh_at_{};
  std::string game_;
  std::map<Key, Entry> entries_;
  std::bitset<AddressRange::kV6Bits + 1>
      masks_;  // All that entries have had, so that a match tries only those.
  std::uint64_t next_serial_ = 0;
};

}  // namespace bulkhead
