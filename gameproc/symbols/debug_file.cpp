#include "gameproc/symbols/debug_file.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <span>

#include "gameproc/symbols/entry.h"

namespace bulkhead {
namespace {

template <typename T>
using Malloced = std::unique_ptr<T, decltype(&std::free)>;

std::string place_of(const char* file, Dwarf_Word line) {
  if (file == nullptr) return "";
  const std::string_view path = file;
  return fmt::format(" at {}:{}", path.substr(path.rfind('/') + 1), line);
}

std::string place_of_call(Dwarf_Die* unit, Dwarf_Die& inlined) {
  Dwarf_Files* files = nullptr;
  if (LIBDW(dwarf_getsrcfiles)(unit, &files, nullptr) != 0) return "";
  return place_of(
      LIBDW(dwarf_filesrc)(files, Entry(inlined).number(DW_AT_call_file).value_or(0), nullptr, nullptr),
      Entry(inlined).number(DW_AT_call_line).value_or(0));
}

// All that encloses the instruction in the compiled code, innermost first.
std::vector<Dwarf_Die> scopes_at(Dwarf_Die* unit, Dwarf_Addr address) {
  Dwarf_Die* list = nullptr;
  if (unit == nullptr || LIBDW(dwarf_getscopes)(unit, address, &list) <= 0) return {};
  const Malloced<Dwarf_Die> as_written(list, std::free);
  const int count = LIBDW(dwarf_getscopes_die)(as_written.get(), &list);
  if (count <= 0) return {};
  const Malloced<Dwarf_Die> as_compiled(list, std::free);
  return {list, list + count};
}

}  // namespace

std::string demangled(std::string_view symbol) {
  const std::string text(symbol);
  const Malloced<char> name(abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr), std::free);
  return name && symbol.starts_with("_Z") ? name.get() : text;
}

struct DebugFile::Parts {
  ~Parts() {
    if (session != nullptr) LIBDW(dwfl_end)(session);
  }

  Dwfl_Callbacks callbacks{};
  Dwfl* session = nullptr;
  Dwfl_Module* module = nullptr;
};

DebugFile::DebugFile(const std::string& path) : parts_(std::make_unique<Parts>()) {
  if (libdw() == nullptr) return;
  // The usual search for a separate file of debug information would ask servers on the network.
  parts_->callbacks.find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*,
                                        const char*, GElf_Word, char**) { return -1; };
  parts_->session = LIBDW(dwfl_begin)(&parts_->callbacks);
  if (parts_->session == nullptr) return;
  parts_->module = LIBDW(dwfl_report_elf)(parts_->session, "", path.c_str(), -1, 0, true);
  LIBDW(dwfl_report_end)(parts_->session, nullptr, nullptr);
}

DebugFile::~DebugFile() = default;

std::vector<std::string> DebugFile::describe(std::uint64_t offset) const {
  Dwfl_Module* const module = parts_->module;
  if (module == nullptr) return {};
  std::string place;
  if (Dwfl_Line* source = LIBDW(dwfl_module_getsrc)(module, offset)) {
    int line = 0;
    const char* file = LIBDW(dwfl_lineinfo)(source, nullptr, &line, nullptr, nullptr, nullptr);
    place = place_of(file, line);
  }

  std::vector<std::string> lines;
  Dwarf_Addr bias = 0;
  Dwarf_Die* const unit = LIBDW(dwfl_module_addrdie)(module, offset, &bias);
  for (Dwarf_Die& scope : scopes_at(unit, offset - bias)) {
    if (LIBDW(dwarf_tag)(&scope) != DW_TAG_inlined_subroutine) continue;
    const char* name = LIBDW(dwarf_diename)(&scope);
    lines.push_back((name != nullptr ? name : "?") + place);
    place = place_of_call(unit, scope);
  }

  GElf_Off within = 0;
  GElf_Sym symbol{};
  const char* name = LIBDW(dwfl_module_addrinfo)(module, offset, &within, &symbol, nullptr, nullptr, nullptr);
  const bool named = name != nullptr && within < symbol.st_size;
  if (named || !place.empty()) lines.push_back((named ? demangled(name) : "?") + place);
  return lines;
}

}  // namespace bulkhead
