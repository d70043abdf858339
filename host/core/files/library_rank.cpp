#include "host/core/files/library_rank.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>

#include "host/core/files/disk.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

bool is_known(std::string_view name) { return std::ranges::count(kLibraryNames, name) > 0; }

// Compares a few bytes at fixed places; making sense of the file is for the confined process.
bool is_foreign(const std::filesystem::path& path) {
  constexpr std::size_t kMachineAt = offsetof(Elf64_Ehdr, e_machine);
  const auto file = DiskFile::open(path);
  if (!file) return false;
  const auto start = file->read(0, kMachineAt + 1);
  if (!start) return false;
  if (as_text(*start).starts_with(ELFMAG)) return (*start)[kMachineAt] != EM_X86_64;
  return as_text(*start).starts_with("MZ") ||
         as_text(*start).starts_with("\xcf\xfa\xed\xfe");  // Windows, macOS
}

}  // namespace

std::vector<std::string> library_names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names(kLibraryNames.begin(), kLibraryNames.end());
  for (const std::string& entry : names_in(folder)) {
    const std::string name = to_lower(entry);
    const bool is_library = name.ends_with(".so") || name.ends_with(".dll") || name.ends_with(".dylib");
    if (is_library && name.starts_with("game") && !is_known(name)) names.push_back(name);
  }
  return names;
}

LibraryRank rank_library(std::string_view name, const std::filesystem::path& file) {
  if (!is_known(name)) return LibraryRank::kForeignName;
  if (is_foreign(file)) return LibraryRank::kForeignContent;
  return name == kLibraryNames.back() ? LibraryRank::kOldName : LibraryRank::kUsual;
}

}  // namespace bulkhead
