#pragma once

#include <elf.h>

#include <cstddef>

#include "shared/base/bytes.h"

namespace bulkhead {

// Of a mod, and so of the game process that runs it.
enum class WordSize { k32, k64 };

// As much of a library's start as word_size_of() looks at.
inline constexpr std::size_t kLibraryHeadSize = offsetof(Elf32_Ehdr, e_version);

// Compares a few bytes at fixed places. Whatever is not for i386 is left to the 64-bit process to make sense
// of.
inline WordSize word_size_of(ByteView library) {
  constexpr std::size_t kMachineAt = offsetof(Elf32_Ehdr, e_machine);
  const bool is_i386 = library.size() >= kLibraryHeadSize && as_text(library).starts_with(ELFMAG) &&
                       library[EI_CLASS] == ELFCLASS32 && library[kMachineAt] == EM_386 &&
                       library[kMachineAt + 1] == 0;
  return is_i386 ? WordSize::k32 : WordSize::k64;
}

}  // namespace bulkhead
