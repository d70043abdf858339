#include "gameproc/symbols/elf_file.h"

#include <sys/mman.h>
#include <sys/user.h>
#include <algorithm>

namespace bulkhead {
namespace {

struct Magic {
  std::string_view start, kind;
};

constexpr Magic kForeignFormats[] = {
    {"MZ", "a Windows DLL"},
    {"\xcf\xfa\xed\xfe", "a macOS library"},
    {"\xce\xfa\xed\xfe", "a macOS library"},
    {"\xca\xfe\xba\xbe", "a macOS library"},
    {"PK\3\4", "a zip archive"},
    {"\x1f\x8b", "a gzip archive"},
    {"!<arch>", "a static library"},
};

struct Machine {
  int number;
  std::string_view name;
};

constexpr Machine kMachines[] = {
    {EM_386, "32-bit x86"}, {EM_X86_64, "x86-64"}, {EM_ARM, "32-bit ARM"}, {EM_AARCH64, "64-bit ARM"},
    {EM_PPC, "PowerPC"},    {EM_PPC64, "PowerPC"}, {EM_RISCV, "RISC-V"},   {EM_MIPS, "MIPS"},
    {EM_SPARC, "SPARC"},    {EM_ALPHA, "Alpha"},
};

constexpr int kOwnMachine = sizeof(void*) == 8 ? EM_X86_64 : EM_386;

std::string_view machine_name(int number) {
  for (const Machine& machine : kMachines) {
    if (machine.number == number) return machine.name;
  }
  return "another processor";
}

std::string_view name_at(std::span<const char> table, std::size_t offset) {
  const std::string_view rest =
      std::string_view(table.data(), table.size()).substr(std::min(offset, table.size()));
  return rest.substr(0, rest.find('\0'));
}

}  // namespace

// Empty unless all of it is in the file.
template <typename T>
std::span<T> ElfFile::table(std::uint64_t offset, std::uint64_t count) const {
  if (offset > bytes_.size() || offset % alignof(T) != 0 || count > (bytes_.size() - offset) / sizeof(T))
    return {};
  return {reinterpret_cast<T*>(bytes_.data() + offset), static_cast<std::size_t>(count)};
}

template <typename T>
std::span<T> ElfFile::content(const ElfW(Shdr) & section) const {
  return table<T>(section.sh_offset, section.sh_size / sizeof(T));
}

std::span<ElfW(Phdr)> ElfFile::segments() const {
  const auto header = table<ElfW(Ehdr)>(0, 1);
  return header.empty() ? std::span<ElfW(Phdr)>() : table<ElfW(Phdr)>(header[0].e_phoff, header[0].e_phnum);
}

std::span<ElfW(Shdr)> ElfFile::sections() const {
  const auto header = table<ElfW(Ehdr)>(0, 1);
  return header.empty() ? std::span<ElfW(Shdr)>() : table<ElfW(Shdr)>(header[0].e_shoff, header[0].e_shnum);
}

Status ElfFile::check() const {
  const std::string_view file = text();
  const std::string way_out = fmt::format("build the mod for Linux on {}", machine_name(kOwnMachine));
  if (file.empty()) return fail("is empty");
  for (const Magic& magic : kForeignFormats) {
    if (file.starts_with(magic.start)) return fail("is {}; {}", magic.kind, way_out);
  }
  constexpr std::size_t kMachineAt = offsetof(ElfW(Ehdr), e_machine);
  if (!file.starts_with(ELFMAG) || file.size() < kMachineAt + 2)
    return fail("is not a shared library; {}", way_out);

  const int first = static_cast<unsigned char>(file[kMachineAt]);
  const int second = static_cast<unsigned char>(file[kMachineAt + 1]);
  const int machine = file[EI_DATA] == ELFDATA2MSB ? first << 8 | second : second << 8 | first;
  if (machine != kOwnMachine) return fail("is a library for {}; {}", machine_name(machine), way_out);

  // The loader maps segments without asking whether the file has them, and would die of SIGBUS.
  const auto is_there = [&](const ElfW(Phdr) & segment) {
    return table<char>(segment.p_offset, segment.p_filesz).size() == segment.p_filesz;
  };
  if (segments().empty() || !std::ranges::all_of(segments(), is_there))
    return fail("is cut short; copy or build it again");
  return kOk;
}

bool ElfFile::is_whole() const {
  const auto header = table<ElfW(Ehdr)>(0, 1);
  if (header.empty() || header[0].e_shnum == 0) return !header.empty();
  const auto list = sections();
  return header[0].e_shstrndx < list.size() && list[header[0].e_shstrndx].sh_type == SHT_STRTAB &&
         std::ranges::all_of(list, [&](const ElfW(Shdr) & section) {
           return section.sh_type == SHT_NOBITS || content<char>(section).size() == section.sh_size;
         });
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  const auto list = sections();
  const auto section = std::ranges::find(list, SHT_SYMTAB, &ElfW(Shdr)::sh_type);
  if (section == list.end() || section->sh_link >= list.size()) return {};
  const std::span<char> letters = content<char>(list[section->sh_link]);

  std::vector<Symbol> found;
  std::string_view source;
  bool has_statics = false;
  for (const ElfW(Sym) & symbol : content<ElfW(Sym)>(*section)) {
    const std::string_view name = name_at(letters, symbol.st_name);
    const int type = ELF64_ST_TYPE(symbol.st_info);
    const bool is_static = ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
    if (type == STT_FILE) source = name.substr(name.rfind('/') + 1);
    if (type != STT_FUNC && type != STT_OBJECT && type != STT_TLS) continue;
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE) continue;
    has_statics = has_statics || is_static;
    const auto kind = type == STT_FUNC  ? Symbol::Kind::kFunction
                      : type == STT_TLS ? Symbol::Kind::kThreadLocal
                                        : Symbol::Kind::kData;
    if (symbol.st_size > 0)
      found.push_back({name, is_static ? source : "", symbol.st_value, symbol.st_size, kind});
  }
  return has_statics ? found : std::vector<Symbol>();
}

