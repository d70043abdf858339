#include "shared/console/cvar_table.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

bool is_secret(const CvarTable::Entry& entry) { return entry.spec && entry.spec->mod == ModAccess::kNone; }

bool is_protected(const CvarTable::Entry& entry) {
  return entry.spec && entry.spec->mod != ModAccess::kWrite;
}

Status check_against_spec(const CvarTable::Entry& entry, std::string_view value) {
  if (!entry.spec || !entry.spec->check) return kOk;
  const Status verdict = entry.spec->check(value);
  if (verdict) return kOk;
  return fail(R"({} {}, not "{}"; it stays "{}")", entry.cvar.name, verdict.error().message, value,
              entry.cvar.value);
}

void share(const CvarTable::Entry& entry, bool withhold, std::vector<Cvar>& list) {
  Cvar seen = withhold ? Cvar{entry.cvar.name, "", std::nullopt, 0, true} : entry.cvar;
  list.push_back(seen);
  if (!entry.spec || entry.spec->also.empty()) return;
  seen.name = entry.spec->also;
  list.push_back(std::move(seen));
}

}  // namespace

CvarCheck number_between(double low, double high) {
  return [=](std::string_view value) -> Status {
    const std::optional<double> number = parse_number<double>(trim(value));
    if (number && *number >= low && *number <= high) return kOk;
    return fail("must be a number from {} to {}", low, high);
  };
}

const Cvar& CvarTable::declare(CvarSpec spec) {
  if (find(spec.name) != nullptr) throw std::logic_error("the cvar " + spec.name + " is declared twice");
  Entry& entry = **add({spec.name, spec.initial, std::nullopt, spec.flags}, Rights::kLocal);
  if (!spec.also.empty()) by_name_[spec.also] = &entry;
  entry.spec = std::move(spec);
  return entry.cvar;
}

void CvarTable::set_mod_access(std::string_view name, ModAccess access) {
  by_name_.at(std::string(name))->spec.value().mod = access;
}

ModAccess CvarTable::mod_access(const Entry& entry) const {
  if (!entry.spec) return ModAccess::kWrite;
  const ModPolicy::Names& granted = policy_.grants().cvars;
  if (entry.spec->local || !(granted.contains(entry.spec->name) || granted.contains(entry.spec->also)))
    return entry.spec->mod;
  if (is_secret(entry)) return ModAccess::kRead;
  return (entry.spec->flags & kCvarNoSet) != 0 ? entry.spec->mod : ModAccess::kWrite;
}

Error CvarTable::deny_change(const Entry& entry) {
  const std::string& name = entry.cvar.name;
  const bool can_be_granted = !entry.spec->local && !is_secret(entry) && (entry.cvar.flags & kCvarNoSet) == 0;
  return policy_.deny("change " + name, can_be_granted ? "cvar:" + name : "");
}

