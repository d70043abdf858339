#include "gameproc/autopsy/core_offer.h"

#include <link.h>
#include <sys/user.h>
#include <unistd.h>

#include <cstring>
#include <string_view>

#include "ipc/launch/call_host.h"
#include "ipc/memory/core_request.h"

namespace bulkhead {
namespace {

#ifdef __i386__
user_regs_struct registers_of(const mcontext_t& machine) {
  const auto get = [&](int index) { return machine.gregs[index]; };
  // clang-format off
  return {.ebx = get(REG_EBX), .ecx = get(REG_ECX), .edx = get(REG_EDX), .esi = get(REG_ESI),
          .edi = get(REG_EDI), .ebp = get(REG_EBP), .eax = get(REG_EAX), .xds = get(REG_DS),
          .xes = get(REG_ES), .xfs = get(REG_FS), .xgs = get(REG_GS), .orig_eax = -1, .eip = get(REG_EIP),
          .xcs = get(REG_CS), .eflags = get(REG_EFL), .esp = get(REG_ESP), .xss = get(REG_SS)};
  // clang-format on
}
#else
user_regs_struct registers_of(const mcontext_t& machine) {
  const auto get = [&](int index) { return static_cast<unsigned long long>(machine.gregs[index]); };
  // The selectors of Linux's 64-bit user code and data. A debugger tells the architecture by them.
  constexpr unsigned long long kCodeSegment = 0x33, kDataSegment = 0x2b;
  // clang-format off
  return {.r15 = get(REG_R15), .r14 = get(REG_R14), .r13 = get(REG_R13), .r12 = get(REG_R12),
          .rbp = get(REG_RBP), .rbx = get(REG_RBX), .r11 = get(REG_R11), .r10 = get(REG_R10),
          .r9 = get(REG_R9), .r8 = get(REG_R8), .rax = get(REG_RAX), .rcx = get(REG_RCX),
          .rdx = get(REG_RDX), .rsi = get(REG_RSI), .rdi = get(REG_RDI), .orig_rax = ~0ULL,
          .rip = get(REG_RIP), .cs = kCodeSegment, .eflags = get(REG_EFL), .rsp = get(REG_RSP),
          .ss = kDataSegment, .fs_base = reinterpret_cast<std::uintptr_t>(__builtin_thread_pointer()),
          .gs_base = 0, .ds = 0, .es = 0, .fs = 0, .gs = 0};
  // clang-format on
}
#endif

// The mod is loaded as /proc/HOSTPID/fd/NUMBER, which is another file or none by the time a core is opened.
bool is_mod(std::string_view name) {
  return name.starts_with("/proc/") && name.find_last_not_of("0123456789") == name.rfind('/');
}

// Only the build that was loaded last is saved. A debugger passes over a library without a name.
void rename_mod(char* name) {
  static char nameless[] = "";
  link_map* latest = nullptr;
  for (link_map* library = _r_debug.r_map; library != nullptr; library = library->l_next) {
    if (!is_mod(library->l_name)) continue;
    library->l_name = nameless;
    latest = library;
  }
  if (latest != nullptr) latest->l_name = name;
}

}  // namespace

void offer_core(const mcontext_t& machine, int signal) {
  static CoreRequest request;  // The loader's list goes on pointing into it.
  const user_regs_struct registers = registers_of(machine);
  static_assert(sizeof registers <= sizeof request.registers);
  std::memcpy(request.registers.data(), &registers, sizeof registers);
  if (machine.fpregs != nullptr)
    std::memcpy(request.float_registers.data(), machine.fpregs, sizeof(user_fpregs_struct));
  request.signal = signal;
  request.thread = gettid();
  rename_mod(request.library_path.data());
  call_host(kCoreCall, &request);
}

}  // namespace bulkhead
