#include "gameproc/module/trace_return.h"

#ifdef __i386__

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "gameproc/image/segments.h"
#include "gameproc/symbols/epilogue.h"

namespace bulkhead {
namespace {

// The values of sv_game_trace_return.
enum class Popper { kDetect, kCallee, kCaller };

// The stack as gi.trace finds it.
struct TraceCall {
  Address return_address;
  Trace* result;
  const Vec3 *start, *mins, *maxs, *end;
  Edict* skip;
  int mask;
};

// A row of an unwind table, as libgcc gives it. The first fields are the part that matters here.
struct UnwindRow {
  void *frame, *handler_data;
  long frame_size;
  long rest[32];
};

extern "C" UnwindRow* __frame_state_for(Address instruction, UnwindRow* row);

// Without a frame pointer, a table that is exact to the instruction shows the word going.
bool unwind_table_shows_pop(Address return_address) {
  UnwindRow during{}, after{};
  return __frame_state_for(return_address - 1, &during) != nullptr &&
         __frame_state_for(return_address, &after) != nullptr &&
         during.frame_size - after.frame_size == sizeof(Address);
}

// A compiler treats a library's own functions as it expects others to be. Any game has one that returns a
// struct, its callback for Pmove, so if none pops the word, then its callers do.
//
// A library that moves no players may have no such function. Today's compilers give it an unwind table, which
// tells unless the caller has a frame pointer; and that caller puts the stack right by itself as it returns.
class CallSites {
 public:
  bool expects_pop(Address return_address) {
    const auto [known, is_new] = sites_.try_emplace(return_address);
    if (is_new) known->second = unwind_table_shows_pop(return_address) || library_pops(return_address);
    return known->second;
  }

 private:
  // Code that is in no library has been generated, by something newer than the old compilers.
  bool library_pops(Address within) {
    dl_find_object library{};
    if (_dl_find_object(reinterpret_cast<void*>(within), &library) != 0) return true;
    const auto [known, is_new] = libraries_.try_emplace(library.dlfo_map_start);
    if (!is_new) return known->second;
    return known->second = std::ranges::any_of(segments_of(library.dlfo_link_map), [](const Segment& each) {
             return each.use == Segment::Use::kCode &&
                    has_epilogue_that_pops_a_word(
                        {reinterpret_cast<const std::uint8_t*>(each.start), each.size});
           });
  }

  std::unordered_map<Address, bool> sites_;
  std::map<void*, bool> libraries_;
};

// The ABI passes an import no context.
struct {
  TraceFunction trace;
  const CvarMirror* cvars;
  CallSites sites;
} served;

}  // namespace

extern "C" {

// Returns whether to pop the result's address.
[[gnu::used]] bool bulkhead_serve_trace(const TraceCall* call) noexcept {
  *call->result = served.trace(call->start, call->mins, call->maxs, call->end, call->skip, call->mask);
  const auto popper = static_cast<Popper>((*served.cvars)["sv_game_trace_return"].integer());
  return popper == Popper::kDetect ? served.sites.expects_pop(call->return_address)
                                   : popper == Popper::kCallee;
}

// Takes the stack pointer back from the frame pointer, whatever the callback has made of it.
void bulkhead_call_back(decltype(Pmove::trace) callback, Trace* result, Vec3* start, Vec3* mins, Vec3* maxs,
                        Vec3* end);
}

Trace trace_entry(const Vec3*, const Vec3*, const Vec3*, const Vec3*, Edict*,
                  int) asm("bulkhead_trace_entry");

asm(R"(
  .macro begin name
    .type \name, @function
    \name:
    .cfi_startproc
    push %ebp
    .cfi_def_cfa_offset 8
    .cfi_offset %ebp, -8
    mov %esp, %ebp
    .cfi_def_cfa_register %ebp
    and $-16, %esp
    sub $12, %esp
  .endm

  .pushsection .text
  begin bulkhead_trace_entry
    lea 4(%ebp), %eax
    push %eax
    call bulkhead_serve_trace
    test %al, %al
    mov 8(%ebp), %eax
    leave
    .cfi_def_cfa %esp, 4
    jz 1f
    ret $4
  1:
    ret
    .cfi_endproc

  begin bulkhead_call_back
    .irp argument, 28, 24, 20, 16, 12
      pushl \argument(%ebp)
    .endr
    call *8(%ebp)
    leave
    .cfi_def_cfa %esp, 4
    ret
    .cfi_endproc
  .popsection
)");

// A new build may lie where an old one was.
TraceFunction trace_for_mod(TraceFunction trace, const CvarMirror& cvars) {
  served = {trace, &cvars, {}};
  return trace_entry;
}

void move_mods_player(Pmove& move, const MoveRules& rules) {
  // The callbacks get copies of the points, since they are free to write to them.
  struct Callbacks final : Obstacles {
    explicit Callbacks(Pmove& move) : move(move) {}

    Trace trace(const Vec3& start, const Vec3&, const Vec3&, const Vec3& end) override {
      Vec3 from = start, to = end;
      Trace result{};
      bulkhead_call_back(move.trace, &result, &from, &move.mins, &move.maxs, &to);
      return result;
    }
    int contents_at(const Vec3& point) override {
      Vec3 copy = point;
      return move.pointcontents(&copy);
    }

    Pmove& move;
  } callbacks(move);
  move_player(move, rules, &callbacks);
}

}  // namespace bulkhead

#else

namespace bulkhead {

TraceFunction trace_for_mod(TraceFunction trace, const CvarMirror&) { return trace; }
void move_mods_player(Pmove& move, const MoveRules& rules) { move_player(move, rules); }

}  // namespace bulkhead

#endif
