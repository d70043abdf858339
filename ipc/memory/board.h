#pragma once

#include <array>
#include <cstdint>

#include "shared/abi/state.h"

namespace bulkhead {

// What one of the C library's clocks told the mod, so many times in a row.
struct ClockReading {
  std::int64_t nanoseconds;
  std::int32_t clock;  // As for clock_gettime.
  std::uint32_t repeats;

  bool operator==(const ClockReading&) const = default;
};

// The start of the shared region: what the host needs that the edicts hold only as pointers, and what must
// outlive a crash.
struct Board {
  struct Player {
    PlayerState state;
    std::int32_t present;      // The edict has a client.
    std::int32_t viewed_slot;  // Whose view this is, if the mod says so; otherwise the player's own slot.
  };

  // What the mod has printed to the console in this step: a ring, and how many bytes went into it.
  struct Prints {
    std::uint32_t total;
    std::uint32_t before_input;  // The total when the current input began.
    std::array<char, 16384> ring;
  };

  // Of this step, in order. Those that do not fit are not recorded.
  struct alignas(8) Clock {
    std::uint64_t count;
    std::array<ClockReading, 2048> readings;
  };

  struct Frame {
    std::uint64_t offset;    // Of the instruction, as the file's symbols give addresses.
    std::uint64_t function;  // Likewise, where its function starts.
    std::array<char, 112> file;
  };

  // Written as the process dies. Each count rises as its list grows, since the writing may itself crash.
  struct alignas(8) Crash {
    std::int32_t signal;
    std::int32_t was_sent;  // By another process.
    std::uint64_t address;  // That a bad access was to.
    std::uint32_t frame_count, suspect_count;
    std::array<Frame, 48> frames;           // Innermost first.
    std::array<std::uint16_t, 8> suspects;  // Edicts that registers and stack point into, most often first.
  };

  // The host clears this when another process takes over.
  struct Progress {
    std::uint32_t inputs_begun;  // In this step. 0 between steps.
    Prints prints;
    Clock clock;
    Crash crash;
  };

  Progress progress;
  std::array<Player, kMaxClients> players;
  std::array<std::uint16_t, kMaxEdicts> owners;
};

// Asks the game process to write a Board::Crash and end. It is the last real-time signal, which no mod uses.
inline constexpr int kLastWordsSignal = 64;

// A process that has noted a signal exits with this plus its number. Dying of it could start a core dump.
inline constexpr int kSignalExitBase = 128;

}  // namespace bulkhead
