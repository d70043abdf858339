#include "host/supervisor/confine/core_layout.h"
#include "shared/base/page.h"

#include <elf.h>
#include <sys/procfs.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <string>

namespace bulkhead {
namespace {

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

// The fields of elf_prstatus that a debugger reads, for either word size.
template <typename Word, std::size_t kRegisters>
struct ThreadStatus {
  std::int32_t signal, code, error;
  std::int16_t current_signal, padding;
  Word pending, held;
  std::int32_t thread, parent, group, session;
  Word times[8];
  Word registers[kRegisters];
  Word has_float_registers;
};

struct Core64 {
  using Header = Elf64_Ehdr;
  using Segment = Elf64_Phdr;
  using Thread = ThreadStatus<std::uint64_t, 27>;
  static constexpr int kClass = ELFCLASS64, kMachine = EM_X86_64;
  static constexpr std::size_t kFloatBytes = 512;
};

struct Core32 {
  using Header = Elf32_Ehdr;
  using Segment = Elf32_Phdr;
  using Thread = ThreadStatus<std::uint32_t, 17>;
  static constexpr int kClass = ELFCLASS32, kMachine = EM_386;
  static constexpr std::size_t kFloatBytes = 108;
};

static_assert(sizeof(Core64::Thread) == sizeof(elf_prstatus) && sizeof(Core32::Thread) == 144);

template <typename Core>
Bytes notes_of(const CoreRequest& request, ByteView auxiliary_vector) {
  typename Core::Thread status{};
  status.signal = request.signal;
  status.current_signal = static_cast<std::int16_t>(request.signal);
  status.thread = request.thread;
  status.has_float_registers = 1;
  static_assert(sizeof status.registers <= sizeof request.registers);
  std::memcpy(status.registers, request.registers.data(), sizeof status.registers);

  Bytes notes;
  add_note(notes, NT_PRSTATUS, bytes_of(status));
  add_note(notes, NT_FPREGSET, ByteView(request.float_registers).first(Core::kFloatBytes));
  add_note(notes, NT_AUXV, auxiliary_vector);
  return notes;
}

template <typename Core>
typename Core::Header file_header(std::size_t segments) {
  typename Core::Header header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = Core::kClass;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
  header.e_type = ET_CORE;
  header.e_machine = Core::kMachine;
  header.e_phoff = header.e_ehsize = sizeof header;
  header.e_phentsize = sizeof(typename Core::Segment);
  header.e_phnum = segments;
  return header;
}

template <typename Core>
void add_segment(Bytes& head, const Elf64_Phdr& wide) {
  typename Core::Segment segment{};
  segment.p_type = wide.p_type;
  segment.p_flags = wide.p_flags;
  segment.p_offset = wide.p_offset;
  segment.p_vaddr = wide.p_vaddr;
  segment.p_filesz = wide.p_filesz;
  segment.p_memsz = wide.p_memsz;
  segment.p_align = wide.p_align;
  append(head, bytes_of(segment));
}

template <typename Core>
Bytes head_of(const CoreRequest& request, ByteView auxiliary_vector, std::span<const MemoryRange> ranges) {
  const Bytes notes = notes_of<Core>(request, auxiliary_vector);
  const std::size_t segments = 1 + ranges.size();
  const std::size_t notes_at = sizeof(typename Core::Header) + segments * sizeof(typename Core::Segment);
  std::uint64_t content_at = (notes_at + notes.size() + kPage - 1) / kPage * kPage;

  Bytes head;
  append(head, bytes_of(file_header<Core>(segments)));
  add_segment<Core>(head, {PT_NOTE, 0, notes_at, 0, 0, notes.size(), 0, sizeof(Elf64_Word)});
  for (const MemoryRange& range : ranges) {
    const Elf64_Word rights = PF_R | (range.writable ? PF_W : 0) | (range.executable ? PF_X : 0);
    const std::uint64_t stored = range.blank ? 0 : range.size;
    add_segment<Core>(head, {PT_LOAD, rights, content_at, range.address, 0, stored, range.size, kPage});
    content_at += stored;
  }
  append(head, notes);
  pad(head, kPage);
  return head;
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

Bytes core_head(WordSize word_size, const CoreRequest& request, ByteView auxiliary_vector,
                std::span<const MemoryRange> ranges) {
  return (word_size == WordSize::k32 ? head_of<Core32> : head_of<Core64>)(request, auxiliary_vector, ranges);
}

}  // namespace bulkhead
