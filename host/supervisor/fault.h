#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/supervisor/inputs.h"
#include "ipc/memory/shared_region.h"

namespace bulkhead {

class CoreFile;

// The game process says all of this, so it is good only for showing and for comparing.
struct StackFrame {
  enum class Owner { kMod, kModsLibrary, kSystem, kEngine };

  Owner owner;
  std::string file;  // As the game process opened it. Empty for the mod itself and the engine.
  std::uint64_t offset, function;

  bool is_mods() const { return owner == Owner::kMod || owner == Owner::kModsLibrary; }
};

// The end of a game process that was not asked to end.
struct Fault {
  enum class Kind {
    kCrash,  // A signal, an exit, a broken protocol, or too much memory.
    kError,  // gi.error
    kHang,
    kOveruse,    // Of the CPU between calls, for which no input is to blame.
    kOutside,    // Another process killed it.
    kRefusal,    // The library is no usable mod, and trying it again is pointless.
    kRejection,  // The same, of the library that was to be reloaded.
    kMisfit,     // That one will do, but the state cannot be moved to it.
  };

  std::string how;  // The end of a sentence about the mod: "was killed by SIGSEGV".
  Kind kind = Kind::kCrash;

  Request step{};                               // That did not complete. Empty if it was between steps.
  std::optional<std::size_t> input_index{};     // What it was running of that.
  std::string earlier_prints{}, last_prints{};  // Of the step's earlier inputs, and of that one.

  std::optional<std::uint64_t> address{};  // That a bad access was to.
  std::vector<StackFrame> stack{};         // Innermost first, from where the mod is involved.
  std::vector<EntityId> suspects{};        // The entities that it may have been running, likeliest first.
  std::shared_ptr<CoreFile> core{};        // If one was asked for.

  const Input* input() const { return input_index ? &step.inputs[*input_index] : nullptr; }
  // Whether it is what the game process says of a library, and nothing that the mod did.
  bool is_verdict() const {
    return kind == Kind::kRefusal || kind == Kind::kRejection || kind == Kind::kMisfit;
  }
  // Whether it came in the step's reload, or after that.
  bool is_of_new_build() const;
  // `how`, and in which call.
  std::string describe() const;
  // The same for faults that a programmer would call the same, if the build is the same.
  std::uint64_t signature() const;
};

// Fills in all that the process left in the region. `step` must be set.
void read_last_words(const SharedRegion& region, Fault& fault);

// As the process says.
bool is_running_input(const SharedRegion& region, std::size_t index);

// The signal that it caught before it exited, and whether another process sent it.
struct CaughtSignal {
  int number;
  bool was_sent;
};
CaughtSignal read_caught_signal(const SharedRegion& region);

// The times that the mod has read in the step.
std::vector<ClockReading> read_clock(const SharedRegion& region);

}  // namespace bulkhead
