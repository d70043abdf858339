#include "host/client/session/predictor.h"

#include <cstdlib>

namespace bulkhead {
namespace {

constexpr std::size_t kMostMoves = 128;  // Past this the player stands still, as the server has gone quiet.
constexpr int kTeleport = 80 * 8;
constexpr int kLowestStair = 6 * 8, kHighestStair = 20 * 8;
constexpr float kSlideSeconds = 0.1F;

int distance(const Shorts3& a, const Shorts3& b) {
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

}  // namespace

void Predictor::Slide::add(const Vec3& more) {
  if (more == Vec3{}) return;
  offset = offset + more;
  seconds_left = kSlideSeconds;
}

void Predictor::Slide::advance(float seconds) {
  offset = seconds < seconds_left ? offset * (1 - seconds / seconds_left) : Vec3{};
  seconds_left = std::max(seconds_left - seconds, 0.F);
}

bool Predictor::is_allowed() const {
  return state_ && (level_.frame.player.move_flags & kPmoveNoPrediction) == 0;
}

void Predictor::move_sent(std::uint32_t packet, const UserCmd& move) {
  if (!state_ || sent_.size() >= kMostMoves) return;
  state_ = after(*state_, move);
  sent_.push_back({packet, move, state_->origin});
}

int Predictor::frame_arrived(std::uint32_t packet) {
  const WirePlayer& player = level_.frame.player;
  int miss = 0;
  for (; !sent_.empty() && sent_.front().packet <= packet; sent_.pop_front()) {
    settled_++;
    if (sent_.front().packet == packet && is_allowed())
      miss = distance(sent_.front().leads_to, player.origin);
  }

  world_.show(level_.frame, level_.slot + 1, level_.configstrings);
  predict_afresh();
  return miss <= kTeleport ? miss : 0;
}

void Predictor::forget_moves(std::uint32_t packet) {
  const auto forgotten = std::erase_if(sent_, [&](const Sent& sent) { return sent.packet <= packet; });
  settled_ += forgotten;
  if (forgotten > 0) predict_afresh();
}

PendingMoves Predictor::pending(const UserCmd& unsent) const {
  PendingMoves pending{settled_, {}};
  for (const Sent& sent : sent_) pending.moves.push_back(sent.move);
  pending.moves.push_back(unsent);
  return pending;
}

void Predictor::predict_afresh() {
  PmoveState state = move_state_of(level_.frame.player);
  for (Sent& sent : sent_) {
    state = after(state, sent.move);
    sent.leads_to = state.origin;
  }

  if (is_allowed() && distance(state_->origin, state.origin) <= kTeleport) {
    error_.add(from_eighths(state_->origin) - from_eighths(state.origin));
    if (shown_) shown_->origin[2] += state.origin[2] - state_->origin[2];  // A lift is no stair.
  } else {
    error_ = stair_ = {};
    shown_.reset();
  }
  state_ = state;
}

std::optional<Vec3> Predictor::origin(const UserCmd& unsent, float seconds) {
  if (!is_allowed()) return std::nullopt;
  const PmoveState shown = unsent.msec > 0 && sent_.size() < kMostMoves ? after(*state_, unsent) : *state_;
  notice_stair(shown);
  error_.advance(seconds);
  stair_.advance(seconds);
  return from_eighths(shown.origin) + error_.offset + stair_.offset;
}

void Predictor::notice_stair(const PmoveState& shown) {
  if (shown_ && (shown.flags & shown_->flags & kPmoveOnGround) != 0) {
    const int rise = shown.origin[2] - shown_->origin[2];
    if (rise >= kLowestStair && rise <= kHighestStair) stair_.add({0, 0, -static_cast<float>(rise) / 8});
  }
  shown_ = shown;
}

}  // namespace bulkhead
