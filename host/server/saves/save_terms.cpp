#include "host/server/saves/save_terms.h"

#include "shared/base/text.h"

namespace bulkhead {
namespace {

bool belongs_in_save(const CvarTable::Entry& entry) {
  return (entry.cvar.flags & kCvarLatch) != 0 && (entry.cvar.flags & kCvarNoSet) == 0 &&
         (!entry.spec || entry.spec->mod == ModAccess::kWrite);
}

Error other_build(std::string_view file, std::string_view saved, std::string_view present) {
  return fail(
      "it was made by another build of {} (`xxhsum -H2` gave {:.12}..., and now gives {:.12}...); put "
      "that one back, or try this one with `load NAME force`",
      printable(file), printable(saved), present);
}

}  // namespace

Savegame::Texts cvars_to_save(const CvarTable& cvars) {
  Savegame::Texts list;
  for (const CvarTable::Entry* entry : cvars.sorted()) {
    if (belongs_in_save(*entry)) list[entry->cvar.name] = entry->cvar.value;
  }
  return list;
}

Savegame::Texts cvars_to_load(const Savegame& save, const CvarTable& cvars, const Settings& settings) {
  Savegame::Texts list;
  for (const auto& [name, value] : save.cvars) {
    const CvarTable::Entry* entry = cvars.find_typed(name);
    // Until the mod has run, nothing says which of its cvars are latched.
    if (entry == nullptr || !entry->spec || belongs_in_save(*entry))
      list[entry != nullptr ? entry->cvar.name : name] = value;
  }
  list[settings.deathmatch.name] = "0";
  list[settings.coop.name] = save.label.slots > 1 ? "1" : "0";
  list[settings.maxclients.name] = std::to_string(save.label.slots);
  return list;
}

void record_build(Savegame& save, const Mod& mod) {
  save.library = mod.fingerprint();
  save.placement = mod.build->placement;
  save.inner_libraries.clear();
  for (const auto& [name, file] : mod.build->inner) save.inner_libraries[name] = file->fingerprint;
}

Status check_build(const Savegame& save, const Mod& mod) {
  if (save.library != mod.fingerprint()) return other_build(mod.file.where, save.library, mod.fingerprint());
  for (const auto& [name, fingerprint] : save.inner_libraries) {
    const auto found = mod.build->inner.find(name);
    if (found != mod.build->inner.end() && found->second->fingerprint != fingerprint)
      return other_build(name, fingerprint, found->second->fingerprint);
  }
  return kOk;
}

void pass_off_as(Savegame& save, const Mod& mod) {
  for (auto& [name, visit] : save.unit) {
    if (visit.writer == stamp_of(save.library, save.placement)) visit.writer = stamp_of(mod);
  }
  record_build(save, mod);
}

}  // namespace bulkhead
