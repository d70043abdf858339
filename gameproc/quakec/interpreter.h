#pragma once

#include "gameproc/quakec/memory.h"
#include "gameproc/quakec/progs.h"

namespace bulkhead::quakec {

// Runs a program's functions. Whatever they do, they reach only their Memory and the Engine, or else trap.
class Interpreter {
 public:
  static constexpr std::size_t kDeepestCall = 256, kMostSavedLocals = 1 << 20;

  class Engine {
   public:
    virtual ~Engine() = default;

    // The arguments and the result are in the first globals. It may call the program in turn.
    virtual void call_builtin(int number, int argument_count, std::string_view name) = 0;
    // For a function that begins with [frame, next].
    virtual void set_state(Cell frame, Cell next) = 0;
    // While tracing is on.
    virtual void note_call(std::string_view function, std::size_t depth) = 0;
  };

  // All three must outlive it. The memory has at least the program's globals and fields.
  Interpreter(const Progs& progs, Memory& memory, Engine& engine)
      : progs_(progs), memory_(memory), engine_(engine) {}

  // From now on, the statement after so many traps.
  void allow(std::int64_t statements) { allowed_ = left_ = statements; }
  // For work that is done for the program, as so many statements.
  void charge(std::int64_t statements) { left_ -= statements; }
  void set_tracing(bool on) { is_tracing_ = on; }

  void call(Cell function);

  // A line for each function that is running, innermost first. After a trap, those that were.
  std::string stack() const;

 private:
  struct Frame {
    const Function* function;
    const Statement* at;  // The call that it waits for, or where it trapped. Null while it runs.
  };

  // Null for a builtin, which has then run.
  const Statement* enter(Cell function, int argument_count);
  void leave();
  void run(const Statement*& at);

  const Progs& progs_;
  Memory& memory_;
  Engine& engine_;
  std::vector<Frame> frames_;
  std::int64_t allowed_ = 0, left_ = 0;
  std::size_t builtins_calling_ = 0;
  bool is_tracing_ = false;
};

}  // namespace bulkhead::quakec
