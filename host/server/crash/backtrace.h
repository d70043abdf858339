#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/server/match/launcher.h"

namespace bulkhead {

// Turns a stack into lines for people. The host parses no ELF, so a confined process looks the names up; if
// that fails, the lines have offsets alone.
class Backtrace {
 public:
  Backtrace(Launcher& launcher, const Mod& mod, std::vector<StackFrame> stack, Time now);

  // Returns false if the event is from another process.
  bool handle(const GameEvent& event);
  void check_deadline(Time now);
  Time deadline() const { return helper_ ? helper_->deadline() : kNever; }

  bool ready() const { return !helper_; }
  // Indented, innermost first. Empty if the mod left no stack.
  std::string text() const;

 private:
  std::string text_of(std::size_t index) const;

  std::string library_;
  std::vector<StackFrame> stack_;
  std::vector<std::string> names_;  // For each frame, a line for each function.
  std::unique_ptr<Supervisor> helper_;
};

}  // namespace bulkhead
