#pragma once

#include <chrono>

namespace bulkhead {

// Real time, in 64-bit nanoseconds since an arbitrary start. It never wraps or steps back.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

inline constexpr Time kNever = Time::max();

}  // namespace bulkhead
