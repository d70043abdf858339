#include "host/supervisor/fault.h"

#include <algorithm>
#include <csignal>
#include <map>

#include "shared/abi/edict.h"
#include "shared/base/hash.h"
#include "shared/base/text.h"

namespace bulkhead {
namespace {

using Owner = StackFrame::Owner;
using Progress = Board::Progress;

constexpr std::size_t kDeepStack = 40;

static_assert(offsetof(Board, progress) == 0);

// The mod is loaded as /proc/PID/fd/NUMBER.
Owner owner_of(std::string_view file) {
  if (file.empty()) return Owner::kEngine;
  if (file.starts_with("/proc/") && parse_number<int>(file.substr(file.rfind('/') + 1))) return Owner::kMod;
  const bool installed =
      file.starts_with("/lib") || file.starts_with("/usr/lib") || file.starts_with("linux-");
  return installed ? Owner::kSystem : Owner::kModsLibrary;
}

// Without the engine's frames that called the mod, which are the same every time.
std::vector<StackFrame> stack_in(const Board::Crash& crash) {
  std::vector<StackFrame> stack;
  for (std::size_t i = 0; i < std::min<std::size_t>(crash.frame_count, crash.frames.size()); i++) {
    const Board::Frame& frame = crash.frames[i];
    const std::string_view file(frame.file.data(), strnlen(frame.file.data(), frame.file.size()));
    const Owner owner = owner_of(file);
    stack.push_back({owner, std::string(owner == Owner::kMod ? "" : file), frame.offset, frame.function});
  }
  while (!stack.empty() && !stack.back().is_mods()) stack.pop_back();
  return stack;
}

void take_crash(const Board::Crash& crash, Fault& fault) {
  if (crash.was_sent == 0 && (crash.signal == SIGSEGV || crash.signal == SIGBUS))
    fault.address = crash.address;
  fault.stack = stack_in(crash);
  for (std::size_t i = 0; i < std::min<std::size_t>(crash.suspect_count, crash.suspects.size()); i++) {
    const int number = crash.suspects[i];
    if (number > 0 && number < kMostEdicts) fault.suspects.push_back(static_cast<EntityId>(number));
  }
}

void take_prints(const Board::Prints& prints, Fault& fault) {
  const std::string_view ring(prints.ring.data(), prints.ring.size());
  const std::size_t next = prints.total % ring.size();
  const std::string all = prints.total <= ring.size()
                              ? std::string(ring.substr(0, prints.total))
                              : std::string(ring.substr(next)).append(ring.substr(0, next));
  const std::size_t last =
      fault.input_index ? std::min<std::size_t>(prints.total - prints.before_input, all.size()) : all.size();
  fault.earlier_prints = all.substr(0, all.size() - last);
  fault.last_prints = all.substr(all.size() - last);
}

}  // namespace

bool Fault::is_of_new_build() const {
  return step.reload() != nullptr && (is_verdict() || !input_index || *input_index >= step.place_of_reload());
}

std::string Fault::describe() const {
  return input() != nullptr && !is_verdict() ? how + " in " + input()->describe() : how;
}

// An error's text often holds a number or a name, and a hang or an endless recursion is caught anywhere in
// its loop.
std::uint64_t Fault::signature() const {
  const auto innermost = std::ranges::find_if(stack, &StackFrame::is_mods);
  if (kind == Kind::kOutside || kind == Kind::kOveruse)
    return hash_of(as_bytes(kind == Kind::kOutside ? how : ""));
  if (innermost == stack.end()) return hash_of(as_bytes(describe()));

  std::string text = kind == Kind::kCrash ? how : "";
  std::map<std::uint64_t, int> functions;
  for (const StackFrame& frame : stack) {
    if (frame.is_mods()) functions[frame.function]++;
  }
  const bool overflowed = kind == Kind::kCrash && stack.size() >= kDeepStack;
  if (kind != Kind::kHang && !overflowed) text += fmt::format(" at {}", innermost->offset);
  for (const auto& [function, calls] : functions) {
    if (!overflowed || calls > 1) text += fmt::format(" {}", function);
  }
  return hash_of(as_bytes(text));
}

void read_last_words(const SharedRegion& region, Fault& fault) {
  region.copy<Board::Crash>(offsetof(Progress, crash)).check([&](const auto& crash) {
    take_crash(crash, fault);
  });
  if (fault.step.inputs.empty()) return;
  region.copy<std::uint32_t>(offsetof(Progress, inputs_begun)).check([&](std::size_t begun) {
    if (begun > 0) fault.input_index = std::min(begun, fault.step.inputs.size()) - 1;
  });
  region.copy<Board::Prints>(offsetof(Progress, prints)).check([&](const auto& prints) {
    take_prints(prints, fault);
  });
  fault.step.clock = read_clock(region);
}

bool is_running_input(const SharedRegion& region, std::size_t index) {
  return region.copy<std::uint32_t>(offsetof(Progress, inputs_begun)).check([&](std::size_t begun) {
    return begun == index + 1;
  });
}

CaughtSignal read_caught_signal(const SharedRegion& region) {
  return region.copy<Board::Crash>(offsetof(Progress, crash)).check([](const Board::Crash& crash) {
    return CaughtSignal{std::clamp(crash.signal, 0, kLastWordsSignal), crash.was_sent != 0};
  });
}

// Any reading is safe, since it only ever goes back to a game process.
std::vector<ClockReading> read_clock(const SharedRegion& region) {
  constexpr std::size_t kClock = offsetof(Progress, clock);
  std::vector<ClockReading> readings(region.copy<std::uint64_t>(kClock).check([](std::uint64_t count) {
    return std::min<std::uint64_t>(count, std::tuple_size_v<decltype(Board::Clock::readings)>);
  }));
  for (std::size_t i = 0; i < readings.size(); i++) {
    readings[i] =
        region.copy<ClockReading>(kClock + offsetof(Board::Clock, readings) + i * sizeof(ClockReading))
            .check([](ClockReading reading) { return reading; });
  }
  return readings;
}

}  // namespace bulkhead
