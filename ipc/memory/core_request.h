// How a dying game process offers itself for a core dump. The kernel's own would go wherever
// kernel.core_pattern says, so the host writes one instead, from the process's memory and this.
#pragma once

#include <array>
#include <cstdint>

namespace bulkhead {

struct CoreRequest {
  // As much of a library's path as gdb reads.
  static constexpr std::size_t kPathSize = 512;

  // A 32-bit process fills only the start of these two.
  std::array<std::uint8_t, 216> registers;        // As user_regs_struct.
  std::array<std::uint8_t, 512> float_registers;  // As user_fpregs_struct.
  std::int32_t signal;                            // 0 for a fault that is no signal.
  std::int32_t thread;                            // As the process knows it.
  // The loader's list of libraries points here for the mod's name. Only the host knows where it will save the
  // library, and it fills this in, in the core.
  std::array<char, kPathSize> library_path;
};

}  // namespace bulkhead
