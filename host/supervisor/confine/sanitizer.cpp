#include "host/supervisor/confine/sanitizer.h"

#include <fmt/core.h>

#include <cstring>

#include "shared/base/text.h"

namespace bulkhead {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool kGameProcessHasRuntime = true;
#else
constexpr bool kGameProcessHasRuntime = false;
#endif

constexpr std::string_view kOptions =
    // A report ends in abort(), and that and all other crashes are the game process's to catch.
    "abort_on_error=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
    "allocator_may_return_null=1:"
    // The leak check needs ptrace.
    "detect_leaks=0:"
    // The engine stands between a mod and its allocator, and two builds of a mod may be loaded at once.
    "alloc_dealloc_mismatch=0:detect_odr_violation=0:"
    // The engine has no frame pointers, so the quick way would not find the mod's call to TagMalloc.
    "fast_unwind_on_malloc=0:malloc_context_size=10:"
    // Freed blocks that are held back count against sv_game_memory, in each checkpoint too.
    "quarantine_size_mb=32";

// What follows the first `mark`, or nothing.
std::string_view after(std::string_view text, std::string_view mark) {
  const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), mark.data(), mark.size()));
  return found != nullptr ? text.substr(found - text.data() + mark.size()) : "";
}

}  // namespace

// The runtime is loaded before the process is confined. So the mod chooses only its version, and the loader
// looks for it only among the system's libraries.
std::string sanitizer_runtime_for(ByteView library) {
  constexpr std::string_view kName = "libasan.so.";
  constexpr std::size_t kMaxDigits = 3;
  if (kGameProcessHasRuntime || library.empty() || after(as_text(library), "__asan_init").empty()) return "";
  const std::string_view rest = after(as_text(library), kName).substr(0, kMaxDigits);
  const std::optional<unsigned> version = parse_number<unsigned>(rest.substr(0, rest.find('\0')));
  return version ? fmt::format("{}{}", kName, *version) : "";
}

std::vector<std::string> sanitizer_environment(std::string_view runtime) {
  if (runtime.empty()) return {};
  return {fmt::format("LD_PRELOAD={}", runtime), fmt::format("ASAN_OPTIONS={}", kOptions)};
}

}  // namespace bulkhead
