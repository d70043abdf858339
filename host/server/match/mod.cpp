#include "host/server/match/mod.h"

#include <algorithm>

namespace bulkhead {
namespace {

// For the build that replaces one. The step is odd, so the two never share a lane of the address space. The
// upper half stays, since it places the edicts, which a reload leaves where they are.
std::uint64_t placement_after(std::uint64_t placement) {
  constexpr std::uint64_t kStep = 0x7f4a7c15, kLowerHalf = 0xffffffff;
  return (placement & ~kLowerHalf) | ((placement + kStep) & kLowerHalf);
}

Result<std::shared_ptr<Build>> read_build(const SearchPath& files, const FoundFile& file) {
  Result<Bytes> library = files.read(file, LibraryFile::kMaxBytes);
  if (!library) return library.error();
  return Build::of(file.path, files.tape().library(file.path, std::move(*library)));
}

}  // namespace

Result<std::shared_ptr<const Mod>> Mod::read(std::shared_ptr<const SearchPath> files,
                                             const Settings& settings,
                                             const std::optional<FoundFile>& chosen) {
  std::string game = settings.game.latched.value_or(settings.game.value);
  // Or a misspelt name would run the base game.
  if (const GameFolders& folders = files->folders(); !folders.is_base_game() && !folders.has(game)) {
    return fail("there is no folder {} in {} or {}; check the cvar game", game, folders.basedir.string(),
                (folders.real_homedir.empty() ? folders.homedir : folders.real_homedir).string());
  }
  Result<FoundFile> file = chosen ? *chosen : files->find_game_library();
  if (!file) return file.error();
  Result<std::shared_ptr<Build>> build = read_build(*files, *file);
  if (!build) return build.error();
  return Mod{std::move(files), std::move(game), std::move(*file), std::move(*build), {}, {}, nullptr}
      .on_next_terms(settings);
}

Result<std::shared_ptr<const Mod>> Mod::on_next_terms(const Settings& settings) const {
  if (settings.game.latched.value_or(settings.game.value) != game)
    return fail("the cvar game has been changed, which takes a `map`");
  Result<Terms> next = settings.next_terms_for(build->library->bytes);
  if (!next) return fail("{} {}", file.where, next.error().message);
  Mod mod = *this;
  mod.terms = std::move(*next);
  mod.grants = settings.next_grants();
  mod.private_files = std::make_shared<PrivateFiles>(
      mod.grants.console.cvars.contains(settings.rcon_password.name), mod.grants.folders, settings.scratch());
  return std::make_shared<const Mod>(std::move(mod));
}

Result<std::shared_ptr<const Mod>> Mod::rebuilt(const Settings& settings) const {
  Result<FoundFile> found = files->find_game_library();
  // While a linker has it deleted, the search would go on to the base game's.
  if (!found || (file.in_mod_folder && !found->in_mod_folder)) return fail("{} is missing", file.where);
  Result<std::shared_ptr<Build>> next = read_build(*files, *found);
  if (!next) return next.error();
  Mod mod = *this;
  mod.file = std::move(*found);
  return mod.with(std::move(*next), settings);
}

Result<std::shared_ptr<const Mod>> Mod::with(std::shared_ptr<Build> other, const Settings& settings) const {
  const Result<Terms> needed = settings.next_terms_for(other->library->bytes);
  if (!needed) return fail("{} {}", file.where, needed.error().message);
  if (other->placement == 0) other->placement = placement_after(build->placement);
  Mod mod = *this;
  mod.build = std::move(other);
  mod.terms.sanitizer = needed->sanitizer;
  mod.terms.limits.caps_address_space = needed->limits.caps_address_space;
  return std::make_shared<const Mod>(std::move(mod));
}

std::string_view Mod::needs_other_process_than(const Mod& other) const {
  // What is no library at all is left for the running process to refuse by what it is.
  const auto is_elf = [](const Mod& mod) { return as_text(mod.build->library->bytes).starts_with(ELFMAG); };
  if (word_size() != other.word_size() && is_elf(*this) && is_elf(other))
    return "one of the builds is 32-bit and the other 64-bit";
  return terms.sanitizer != other.terms.sanitizer ? "only one of the builds has AddressSanitizer" : "";
}

bool Mod::same_build(const Mod& other) const {
  const auto agrees = [&](const auto& inner) {
    const auto theirs = other.build->inner.find(inner.first);
    return theirs == other.build->inner.end() || theirs->second->fingerprint == inner.second->fingerprint;
  };
  return file.where == other.file.where && build->library->bytes == other.build->library->bytes &&
         std::ranges::all_of(build->inner, agrees);
}

}  // namespace bulkhead
