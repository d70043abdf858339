// What the host and a confined process tell each other on the launch socket, before any of the mod's code
// runs.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bulkhead {

// What may be put on top of the seccomp filter.
enum class Layer { kUser, kPid, kNetwork, kIpc, kMount, kLandlock };

inline constexpr std::array<std::string_view, 6> kLayerNames = {
    "user namespace", "PID namespace", "network namespace", "IPC namespace", "mount namespace", "Landlock"};

// The one message each way. The host's waits in the socket when the process starts, and names the layers to
// try. The answer names those in force, and has the seccomp listener attached. Its sender is the process that
// goes on, which in a PID namespace is not the one that the host started.
class LayerSet {
 public:
  static constexpr LayerSet all() {
    LayerSet set;
    set.bits_ = (1U << kLayerNames.size()) - 1;
    return set;
  }

  constexpr bool has(Layer layer) const { return (bits_ & bit(layer)) != 0; }
  constexpr void add(Layer layer) { bits_ |= bit(layer); }

 private:
  static constexpr std::uint32_t bit(Layer layer) { return 1U << static_cast<int>(layer); }

  std::uint32_t bits_ = 0;
};

}  // namespace bulkhead
