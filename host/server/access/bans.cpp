#include "host/server/access/bans.h"

#include <algorithm>
#include <set>
#include <utility>

namespace bulkhead {
namespace {

constexpr Duration kBanRefreshInterval = std::chrono::seconds(1);
// What runs unasked adds none beyond these. The admin's are bounded by the file's size.
constexpr std::size_t kMostBansOfMod = 1024, kMostBans = 1 << 18;

}  // namespace

void Bans::refresh() {
  refresh_at_ = services_.now + kBanRefreshInterval;
  if (!file_) file_.emplace(std::filesystem::path(services_.settings.homedir.value) / "bans.txt");
  if (services_.tape.observe(Tape::Subject::kConfig, [&] { return file_->has_changed(); })) load();
  if (const std::string& game = services_.settings.game.value; std::exchange(game_, game) != game)
    std::erase_if(entries_, [](const auto& entry) { return entry.second.author == Rights::kMod; });
}

void Bans::load() {
  const Result<BanFile::Content> content = file_->read(services_.tape);
  if (!content) return services_.log.line("{}; the bans stay as they were", content.error().message);
  for (const std::string& complaint : content->complaints) services_.log.warn_once(complaint);

  const std::uint64_t first_loaded = next_serial_;
  for (const Ban& ban : content->bans) put(ban, Rights::kConfig, true);
  std::erase_if(entries_, [&](const auto& entry) {
    return entry.second.is_stored && entry.second.serial < first_loaded;
  });
}

void Bans::put(const Ban& ban, Rights author, bool is_stored) {
  const auto earlier = entries_.find(key_of(ban));
  const std::uint64_t hits = earlier != entries_.end() ? earlier->second.hits : 0;
  entries_.insert_or_assign(key_of(ban), Entry{ban, author, is_stored, next_serial_++, hits});
  masks_.set(ban.range.bits());
}

std::size_t Bans::count_by(Rights author) const {
  return std::ranges::count(entries_, author, [](const auto& entry) { return entry.second.author; });
}

const Ban* Bans::match(Ban::Kind kind, const Address& from, Rights least) {
  if (services_.now >= refresh_at_) refresh();
  if (entries_.empty() || from.is_loopback()) return nullptr;
  const int most = from.is_v4() ? AddressRange::kV4Bits : AddressRange::kV6Bits;
  for (int bits = 0; bits <= most; bits++) {
    const auto found = masks_[bits] ? entries_.find({kind, AddressRange(from, bits)}) : entries_.end();
    if (found == entries_.end() || found->second.author < least) continue;
    found->second.hits++;
    return &found->second.ban;
  }
  return nullptr;
}

Status Bans::add(const Ban& ban, Rights rights) {
  refresh();
  const auto earlier = entries_.find(key_of(ban));
  const bool is_there = earlier != entries_.end();
  if (runs_unasked(rights)) {
    if (is_there && earlier->second.author >= rights) return kOk;
    if (rights == Rights::kMod && count_by(rights) >= kMostBansOfMod)
      return fail("{} is not added: the mod has {} entries already", ban.range.text(), kMostBansOfMod);
    if (entries_.size() >= kMostBans)
      return fail("{} is not added: there are {} entries; ban ranges instead", ban.range.text(),
                  entries_.size());
    put(ban, rights, false);
    return kOk;
  }

  if (is_there && earlier->second.is_stored) {
    if (ban.comment.empty() || ban.comment == earlier->second.ban.comment) return kOk;
    return fail("{} is listed already; to change its comment, use del{} first", ban.range.text(),
                name_of(ban.kind));
  }
  const Status stored = file_->add(ban);
  put(ban, Rights::kConfig, static_cast<bool>(stored));
  if (stored) return kOk;
  return fail("{}; the {} of {} holds only until the server stops", stored.error().message, name_of(ban.kind),
              ban.range.text());
}

std::vector<Bans::Entry> Bans::list(Ban::Kind kind) {
  refresh();
  std::vector<Entry> list;
  for (const auto& [key, entry] : entries_) {
    if (key.first == kind) list.push_back(entry);
  }
  // Reading the file again renews its entries' serials, which must not move them past the others.
  std::ranges::sort(list, {}, [](const Entry& entry) { return std::pair(!entry.is_stored, entry.serial); });
  return list;
}

Status Bans::remove(const std::vector<Entry>& unwanted, Rights rights) {
  std::set<Key> stored;
  for (const Entry& entry : unwanted) {
    if (!may_remove(entry, rights)) {
      return fail("the {} of {} is the admin's, so {} cannot remove it", name_of(entry.ban.kind),
                  entry.ban.range.text(), rights == Rights::kMod ? "the mod" : "an autoexec.cfg");
    }
    if (entry.is_stored) stored.insert(key_of(entry.ban));
  }
  if (!stored.empty()) {
    const Status removed = file_->remove([&](const Ban& ban) { return stored.contains(key_of(ban)); });
    if (!removed) return fail("{}; nothing was removed", removed.error().message);
  }
  for (const Entry& entry : unwanted) entries_.erase(key_of(entry.ban));
  return kOk;
}

}  // namespace bulkhead
