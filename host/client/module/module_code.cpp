#include "host/client/module/module_code.h"

#include "host/core/files/whole_file.h"
#include "host/supervisor/confine/build.h"
#include "shared/protocol/client_program.h"

namespace bulkhead {

Result<std::optional<ModuleCode>> CodeFinder::find(std::string_view checksum) {
  Tape& tape = files_.search_path().tape();
  return tape.observe(Tape::Subject::kClientProgram,
                      [&] { return tape.is_playing() ? std::optional<ModuleCode>() : search(checksum); });
}

Result<std::optional<ModuleCode>> CodeFinder::search(std::string_view checksum) {
  const SearchPath& path = files_.search_path();
  watch_.pass_over(watched_ = path.places_of_mods_own(kLibraryName));
  // An archive may have been downloaded.
  if (const std::optional<FoundFile> library = path.find_mods_own(kLibraryName);
      library && !library->archive) {
    Result<Bytes> bytes = path.read(*library, LibraryFile::kMaxBytes);
    if (!bytes) return bytes.error();
    return std::optional(ModuleCode{std::string(kLibraryName), true, std::move(*bytes)});
  }
  if (checksum.empty()) return std::optional<ModuleCode>();
  for (const std::string& name : {std::string(kProgramName), program_download_name(checksum)}) {
    const Result<FoundFile> file = path.find(name, SearchPath::ModData::kNever);
    Result<Bytes> bytes = file ? path.read(*file, kMaxProgramBytes) : file.error();
    if (!bytes) continue;
    if (program_checksum(*bytes) == checksum)
      return std::optional(ModuleCode{std::string(kProgramName), false, std::move(*bytes)});
    // A download replaces no file, so one that is damaged must go first.
    std::error_code ignored;
    if (const auto kept = files_.place_for(name); kept && name != kProgramName)
      std::filesystem::remove(*kept, ignored);
  }
  return std::optional<ModuleCode>();
}

bool CodeFinder::library_has_changed(Time now) {
  return watch_.is_due(now) && files_.search_path().tape().observe(Tape::Subject::kClientProgram, [&] {
    return watch_.has_changed(watched_, FileWatch::Missing::kIsAChange);
  });
}

Status CodeFinder::keep_for_demos(const ModuleCode& code) const {
  if (code.is_native || code.bytes.empty()) return kOk;
  const Result<std::filesystem::path> place =
      files_.place_for(program_download_name(program_checksum(code.bytes)));
  return place ? write_atomically(*place, code.bytes, Readers::kAll) : place.error();
}

}  // namespace bulkhead
