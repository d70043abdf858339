#pragma once

#include "host/core/files/search_path.h"
#include "host/server/settings.h"
#include "host/server/trust/private_files.h"
#include "host/supervisor/confine/build.h"

namespace bulkhead {

// A mod as it was when `map` read it, so that a restart is not at the mercy of the disk.
struct Mod {
  std::shared_ptr<const SearchPath> files;
  std::string game;  // The value of the cvar that chose it.
  FoundFile file;
  std::shared_ptr<Build> build;
  Grants grants;
  Terms terms;
  std::shared_ptr<PrivateFiles> private_files;

  OwnPlace own_place{};

  // With the game's own library, unless another is `chosen`.
  static Result<std::shared_ptr<const Mod>> read(std::shared_ptr<const SearchPath> files,
                                                 const Settings& settings,
                                                 const std::optional<FoundFile>& chosen = {});

  // With the library as it now is on disk, or with another build. Grants and limits stay as they are.
  Result<std::shared_ptr<const Mod>> rebuilt(const Settings& settings) const;
  Result<std::shared_ptr<const Mod>> with(std::shared_ptr<Build> other, const Settings& settings) const;
  // With the grants and limits that the next `map` would give it.
  Result<std::shared_ptr<const Mod>> on_next_terms(const Settings& settings) const;

  const std::string& fingerprint() const { return build->library->fingerprint; }
  WordSize word_size() const { return build->library->word_size(); }
  // Why no one process could run both builds, or nothing.
  std::string_view needs_other_process_than(const Mod& other) const;
  // As far as is known: an inner library counts once both have opened it.
  bool same_build(const Mod& other) const;

  // The values of the cvars gamedir and fs_gamedir.
  std::string gamedir() const { return files->folders().is_base_game() ? "" : game; }
  std::string full_gamedir() const { return files->folders().mod_data().parent_path(); }
};

}  // namespace bulkhead
