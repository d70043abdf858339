#pragma once

#include <cstddef>

namespace bulkhead {

inline constexpr std::size_t kPage = 4096;  // On x86.

}  // namespace bulkhead
