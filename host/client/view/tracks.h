// Follows each entity from frame to frame, so that it can be drawn in between.
#pragma once

#include <array>
#include <vector>

#include "host/client/session/level_state.h"
#include "host/client/view/particles.h"

namespace bulkhead::view {

// By the shorter way round, in degrees.
Vec3 lerp_angles(const Vec3& from, const Vec3& to, float share);

struct Track {
  WireEntity state;        // As it was last seen, or its baseline.
  std::int32_t seen = -1;  // In this frame.

  // A frame earlier. For what has just appeared or jumped, that is not where it was last seen.
  Vec3 old_origin, old_angles;
  int old_frame = 0;
  int pose_age = 0;  // A pose takes a tenth of a second to reach, of which so many frames have passed.
  std::uint8_t told_event =
      0;  // A server repeats an event until the next key frame. `state` has it only once.

  Stretch travel;  // Since it was last seen, which takes in lost frames.
  std::array<TrailProgress, 2> trails{};
  double effects_since = 0;

  Vec3 origin() const { return from_eighths(state.origin); }
  Vec3 angles() const;
  Vec3 origin_at(float share) const { return lerp(old_origin, origin(), share); }
  Vec3 angles_at(float share) const { return lerp_angles(old_angles, angles(), share); }
  bool teleported() const;
};

class Tracks {
 public:
  explicit Tracks(const Baselines& baselines) : baselines_(baselines) {}

  void advance(const Frame& frame, const FrameTiming& timing);

  // The numbers of those in the newest frame.
  const std::vector<int>& present() const { return present_; }
  // A number that is out of range gives the world.
  Track& operator[](int number);

 private:
  const Baselines& baselines_;
  std::vector<Track> tracks_ = std::vector<Track>(kMaxEdicts);
  std::vector<int> present_;
  std::int32_t newest_ = -1;
};

}  // namespace bulkhead::view
