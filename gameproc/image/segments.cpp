#include "gameproc/image/segments.h"

#include <algorithm>
#include <span>

extern "C" const char __executable_start[], _end[];

namespace bulkhead {
namespace {

using Use = Segment::Use;

// The start of a writable segment may hold tables of pointers, which are constant once they are relocated.
void add_segments(const dl_phdr_info& file, std::vector<Segment>& found) {
  const std::span headers(file.dlpi_phdr, file.dlpi_phnum);
  const auto relro = std::ranges::find(headers, PT_GNU_RELRO, &ElfW(Phdr)::p_type);
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type != PT_LOAD) continue;
    const Address start = file.dlpi_addr + header.p_vaddr;
    std::size_t fixed = header.p_memsz;
    if ((header.p_flags & PF_W) != 0)
      fixed =
          relro != headers.end() && relro->p_vaddr == header.p_vaddr ? std::min(relro->p_memsz, fixed) : 0;
    if (fixed > 0)
      found.push_back({start, fixed, (header.p_flags & PF_X) != 0 ? Use::kCode : Use::kConstants});
    if (fixed < header.p_memsz) found.push_back({start + fixed, header.p_memsz - fixed, Use::kVariables});
  }
  const auto locals = std::ranges::find(headers, PT_TLS, &ElfW(Phdr)::p_type);
  if (locals != headers.end() && file.dlpi_tls_data != nullptr)
    found.push_back({reinterpret_cast<Address>(file.dlpi_tls_data), locals->p_memsz, Use::kThreadLocals});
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
        if (search.library != nullptr ? search.library->l_addr == file->dlpi_addr
                                      : file->dlpi_name[0] != '\0')
          add_segments(*file, search.found);
        return 0;
      },
      &search);
  return search.found;
}

bool is_engine_address(Address address) {
  return address >= reinterpret_cast<Address>(__executable_start) &&
         address < reinterpret_cast<Address>(_end);
}

}  // namespace bulkhead
