#include "shared/protocol/player_delta.h"

#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

// Calls visit(bit, member) for each group, in the order of the message.
template <typename Visit>
void for_each_group(const Visit& visit) {
  visit(0, &WirePlayer::move_type);
  visit(1, &WirePlayer::origin);
  visit(2, &WirePlayer::velocity);
  visit(3, &WirePlayer::move_time);
  visit(4, &WirePlayer::move_flags);
  visit(5, &WirePlayer::gravity);
  visit(6, &WirePlayer::delta_angles);
  visit(7, &WirePlayer::view_offset);
  visit(8, &WirePlayer::view_angles);
  visit(9, &WirePlayer::kick_angles);
  visit(12, &WirePlayer::gun_model);
  visit(13, &WirePlayer::gun);
  visit(10, &WirePlayer::blend);
  visit(11, &WirePlayer::fov);
  visit(14, &WirePlayer::rdflags);
}

template <typename Io, typename Player>
void groups(Io io, int bits, Player& player) {
  for_each_group([&](int bit, auto member) {
    if ((bits >> bit & 1) != 0) io.field(player.*member);
  });
}

template <typename Io, typename Player>
void stats(Io io, std::uint32_t bits, Player& player) {
  for (int i = 0; i < kMaxStats; i++) {
    if ((bits >> i & 1) != 0) io.field(player.stats[i]);
  }
}

WirePlayer::Quarters pack_quarters(const Vec3& value) {
  WirePlayer::Quarters packed;
  for (int i = 0; i < 3; i++)
    packed[i] = static_cast<std::int8_t>(std::clamp(truncate_to_int(value[i] * 4), -128, 127));
  return packed;
}

// Clients disconnect at a field of view that they cannot draw, such as the 0 of a client not yet set up.
std::uint8_t pack_fov(float degrees) {
  constexpr float kUsual = 90, kWidest = 179;
  return static_cast<std::uint8_t>(degrees >= 1 ? std::min(degrees, kWidest) : kUsual);
}

}  // namespace

WirePlayer pack_player(const PlayerState& state) {
  WirePlayer player;
  player.move_type = static_cast<std::uint8_t>(state.pmove.type);
  player.origin = state.pmove.origin;
  player.velocity = state.pmove.velocity;
  player.move_time = state.pmove.time;
  player.move_flags = state.pmove.flags;
  player.gravity = state.pmove.gravity;
  player.delta_angles = state.pmove.delta_angles;
  player.view_offset = pack_quarters(state.viewoffset);
  for (int i = 0; i < 3; i++) {
    player.view_angles[i] = static_cast<std::int16_t>(truncate_to_int(state.viewangles[i] * 65536 / 360));
  }
  player.kick_angles = pack_quarters(state.kick_angles);
  player.gun_model = pack_asset(state.gunindex);
  player.gun = {static_cast<std::uint8_t>(state.gunframe), pack_quarters(state.gunoffset),
                pack_quarters(state.gunangles)};
  for (int i = 0; i < 4; i++) player.blend[i] = std::clamp(truncate_to_int(state.blend[i] * 255), 0, 255);
  player.fov = pack_fov(state.fov);
  player.rdflags = state.rdflags;
  player.stats = state.stats;
  return player;
}

void write_player_delta(Writer& out, const WirePlayer& from, const WirePlayer& to) {
  int group_bits = 0;
  for_each_group([&](int bit, auto member) { group_bits |= to.*member != from.*member ? 1 << bit : 0; });
  out.word(group_bits);
  groups(Encoding{out}, group_bits, to);

  std::uint32_t stat_bits = 0;
  for (int i = 0; i < kMaxStats; i++) stat_bits |= to.stats[i] != from.stats[i] ? 1U << i : 0;
  out.put(stat_bits);
  stats(Encoding{out}, stat_bits, to);
}

WirePlayer read_player_delta(Reader& in, const WirePlayer& from) {
  WirePlayer player = from;
  groups(Decoding{in}, in.word(), player);
  stats(Decoding{in}, in.get<std::uint32_t>(), player);
  return player;
}

}  // namespace bulkhead
