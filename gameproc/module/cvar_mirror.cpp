#include "gameproc/module/cvar_mirror.h"

#include <utility>

#include "gameproc/heap/allocations.h"
#include "gameproc/module/effect_log.h"

namespace bulkhead {

CvarMirror::Entry& CvarMirror::add(const Cvar& cvar) {
  const Unnoted the_engines;
  Entry& entry = entries_[cvar.name];
  entry.cvar.name = cvar.name;
  entry.view.name = entry.cvar.name.data();
  entry.view.next = newest_;
  newest_ = &entry.view;
  views_.insert(&entry.view);
  assign(entry, cvar);
  return entry;
}

void CvarMirror::assign(Entry& entry, const Cvar& cvar) {
  const Unnoted the_engines;
  if (!entry.string || cvar.value != entry.cvar.value) {
    entry.previous_string = std::exchange(entry.string, std::make_unique<std::string>(cvar.value));
    entry.view.string = entry.string->data();
    entry.view.value = cvar.number();
    entry.view.modified = 1;
  }
  entry.cvar.value = cvar.value;
  entry.cvar.latched = cvar.latched;
  entry.cvar.flags = cvar.flags;
  entry.cvar.withheld = cvar.withheld;
  entry.view.latched_string = cvar.latched ? entry.cvar.latched->data() : nullptr;
  entry.view.flags = cvar.flags;
}

void CvarMirror::update(const Cvar& from_host) {
  if (const auto found = entries_.find(from_host.name); found != entries_.end()) {
    assign(found->second, from_host);
  } else {
    add(from_host);
  }
}

GameCvar* CvarMirror::get(std::string_view name, const char* value, int flags) {
  flags &= kCvarFlags;
  if (const auto found = entries_.find(name); found != entries_.end()) {
    Entry& entry = found->second;
    if (std::exchange(entry.cvar.withheld, false) || (flags & ~entry.cvar.flags) != 0) {
      entry.view.flags = entry.cvar.flags |= flags;
      effects_.cvar(entry.cvar);
    }
    return &entry.view;
  }
  if (value == nullptr) return nullptr;

  const Cvar cvar{std::string(name), value, std::nullopt, flags};
  const Status valid =
      entries_.size() < kMaxCvars ? cvar.check() : fail("the mod has made more than {} cvars", kMaxCvars);
  if (!valid) {
    effects_.warn(valid.error().message);
    return nullptr;
  }
  effects_.cvar(cvar);
  return &add(cvar).view;
}

GameCvar* CvarMirror::set(std::string_view name, std::string_view value, SetMode mode) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return get(name, std::string(value).c_str(), 0);

  Entry& entry = found->second;
  Cvar changed = entry.cvar;
  if (const Status done = changed.set(value, mode); !done) effects_.warn(done.error().message);
  if (changed != entry.cvar) {
    assign(entry, changed);
    effects_.cvar(changed);
  }
  return &entry.view;
}

void CvarMirror::restate(std::string_view name) {
  if (const auto found = entries_.find(name); found != entries_.end()) effects_.cvar(found->second.cvar);
}

const Cvar& CvarMirror::operator[](std::string_view name) const {
  static const Cvar kEmpty;
  const auto found = entries_.find(name);
  return found == entries_.end() ? kEmpty : found->second.cvar;
}

}  // namespace bulkhead
