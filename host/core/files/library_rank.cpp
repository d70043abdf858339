#include "host/core/files/library_rank.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>

#include "host/core/files/disk.h"
#include "shared/base/text.h"
#include "shared/base/word_size.h"

namespace bulkhead {
namespace {

bool is_known(std::string_view name) { return std::ranges::count(kLibraryNames, name) > 0; }

Bytes head_of_library(const std::filesystem::path& path) {
  const auto file = DiskFile::open(path);
  if (!file) return {};
  auto head = file->read(0, kLibraryHeadSize);
  return head ? std::move(*head) : Bytes();
}

// Compares a few bytes at fixed places; making sense of the file is for the confined process.
bool is_foreign(ByteView head) {
  if (as_text(head).starts_with(ELFMAG)) return head[offsetof(Elf64_Ehdr, e_machine)] != EM_X86_64;
  return as_text(head).starts_with("MZ") || as_text(head).starts_with("\xcf\xfa\xed\xfe");  // Windows, macOS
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
  const Bytes head = head_of_library(file);
  if (word_size_of(head) == WordSize::k32) return LibraryRank::k32Bit;
  if (is_foreign(head)) return LibraryRank::kForeignContent;
  return name == kLibraryNames.back() ? LibraryRank::kOldName : LibraryRank::kUsual;
}

}  // namespace bulkhead