std::pair<std::uint64_t, std::uint64_t> ElfFile::read_only_data() const {
  const auto list = sections();
  if (list.empty() || !is_whole()) return {};
  const std::span<char> letters = content<char>(list[table<ElfW(Ehdr)>(0, 1)[0].e_shstrndx]);
  for (const ElfW(Shdr) & section : list) {
    if (name_at(letters, section.sh_name) == ".rodata") return {section.sh_addr, section.sh_size};
  }
  return {};
}

std::int32_t ElfFile::initial_value(std::uint64_t address) const {
  for (const ElfW(Phdr) & segment : segments()) {
    if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz) continue;
    for (const std::int32_t value : table<std::int32_t>(segment.p_offset + address - segment.p_vaddr, 1))
      return value;
  }
  return 0;
}

std::optional<ElfFile::Reservation> ElfFile::reservation() const {
  std::optional<Reservation> wanted;
  for (const ElfW(Phdr) & segment : segments()) {
    if (segment.p_type != PT_LOAD) continue;
    if (!wanted && (segment.p_vaddr >= PAGE_SIZE || segment.p_offset >= PAGE_SIZE)) return std::nullopt;
    const auto allows = [&](unsigned flag, int protection) {
      return (segment.p_flags & flag) != 0 ? protection : 0;
    };
    if (!wanted) wanted = {0, allows(PF_R, PROT_READ) | allows(PF_W, PROT_WRITE) | allows(PF_X, PROT_EXEC)};
    wanted->size = segment.p_vaddr + segment.p_memsz;
  }
  return wanted;
}

void ElfFile::make_placeable() {
  for (ElfW(Phdr) & segment : segments()) {
    if (segment.p_type == PT_LOAD && segment.p_align > PAGE_SIZE) segment.p_align = PAGE_SIZE;
  }
}

void ElfFile::make_replaceable() {
  for (const ElfW(Shdr) & section : sections()) {
    if (section.sh_type == SHT_DYNSYM) {
      for (ElfW(Sym) & symbol : content<ElfW(Sym)>(section)) {
        if (ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE)
          symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
      }
    } else if (section.sh_type == SHT_DYNAMIC) {
      for (ElfW(Dyn) & entry : content<ElfW(Dyn)>(section)) {
        if (entry.d_tag == DT_FLAGS_1) entry.d_un.d_val &= ~DF_1_NODELETE;
      }
    }
  }
}

}  // namespace bulkhead
