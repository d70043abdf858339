#include "gameproc/image/image.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "gameproc/heap/allocations.h"
#include "gameproc/symbols/debug_file.h"

namespace bulkhead {
namespace {

struct ThreadLocalIndex {
  std::size_t module, offset;
};

extern "C" void* __tls_get_addr(ThreadLocalIndex*);  // NOLINT(readability-identifier-naming)

// A thread gets its share of them on first use.
void allocate_thread_locals(void* handle) {
  ThreadLocalIndex first{};
  dlinfo(handle, RTLD_DI_TLS_MODID, &first.module);
  if (first.module != 0) __tls_get_addr(&first);
}

// It tells AddressSanitizer that the library's variables are gone.
bool is_sanitizers_destructor(const Name& name) {
  return name.symbol.name.starts_with("_sub_D_00099") || name.symbol.name == "asan.module_dtor";
}

}  // namespace

std::string Name::stem() const {
  std::string stem;
  for (std::string_view rest = symbol.name; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('.', 1));
    const bool is_number =
        part.size() > 1 && part[0] == '.' && part.find_first_not_of("0123456789", 1) == part.npos;
    if (!is_number && part != ".lto_priv" && part != ".llvm") stem += part;
    rest.remove_prefix(part.size());
  }
  return stem;
}

std::string Name::text() const {
  const bool is_local = variable != nullptr && !variable->function.empty() && !symbol.name.starts_with("_Z");
  std::string text = (is_local && stem().find('.') == std::string::npos ? variable->function + "()::" : "") +
                     demangled(stem());
  for (std::size_t i = 1; is_part() && i < variable->path.size(); i++) text += "." + variable->path[i];
  return text;
}

Image::Image(std::string path, void* handle, PrivateCopy file)
    : path_(std::move(path)), handle_(handle), file_(std::move(file)) {
  dlinfo(handle_, RTLD_DI_LINKMAP, &link_);
  allocate_thread_locals(handle_);
  segments_ = segments_of(link_);
  file_.put_away();
  take_baseline();
}

const Segment* Image::segment_at(Address address) const {
  const auto found =
      std::ranges::find_if(segments_, [&](const Segment& each) { return each.holds(address); });
  return found != segments_.end() ? &*found : nullptr;
}

const DebugTypes& Image::types() {
  const Unnoted libdw;
  if (!types_) types_ = std::make_unique<DebugTypes>(file_.bytes());
  return *types_;
}

const std::vector<Name>& Image::names() {
  if (names_) return *names_;
  names_.emplace();
  for (const ElfFile::Symbol& symbol : file().symbols()) {
    const bool is_data = symbol.kind == ElfFile::Symbol::Kind::kData;
    const bool is_local = symbol.kind == ElfFile::Symbol::Kind::kThreadLocal;
    const Address start = (is_local ? segments_.back().start : link_->l_addr) + symbol.value;
    const Segment* segment = segment_at(start);
    if (segment == nullptr || !segment->holds(start + symbol.size - 1)) continue;
    const DebugTypes::Variable* variable = is_data ? types().variable_at(symbol.value) : nullptr;
    names_->push_back({symbol, start, segment->use, variable});
  }
  return *names_;
}

std::string_view Image::literals() {
  const auto [offset, size] = file().read_only_data();
  const Address start = link_->l_addr + offset;
  const Segment* segment = segment_at(start);
  if (size == 0 || segment == nullptr || !segment->holds(start + size - 1)) return "";
  return {reinterpret_cast<const char*>(start), static_cast<std::size_t>(size)};
}

// The loader looks at these entries only when it unloads.
void Image::disarm_destructors() {
  for (const Name& name : names()) {
    if (is_sanitizers_destructor(name)) reinterpret_cast<void (*)()>(name.start)();
  }
  const Address page = sysconf(_SC_PAGESIZE);
  for (ElfW(Dyn)* entry = link_->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag != DT_FINI && entry->d_tag != DT_FINI_ARRAYSZ) continue;
    mprotect(reinterpret_cast<void*>(reinterpret_cast<Address>(&entry->d_un) / page * page), page,
             PROT_READ | PROT_WRITE);
    entry->d_un.d_val = entry->d_tag == DT_FINI ? reinterpret_cast<Address>(+[] {}) - link_->l_addr : 0;
  }
}

}  // namespace bulkhead