CvarTable::Entry* CvarTable::lookup(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const CvarTable::Entry* CvarTable::find(std::string_view name) const { return lookup(name); }

const CvarTable::Entry* CvarTable::find_typed(std::string_view name) const {
  const Entry* exact = find(name);
  const Entry* folded = find(to_lower(name));
  if (folded == nullptr || !folded->spec) return exact;
  return exact == nullptr || is_secret(*folded) || folded->spec->local ? folded : exact;
}

std::vector<const CvarTable::Entry*> CvarTable::sorted() const {
  std::vector<const Entry*> list;
  for (const auto& [name, entry] : by_name_) {
    if (!entry->spec || name == entry->cvar.name) list.push_back(entry);
  }
  return list;
}

std::string_view CvarTable::value_for(Rights rights, std::string_view name) const {
  const Entry* entry = find_typed(name);
  // Even with a grant: what a command reads, it can put in the serverinfo or the log.
  if (entry == nullptr || (is_secret(*entry) && rights < Rights::kRemote)) return {};
  return entry->cvar.value;
}

Result<CvarTable::Entry*> CvarTable::add(Cvar cvar, Rights author) {
  if (Status valid = cvar.check(); !valid) return valid.error();
  if (entries_.size() >= kMaxCvars - (runs_unasked(author) ? kKeptForAdmin : 0)) {
    return fail("no room for {}: there are {} cvars", cvar.name, entries_.size());
  }
  Entry& entry = entries_.emplace_back(Entry{std::move(cvar), std::nullopt, author});
  by_name_[entry.cvar.name] = &entry;
  return &entry;
}

Status CvarTable::assign(Entry& entry, Rights author, std::string_view value, SetMode mode, int flags) {
  if (Status valid = check_against_spec(entry, value); !valid) return valid;
  Cvar changed = entry.cvar;
  changed.flags |= flags;
  if (Status done = changed.set(value, mode); !done) return done;
  if (changed != entry.cvar) unshared_.insert(changed.name);
  entry.author = changed.latched ? std::min(entry.author, author) : author;
  entry.cvar = std::move(changed);
  return kOk;
}

Status CvarTable::set(Rights rights, std::string_view name, std::string_view value, int flags) {
  const Entry* known = find_typed(name);
  const std::string_view own_name = known != nullptr ? std::string_view(known->cvar.name) : name;
  if (chosen_ && rights == Rights::kAutoexec && chosen_->contains(own_name)) return kOk;
  if (chosen_ && !runs_unasked(rights) && chosen_->size() < kMaxCvars) chosen_->emplace(own_name);
  if (known == nullptr) {
    const Result<Entry*> added = add({std::string(name), std::string(value), std::nullopt, flags}, rights);
    if (!added) return added.error();
    unshared_.emplace(name);
    return kOk;
  }
  if (rights == Rights::kMod && mod_access(*known) != ModAccess::kWrite) return deny_change(*known);
  if (rights < Rights::kLocal && known->spec && known->spec->local) {
    return fail("{} can be set only on the command line, at the server's own console or in the policy file",
                name);
  }
  Entry& entry = *lookup(known->cvar.name);
  if (pinned_.contains(entry.cvar.name)) {
    if (pins_hold_) return assign(entry, entry.author, entry.cvar.value, mode_, flags);
    if (rights == Rights::kAutoexec && is_protected(entry)) {
      return fail("{} was set on the command line, so nothing from an autoexec.cfg can change it", name);
    }
  }
  if (entry.spec && entry.spec->at_start && (entry.cvar.flags & kCvarNoSet) != 0 &&
      value != entry.cvar.value) {
    return fail(R"({} is write protected, but for +set on the command line; it stays "{}")", entry.cvar.name,
                value_for(rights, name));
  }
  return assign(entry, rights, value, mode_, flags);
}

Status CvarTable::set_and_pin(std::string_view name, std::string_view value) {
  const Entry* known = find_typed(name);
  const std::string own_name(known != nullptr ? std::string_view(known->cvar.name) : name);
  pinned_.erase(own_name);
  Status done = known != nullptr && known->spec && known->spec->at_start
                    ? assign(*lookup(own_name), Rights::kLocal, value, SetMode::kForced, 0)
                    : set(Rights::kLocal, name, value);
  pinned_.insert(own_name);
  return done;
}

void CvarTable::force(const Cvar& cvar, std::string_view value) {
  Cvar& own = lookup(cvar.name)->cvar;
  own.value = std::string(value);
  own.latched.reset();
  unshared_.insert(own.name);
}

void CvarTable::force(const Cvar& cvar, std::string_view value, Rights author) {
  force(cvar, value);
  lookup(cvar.name)->author = author;
}

void CvarTable::restore(const Cvar& earlier, Rights author) {
  Entry& entry = *lookup(earlier.name);
  entry.cvar = earlier;
  entry.author = author;
}

void CvarTable::apply_latched() {
  for (const Entry& entry : entries_) {
    if (entry.cvar.latched) force(entry.cvar, *entry.cvar.latched);
  }
}

std::string CvarTable::info_string(int flag, std::size_t room) const {
  std::vector<const Entry*> entries = sorted();
  const auto others = std::stable_partition(entries.begin(), entries.end(),
                                            [](const Entry* entry) { return entry->spec.has_value(); });
  std::stable_partition(entries.begin(), others, [](const Entry* entry) { return is_protected(*entry); });

  std::string info;
  for (const Entry* entry : entries) {
    const Cvar& cvar = entry->cvar;
    const std::size_t size = cvar.name.size() + cvar.value.size() + 2;
    if ((cvar.flags & flag) == 0 || cvar.value.empty() || is_secret(*entry) || size > room) continue;
    // A flag may be added to a cvar whose value was set without one. That takes room too, so that the room
    // bounds the checking.
    room -= size;
    if (cvar.check()) info += "\\" + cvar.name + "\\" + cvar.value;
  }
  return info;
}

std::vector<Cvar> CvarTable::share_all() const {
  std::vector<Cvar> list;
  for (const Entry& entry : entries_) share(entry, is_secret(entry), list);
  return list;
}

std::vector<Cvar> CvarTable::share_changes() {
  std::vector<Cvar> list;
  unshared_.merge(std::exchange(corrections_, {}));
  for (const std::string& name : std::exchange(unshared_, {})) {
    const Entry& entry = *find(name);
    share(entry, mod_access(entry) == ModAccess::kNone, list);
  }
  return list;
}

void CvarTable::mark_all_changed() {
  for (const Entry& entry : entries_) unshared_.insert(entry.cvar.name);
}

Status CvarTable::adopt(const Cvar& from_mod) {
  Entry* entry = lookup(from_mod.name);
  if (entry == nullptr) {
    const Result<Entry*> added = add(from_mod, Rights::kMod);
    return added ? Status(kOk) : added.error();
  }

  Cvar& own = entry->cvar;
  const ModAccess access = mod_access(*entry);
  // A mod may publish what it can read, but must not lock the admin out of a cvar of the engine's.
  if (!is_secret(*entry)) own.flags |= from_mod.flags & (entry->spec ? kCvarServerinfo : kCvarFlags);
  // The admin changed it while the mod was running. That change is the later one, and is on its way there.
  if (unshared_.contains(own.name)) return kOk;

  if (access == ModAccess::kNone && from_mod.value.empty())
    return policy_.deny("read " + own.name, "cvar:" + own.name);
  if (access != ModAccess::kNone && from_mod.value == own.value && from_mod.latched == own.latched)
    return kOk;
  Status verdict =
      access == ModAccess::kWrite ? check_against_spec(*entry, from_mod.value) : deny_change(*entry);
  if (verdict && from_mod.latched) verdict = check_against_spec(*entry, *from_mod.latched);
  if (verdict) {
    own.value = from_mod.value;
    own.latched = from_mod.latched;
    entry->author = Rights::kMod;
  }
  // After a refusal the mod's copy is wrong; after a change, so is its copy under the other name.
  if (!verdict || (entry->spec && !entry->spec->also.empty())) corrections_.insert(own.name);
  return verdict;
}

}  // namespace bulkhead
