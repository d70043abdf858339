#include "gameproc/module/image.h"

#include <sys/mman.h>
#include <unistd.h>

namespace bulkhead {
namespace {

// The loader has already turned these entries' offsets into addresses.
std::uintptr_t dynamic_entry(const link_map& library, int tag) {
  for (const ElfW(Dyn)* entry = library.l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == tag) return entry->d_un.d_ptr;
  }
  return 0;
}

std::span<const ElfW(Rela)> relocations(const link_map& library, int table, int size) {
  return {reinterpret_cast<const ElfW(Rela)*>(dynamic_entry(library, table)),
          dynamic_entry(library, size) / sizeof(ElfW(Rela))};
}

}  // namespace

std::vector<Segment> segments_of(const link_map* library) {
  struct Search {
    const link_map* library;
    std::vector<Segment> found;
  } search{library, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t, void* argument) {
        Search& search = *static_cast<Search*>(argument);
        if (search.library != nullptr && search.library->l_addr != file->dlpi_addr) return 0;
        for (const ElfW(Phdr) & header : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          if (header.p_type != PT_LOAD) continue;
          search.found.push_back({file->dlpi_addr + header.p_vaddr, header.p_memsz,
                                  (header.p_flags & PF_W) != 0, (header.p_flags & PF_X) != 0});
        }
        return 0;
      },
      &search);
  return search.found;
}

void redirect_import(const link_map& library, std::string_view name, void* replacement) {
  const auto* const symbols = reinterpret_cast<const ElfW(Sym)*>(dynamic_entry(library, DT_SYMTAB));
  const auto* const names = reinterpret_cast<const char*>(dynamic_entry(library, DT_STRTAB));
  const std::uintptr_t page = sysconf(_SC_PAGESIZE);
  for (const auto table :
       {relocations(library, DT_JMPREL, DT_PLTRELSZ), relocations(library, DT_RELA, DT_RELASZ)}) {
    for (const ElfW(Rela) & relocation : table) {
      const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_shndx != SHN_UNDEF || name != names + symbol.st_name) continue;
      const std::uintptr_t slot = library.l_addr + relocation.r_offset;
      if (mprotect(reinterpret_cast<void*>(slot / page * page), page, PROT_READ | PROT_WRITE) == 0)
        *reinterpret_cast<void**>(slot) = replacement;
    }
  }
}

}  // namespace bulkhead
