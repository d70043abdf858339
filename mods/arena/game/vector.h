// Arithmetic on vec3_t. The result comes first, and may also be an operand.
#ifndef ARENA_VECTOR_H
#define ARENA_VECTOR_H

#include <math.h>
#include <stdbool.h>

#define RADIANS_PER_DEGREE 0.017453293f

static inline void vec_set(float* out, float x, float y, float z) {
  out[0] = x;
  out[1] = y;
  out[2] = z;
}

static inline void vec_copy(float* out, const float* v) { vec_set(out, v[0], v[1], v[2]); }

static inline void vec_scale(float* out, const float* v, float k) {
  vec_set(out, v[0] * k, v[1] * k, v[2] * k);
}

// out = from + step * k
static inline void vec_advance(float* out, const float* from, const float* step, float k) {
  vec_set(out, from[0] + step[0] * k, from[1] + step[1] * k, from[2] + step[2] * k);
}

static inline void vec_subtract(float* out, const float* a, const float* b) { vec_advance(out, a, b, -1); }

static inline float vec_dot(const float* a, const float* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float vec_distance(const float* a, const float* b) {
  float gap[3];
  vec_subtract(gap, a, b);
  return sqrtf(vec_dot(gap, gap));
}

// The unit vector from one point towards another, or zero if they are the same. Returns their distance.
static inline float vec_towards(float* out, const float* from, const float* to) {
  const float distance = vec_distance(from, to);
  vec_subtract(out, to, from);
  if (distance > 0) vec_scale(out, out, 1 / distance);
  return distance;
}

static inline void vec_from_angles(float* out, float pitch, float yaw) {
  pitch *= RADIANS_PER_DEGREE;
  yaw *= RADIANS_PER_DEGREE;
  vec_set(out, cosf(pitch) * cosf(yaw), cosf(pitch) * sinf(yaw), -sinf(pitch));
}

static inline void vec_to_angles(float* out, const float* v) {
  vec_set(out, -atan2f(v[2], hypotf(v[0], v[1])) / RADIANS_PER_DEGREE,
          atan2f(v[1], v[0]) / RADIANS_PER_DEGREE, 0);
}

static inline float clamp(float value, float low, float high) { return fminf(fmaxf(value, low), high); }

// A coordinate or a speed, as Pmove holds it.
static inline short to_eighths(float units) { return (short)lroundf(clamp(units, -4095, 4095) * 8); }

// In 65536ths of a turn.
static inline short angle_to_short(float degrees) {
  return (short)lroundf(remainderf(degrees, 360) * (65536 / 360.0f));
}

#endif
