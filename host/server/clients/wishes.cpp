#include "host/server/clients/wishes.h"

namespace bulkhead {

void Wishes::take(const SettingMessage& setting) {
  using Name = SettingMessage::Name;
  const bool is_on = setting.value != 0;
  if (setting.name == Name::kNoGun) no_gun_ = setting.value;
  if (setting.name == Name::kNoBlend) no_blend_ = is_on;
  if (setting.name == Name::kRecording) recording_ = is_on;
  if (setting.name == Name::kNoGibs) no_gibs_ = is_on;
  if (setting.name == Name::kNoFootsteps) no_footsteps_ = is_on;
  if (setting.name == Name::kNoPrediction) no_prediction_ = is_on;
}

void Wishes::leave_out(WirePlayer& player, const WirePlayer& base, const Dialect& dialect) const {
  constexpr int kKeepsGunModel = 2;
  if (!dialect.has_settings() || recording_) return;
  if (no_gun_ != 0) player.gun = base.gun;
  if (no_gun_ != 0 && no_gun_ != kKeepsGunModel) player.gun_model = base.gun_model;
  if (no_blend_) player.blend = base.blend;
  // A client that predicts takes its view from the mouse.
  if (player.move_type < static_cast<int>(PmoveType::kDead) &&
      (player.move_flags & kPmoveNoPrediction) == 0 && !no_prediction_)
    player.view_angles = base.view_angles;
  if (!no_prediction_) return;
  player.velocity = base.velocity;
  player.move_time = base.move_time;
  player.gravity = base.gravity;
}

}  // namespace bulkhead
