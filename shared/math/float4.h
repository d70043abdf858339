// Four floats at a time, by SSE2. Each lane rounds as a lone float would.
#pragma once

#include <emmintrin.h>

#include <cstdint>
#include <cstring>

#include "shared/math/bounds.h"

namespace bulkhead {

using Float4 [[gnu::vector_size(16)]] = float;
// What comparing them gives: all ones in each lane where the comparison holds. `?:` chooses by it.
using Int4 [[gnu::vector_size(16)]] = std::int32_t;

inline Float4 splat(float value) { return _mm_set1_ps(value); }
inline Float4 lanes_of(const Vec3& v) { return Float4{v[0], v[1], v[2], 0}; }
inline Vec3 axes_of(Float4 v) { return {v[0], v[1], v[2]}; }

// The 16 bytes at that place in an object.
template <std::size_t kOffset = 0, typename Object>
Float4 lanes_at(const Object& object) {
  static_assert(kOffset + sizeof(Float4) <= sizeof object);
  Float4 lanes;
  std::memcpy(&lanes, reinterpret_cast<const char*>(&object) + kOffset, sizeof lanes);
  return lanes;
}

template <int... kLanes>
Float4 shuffled(Float4 v) {
  return __builtin_shufflevector(v, v, kLanes...);
}

// Bit N is lane N's.
inline int bits_of(Int4 truths) { return _mm_movemask_ps(reinterpret_cast<Float4>(truths)); }
// Of the first three lanes.
inline bool on_any_axis(Int4 truths) { return (bits_of(truths) & 7) != 0; }

// Where either is NaN, these give the second.
inline Float4 lesser(Float4 a, Float4 b) { return _mm_min_ps(a, b); }
inline Float4 greater(Float4 a, Float4 b) { return _mm_max_ps(a, b); }
inline Float4 absolute(Float4 v) { return _mm_andnot_ps(splat(-0.0f), v); }
inline Int4 is_nan(Float4 v) { return reinterpret_cast<Int4>(_mm_cmpunord_ps(v, v)); }

inline float least_lane(Float4 v) {
  v = lesser(v, shuffled<2, 3, 0, 1>(v));
  return lesser(v, shuffled<1, 0, 3, 2>(v))[0];
}

inline float greatest_lane(Float4 v) {
  v = greater(v, shuffled<2, 3, 0, 1>(v));
  return greater(v, shuffled<1, 0, 3, 2>(v))[0];
}

// From left to right, as dot() adds.
inline float sum_of_axes(Float4 v) { return v[0] + v[1] + v[2]; }

// Bounds, with an axis in each of the first three lanes. The last lanes mean nothing.
struct Bounds4 {
  Float4 mins, maxs;

  static Bounds4 of(const Bounds& box) { return {lanes_at(box), shuffled<1, 2, 3, 3>(lanes_at<8>(box))}; }
  static Bounds4 of(const Vec3& mins, const Vec3& maxs) { return {lanes_of(mins), lanes_of(maxs)}; }

  Bounds4 moved(Float4 by) const { return {by + mins, by + maxs}; }
  Bounds4 grown(Float4 by) const { return {mins - by, maxs + by}; }
  Bounds4 swept(Float4 start, Float4 end) const {
    const Int4 rises = end > start;
    return {(rises ? start : end) + mins, (rises ? end : start) + maxs};
  }
  // Both of its corners, whichever is the lower.
  bool holds(const Bounds4& other) const {
    const auto has = [&](Float4 point) { return (point >= mins) & (point <= maxs); };
    return !on_any_axis(~(has(other.mins) & has(other.maxs)));
  }
  bool touches(const Bounds4& other) const { return !on_any_axis((other.mins > maxs) | (other.maxs < mins)); }
};

// Whether a place is so near the origin that rounding comes to much less than a unit, which short cuts allow
// for. It is false of NaN.
inline bool is_tame(Float4 place) { return !on_any_axis(~(absolute(place) < splat(1 << 16))); }
inline bool is_tame(const Bounds4& box) { return is_tame(absolute(box.mins) + absolute(box.maxs)); }

}  // namespace bulkhead
