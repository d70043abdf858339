#include "host/supervisor/confine/core_layout.h"

#include <elf.h>
#include <sys/procfs.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <string>

namespace bulkhead {
namespace {

constexpr std::size_t kPageSize = 4096;
// The list is read in one go, and a mod chooses how long it is.
constexpr int kMaxMappings = 4096;

// One entry of smaps.
struct Mapped {
  MemoryRange range;
  bool readable = false, shared = false, has_file = false, is_vdso = false, written = false;
};

// START-END RIGHTS OFFSET DEVICE INODE [NAME]
Mapped parse_heading(const std::string& line) {
  std::istringstream fields(line);
  std::uint64_t start = 0, end = 0, inode = 0;
  std::string rights, offset, device, name;
  char dash = 0;
  fields >> std::hex >> start >> dash >> end >> rights >> offset >> device >> std::dec >> inode >> name;
  const auto has = [&](char right) { return rights.find(right) != std::string::npos; };
  return {{start, end - start, has('w'), has('x')}, has('r'), has('s'), inode != 0, name == "[vdso]"};
}

void pad(Bytes& bytes, std::size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

template <typename T>
ByteView bytes_of(const T& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

void append(Bytes& bytes, ByteView more) {
  const std::size_t start = bytes.size();
  bytes.resize(start + more.size());
  std::ranges::copy(more, bytes.begin() + static_cast<std::ptrdiff_t>(start));
}

void add_note(Bytes& notes, Elf64_Word type, ByteView content) {
  constexpr char kOwner[] = "CORE";
  append(notes, bytes_of(Elf64_Nhdr{sizeof kOwner, static_cast<Elf64_Word>(content.size()), type}));
  for (const ByteView part : {bytes_of(kOwner), content}) {
    append(notes, part);
    pad(notes, sizeof(Elf64_Word));
  }
}

Bytes notes_of(const CoreRequest& request, ByteView auxiliary_vector) {
  elf_prstatus status{};
  status.pr_info.si_signo = request.signal;
  status.pr_cursig = static_cast<short>(request.signal);
  status.pr_pid = request.thread;
  status.pr_fpvalid = 1;
  static_assert(sizeof status.pr_reg == sizeof request.registers);
  std::memcpy(&status.pr_reg, request.registers.data(), sizeof status.pr_reg);

  Bytes notes;
  add_note(notes, NT_PRSTATUS, bytes_of(status));
  add_note(notes, NT_FPREGSET, request.float_registers);
  add_note(notes, NT_AUXV, auxiliary_vector);
  return notes;
}

Elf64_Ehdr file_header(std::size_t segments) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
  header.e_type = ET_CORE;
  header.e_machine = EM_X86_64;
  header.e_phoff = header.e_ehsize = sizeof header;
  header.e_phentsize = sizeof(Elf64_Phdr);
  header.e_phnum = static_cast<Elf64_Half>(segments);
  return header;
}

}  // namespace

Result<std::vector<MemoryRange>> ranges_to_dump(std::istream& smaps) {
  std::vector<MemoryRange> ranges;
  std::string line;
  for (int count = 0; std::getline(smaps, line); count++) {
    if (count == kMaxMappings) return fail("the game process has more than {} mappings", kMaxMappings);
    Mapped mapped = parse_heading(line);
    while (std::getline(smaps, line) && !line.starts_with("VmFlags:")) {
      if (line.starts_with("Anonymous:") || line.starts_with("Swap:"))
        mapped.written = mapped.written || !line.ends_with(" 0 kB");
    }
    // MADV_DONTDUMP, which is also how AddressSanitizer marks its terabytes.
    if (!mapped.readable || line.find(" dd") != std::string::npos) continue;
    mapped.range.blank = !mapped.written && !mapped.shared && !mapped.is_vdso;
    if (!mapped.range.blank || !mapped.has_file) ranges.push_back(mapped.range);
  }
  if (ranges.empty()) return fail("the game process's memory cannot be listed");
  return ranges;
}

Bytes core_head(const CoreRequest& request, ByteView auxiliary_vector, std::span<const MemoryRange> ranges) {
  const Bytes notes = notes_of(request, auxiliary_vector);
  const std::size_t segments = 1 + ranges.size();
  const std::size_t notes_at = sizeof(Elf64_Ehdr) + segments * sizeof(Elf64_Phdr);
  std::uint64_t content_at = (notes_at + notes.size() + kPageSize - 1) / kPageSize * kPageSize;

  Bytes head;
  append(head, bytes_of(file_header(segments)));
  append(head, bytes_of(Elf64_Phdr{PT_NOTE, 0, notes_at, 0, 0, notes.size(), 0, sizeof(Elf64_Word)}));
  for (const MemoryRange& range : ranges) {
    const Elf64_Word rights = PF_R | (range.writable ? PF_W : 0) | (range.executable ? PF_X : 0);
    const std::uint64_t stored = range.blank ? 0 : range.size;
    append(head, bytes_of(Elf64_Phdr{PT_LOAD, rights, content_at, range.address, 0, stored, range.size,
                                     kPageSize}));
    content_at += stored;
  }
  append(head, notes);
  pad(head, kPageSize);
  return head;
}

}  // namespace bulkhead
