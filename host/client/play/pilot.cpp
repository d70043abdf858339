#include "host/client/play/pilot.h"

namespace bulkhead {
namespace {

constexpr float kLightLevels = 150;  // For normal light.
// After this long without a frame, a server that goes on acknowledging moves is paused, and throws them away.
constexpr Duration kFrameOverdue = std::chrono::milliseconds(300);

}  // namespace

Pilot::Pilot(Facilities& facilities, Controls& controls, Connection& connection, const Map& map,
             const LevelState& level)
    : facilities_(facilities),
      controls_(controls),
      connection_(connection),
      level_(level),
      predictor_(map, level) {
  controls.reset_view();
}

void Pilot::advance(Tick tick, Outlook outlook, Moment& moment) {
  const WirePlayer& player = level_.frame.player;
  controls_.advance(tick.real, tick.game(), player.delta_angles);
  // By game time: under a low timescale, moves of a millisecond would lose their speed to rounding.
  if (controls_.move_so_far().msec >= 1000 / facilities_.settings.max_packets.integer()) send_move(outlook);

  const std::optional<Vec3> origin = predictor_.origin(controls_.move_so_far(), tick.game());
  if (facilities_.settings.predict.is_on()) moment.origin = origin;
  if (player.move_type < static_cast<int>(PmoveType::kDead)) moment.angles = controls_.view_angles();
}

void Pilot::send_move(Outlook outlook) {
  UserCmd move = controls_.take_move();
  move.lightlevel = std::clamp(truncate_to_int(outlook.light * kLightLevels), 0, 255);
  const std::uint32_t packet = connection_.send_move(move, outlook.last_frame, facilities_.now);
  predictor_.move_sent(packet, move);
  sent_at_[packet % sent_at_.size()] = facilities_.now;
}

void Pilot::packet_read(const Netchan::Incoming& packet, bool had_frame) {
  const Time now = facilities_.now;
  if (!had_frame) {
    if (level_.has_frame() && now - last_frame_at_ > kFrameOverdue)
      predictor_.forget_moves(packet.acknowledged);
    return;
  }
  last_frame_at_ = now;
  if (const Time sent = std::exchange(sent_at_[packet.acknowledged % sent_at_.size()], {}); sent != Time{}) {
    facilities_.hud.graphs().add_packet(now - sent, static_cast<int>(std::min(packet.lost, 100U)),
                                        level_.frame.withheld);
  }
  const int miss = predictor_.frame_arrived(packet.acknowledged);
  if (miss == 0) return;
  misses_++;
  if (facilities_.settings.show_misses.is_on()) {
    facilities_.output.line("Prediction missed by {} units in frame {}", miss / 8.0, level_.frame.number);
  }
}

}  // namespace bulkhead
