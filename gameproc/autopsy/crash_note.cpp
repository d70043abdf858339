// All of this may run in a signal handler, with the heap in ruins, so nothing here allocates.
#include "gameproc/autopsy/crash_note.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

#include "gameproc/autopsy/core_offer.h"
#include "gameproc/autopsy/suspects.h"

namespace bulkhead {
namespace {

#ifdef __i386__
constexpr int kInstructionPointer = REG_EIP, kStackPointer = REG_ESP;
#else
constexpr int kInstructionPointer = REG_RIP, kStackPointer = REG_RSP;
#endif

constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, kLastWordsSignal};

// A signal handler is given no context.
struct {
  Board::Crash* note;
  const EdictArray* edicts;
  std::uintptr_t stack_base;
} scene;

const link_map* file_at(std::uintptr_t address) {
  dl_find_object found;
  return _dl_find_object(reinterpret_cast<void*>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

// `argument` says whether frames count yet. Those of a handler do not; they end at the interrupted one.
_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* argument) {
  bool& counting = *static_cast<bool*>(argument);
  int interrupted = 0;
  const std::uintptr_t next = _Unwind_GetIPInfo(context, &interrupted);
  counting = counting || interrupted != 0;
  if (!counting) return _URC_NO_REASON;

  // What a caller's frame holds is the instruction after the call, which may belong to the next line.
  const std::uintptr_t address = interrupted != 0 ? next : next - 1;
  const link_map* file = file_at(address);
  Board::Crash& note = *scene.note;
  if (file == nullptr || note.frame_count >= note.frames.size()) return _URC_END_OF_STACK;
  Board::Frame& frame = note.frames[note.frame_count];
  frame = {address - file->l_addr, _Unwind_GetRegionStart(context) - file->l_addr, {}};
  std::memcpy(frame.file.data(), file->l_name, strnlen(file->l_name, frame.file.size() - 1));
  note.frame_count++;
  return _URC_NO_REASON;
}

void write_note(const mcontext_t& machine, bool in_handler) {
  Suspects suspects(*scene.edicts);
  for (const greg_t value : machine.gregs) suspects.add_register(value);
  suspects.add_stack(machine.gregs[kStackPointer], scene.stack_base);
  scene.note->suspect_count = suspects.rank(scene.note->suspects);

  scene.note->frame_count = 0;
  bool counting = !in_handler;
  _Unwind_Backtrace(add_frame, &counting);
}

// A call through a bad pointer leaves nothing to unwind from, so it is taken back.
void undo_wild_call(mcontext_t& machine) {
  if (file_at(machine.gregs[kInstructionPointer]) != nullptr) return;
  machine.gregs[kInstructionPointer] = *reinterpret_cast<const greg_t*>(machine.gregs[kStackPointer]) - 1;
  machine.gregs[kStackPointer] += sizeof(greg_t);
}

// If this crashes in turn it is entered again, and then only exits.
void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  Board::Crash& note = *scene.note;
  if (note.signal == 0) {
    note.signal = signal;
    note.was_sent = info->si_code <= 0 && info->si_pid != getpid() ? 1 : 0;
    note.address = info->si_code > 0 ? reinterpret_cast<std::uintptr_t>(info->si_addr) : 0;
    mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
    const mcontext_t as_it_was = machine;
    undo_wild_call(machine);
    write_note(machine, true);
    offer_core(as_it_was, signal);
  }
  syscall(SYS_exit_group,
          kSignalExitBase + note.signal);  // Before _exit, a sanitizer would look for the stack.
}

}  // namespace

void prepare_crash_note(Board::Crash& note, const EdictArray& edicts, const void* stack_base) {
  scene = {&note, &edicts, reinterpret_cast<std::uintptr_t>(stack_base)};

  static char spare_stack[128 << 10];  // The real one may have overflowed.
  const stack_t stack{spare_stack, 0, sizeof spare_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : kFatalSignals) sigaction(signal, &action, nullptr);
  std::atexit(write_crash_note);
}

const void* move_stack_base(const void* stack_base) {
  return reinterpret_cast<const void*>(
      std::exchange(scene.stack_base, reinterpret_cast<std::uintptr_t>(stack_base)));
}

void write_crash_note() {
  ucontext_t here{};
  getcontext(&here);
  write_note(here.uc_mcontext, false);
  offer_core(here.uc_mcontext, 0);
}

}  // namespace bulkhead
