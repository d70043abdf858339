#include "gameproc/module/library.h"

#include <dlfcn.h>
#include <elf.h>

#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>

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

// The loader maps segments without asking whether the file has them, and would die of SIGBUS.
bool is_cut_short(std::string_view file) {
  Elf64_Ehdr header{};
  if (file.size() < sizeof header) return true;
  std::memcpy(&header, file.data(), sizeof header);
  for (std::size_t i = 0; header.e_ident[EI_CLASS] == ELFCLASS64 && i < header.e_phnum; i++) {
    Elf64_Phdr segment{};
    const std::size_t at = header.e_phoff + i * sizeof segment;
    if (at > file.size() || file.size() - at < sizeof segment) return true;
    std::memcpy(&segment, &file[at], sizeof segment);
    if (segment.p_offset > file.size() || file.size() - segment.p_offset < segment.p_filesz) return true;
  }
  return false;
}

Status check_format(std::string_view file) {
  const std::string way_out = fmt::format("build the mod for Linux on {}", machine_name(kOwnMachine));
  if (file.empty()) return fail("is empty");
  for (const Magic& magic : kForeignFormats) {
    if (file.starts_with(magic.start)) return fail("is {}; {}", magic.kind, way_out);
  }
  constexpr std::size_t kMachineAt = offsetof(Elf64_Ehdr, e_machine);
  if (!file.starts_with(ELFMAG) || file.size() < kMachineAt + 2)
    return fail("is not a shared library; {}", way_out);

  const int first = static_cast<unsigned char>(file[kMachineAt]);
  const int second = static_cast<unsigned char>(file[kMachineAt + 1]);
  const int machine = file[EI_DATA] == ELFDATA2MSB ? first << 8 | second : second << 8 | first;
  if (machine != kOwnMachine) return fail("is a library for {}; {}", machine_name(machine), way_out);
  if (is_cut_short(file)) return fail("is cut short; copy or build it again");
  return kOk;
}

Error missing_entry_point(std::string_view file) {
  const std::size_t at = file.find("_Z10GetGameAPI");
  if (at == file.npos) return fail("does not export GetGameAPI, so it is not a Quake II game library");
  const std::string_view name = file.substr(at, 100);
  return fail("has GetGameAPI only under the C++ name {}; declare it extern \"C\"",
              name.substr(0, name.find('\0')));
}

}  // namespace

Result<Library> Library::open(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  if (const Status format = check_format(content.view()); !format) return format.error();

  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    std::string_view reason = dlerror();
    if (reason.starts_with(path + ": ")) reason.remove_prefix(path.size() + 2);
    return fail("cannot be loaded: {}", reason);
  }
  void* entry_point = dlsym(handle, "GetGameAPI");
  if (entry_point == nullptr) return missing_entry_point(content.view());
  return Library(handle, reinterpret_cast<EntryPoint>(entry_point));
}

const link_map& Library::image() const {
  link_map* image = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, &image);
  return *image;
}

void Library::close() const { dlclose(handle_); }

Status check_exports(const GameExport* exports) {
  if (exports == nullptr) return fail("returned nothing from GetGameAPI");
  if (exports->apiversion != kGameApiVersion) {
    return fail("is for version {} of the game API, and this engine has version {}", exports->apiversion,
                kGameApiVersion);
  }
  if (exports->init == nullptr || exports->spawn_entities == nullptr || exports->run_frame == nullptr) {
    return fail("lacks one of Init, SpawnEntities and RunFrame");
  }
  return kOk;
}

}  // namespace bulkhead
