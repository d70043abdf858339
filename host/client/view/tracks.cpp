#include "host/client/view/tracks.h"

#include "shared/abi/appearance.h"

namespace bulkhead::view {
namespace {

constexpr float kLongestStep = 512;  // Along any axis. More than that in one frame is a jump.
constexpr int kLongestGap = 5;       // In key frames. After more than that, all entities are new.

bool is_jump(const Vec3& from, const Vec3& to) {
  return std::ranges::any_of((to - from).v, [](float step) { return std::abs(step) > kLongestStep; });
}

// The server tells where a new entity came from, such as a rocket from its muzzle. A beam has its far end
// there.
Vec3 came_from(const Track& track) {
  const Vec3 told = from_eighths(track.state.old_origin);
  const bool is_beam = (track.state.renderfx & kRenderBeam) != 0;
  return is_beam || track.teleported() || is_jump(told, track.origin()) ? track.origin() : told;
}

// `gap` is the number of frames since it was last seen, or 0 if it was not in the last that came.
void follow(Track& track, const WireEntity& state, std::int32_t frame, int gap, const FrameTiming& timing) {
  const Track before = track;
  const double time = timing.time_of(frame), length = timing.seconds();
  track.state = state;
  track.seen = frame;
  track.told_event = state.event;
  const bool follows_key = gap == 0 || (frame - 1) / timing.divisor * timing.divisor >= frame - gap;
  if (!follows_key && state.event == before.told_event) track.state.event = 0;

  const bool goes_on = gap > 0 && state.models == before.state.models && !track.teleported() &&
                       !is_jump(before.origin(), track.origin());
  if (!goes_on || state.effects != before.state.effects) track.effects_since = time - length;
  if (!goes_on) {
    track.old_origin = came_from(track);
    track.old_angles = track.angles();
    track.old_frame = state.frame;
    track.travel = {track.old_origin, track.origin(), time - length, length};
    track.trails = {};
    return;
  }

  // Where a frame was lost, the entity is taken to have moved evenly.
  const float missed = 1 - 1.F / gap;
  const bool steps_with_pose = gap == 1 && (state.renderfx & kRenderFrameLerp) != 0;
  track.old_origin = steps_with_pose ? came_from(track) : lerp(before.origin(), track.origin(), missed);
  track.old_angles = lerp_angles(before.angles(), track.angles(), missed);
  track.pose_age += gap;
  if (state.frame != before.state.frame || track.pose_age >= timing.divisor) {
    track.old_frame = before.state.frame;
    track.pose_age = 0;
  }
  track.travel = {before.origin(), track.origin(), time - gap * length, gap * length};
}

}  // namespace

Vec3 lerp_angles(const Vec3& from, const Vec3& to, float share) {
  const auto turn = [&](int axis) { return std::remainder(to[axis] - from[axis], 360.F); };
  return from + Vec3{turn(0), turn(1), turn(2)} * share;
}

Vec3 Track::angles() const { return Vec3(state.angles[0], state.angles[1], state.angles[2]) * (360.F / 256); }

bool Track::teleported() const {
  const auto event = static_cast<EntityEvent>(state.event);
  return event == EntityEvent::kPlayerTeleport || event == EntityEvent::kOtherTeleport;
}

void Tracks::advance(const Frame& frame, const FrameTiming& timing) {
  const std::int64_t gap = std::int64_t{frame.number} - newest_;
  const bool follows = newest_ >= 0 && gap > 0 && gap <= std::int64_t{kLongestGap} * timing.divisor;
  present_.clear();
  for (const WireEntity& state : frame.entities) {
    if (state.number >= kMaxEdicts || (!present_.empty() && state.number <= present_.back())) continue;
    Track& track = tracks_[state.number];
    follow(track, state, frame.number, follows && track.seen == newest_ ? static_cast<int>(gap) : 0, timing);
    present_.push_back(state.number);
  }
  newest_ = frame.number;
}

Track& Tracks::operator[](int number) {
  if (number < 0 || number >= kMaxEdicts) number = 0;
  Track& track = tracks_[number];
  if (track.seen < 0) track.state = baselines_[number];
  if (track.seen < 0 || track.seen != newest_) track.old_origin = track.origin();
  return track;
}

}  // namespace bulkhead::view
