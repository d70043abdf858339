#pragma once

#include "gameproc/csqc/variables.h"
#include "ipc/rpc/outcome.h"

namespace bulkhead::csqc {

struct Module;

// A module's own code, of either kind. Calls pass their arguments and results in its Variables, and may trap.
class Program {
 public:
  explicit Program(Variables cells) : variables(std::move(cells)) {}
  virtual ~Program() = default;

  // Before any call. Its builtins act on `module`.
  virtual void attach(Module& module) = 0;
  virtual void begin_turn() {}

  virtual bool has(Entry entry) const = 0;
  virtual void enter(Entry entry) = 0;
  // What a field such as `think` holds.
  virtual void call(Cell function) = 0;

  virtual void set_tracing(bool /*on*/) {}
  // Lines that say where it is, or where it trapped.
  virtual std::string stack() const = 0;

  Variables variables;
};

// Their errors do not name the file.
Result<std::unique_ptr<Program>> load_bytecode(ByteView file, std::int64_t statements_in_turn);
Result<std::unique_ptr<Program>> load_library(const std::string& path);

}  // namespace bulkhead::csqc
