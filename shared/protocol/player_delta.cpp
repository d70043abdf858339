#include "shared/protocol/player_delta.h"

#include "shared/protocol/configstrings.h"

namespace bulkhead {
namespace {

constexpr int extra_bit(int place) { return 16 + place; }
constexpr std::uint32_t kHasStats = 1 << extra_bit(5);

// Calls visit(bit, that field of each player) for each field, in the order of the message.
template <typename Visit, typename... Players>
void for_each_player_field(const Dialect& dialect, const Visit& visit, Players&... players) {
  const auto apart = [&](int bit, int place) { return dialect.has_short_frames() ? extra_bit(place) : bit; };
  visit(0, players.move_type...);
  for (int i = 0; i < 3; i++) visit(i < 2 ? 1 : apart(1, 3), players.origin[i]...);
  for (int i = 0; i < 3; i++) visit(i < 2 ? 2 : apart(2, 2), players.velocity[i]...);
  visit(3, players.move_time...);
  visit(4, players.move_flags...);
  visit(5, players.gravity...);
  visit(6, players.delta_angles...);
  visit(7, players.view_offset...);
  for (int i = 0; i < 3; i++) visit(i < 2 ? 8 : apart(8, 4), players.view_angles[i]...);
  visit(9, players.kick_angles...);
  visit(12, players.gun_model...);
  visit(13, players.gun.frame...);
  visit(apart(13, 0), players.gun.offset...);
  visit(apart(13, 1), players.gun.angles...);
  visit(10, players.blend...);
  visit(11, players.fov...);
  visit(14, players.rdflags...);
}

template <typename Io, typename Player>
void groups(Io io, std::uint32_t bits, Player& player, const Dialect& dialect) {
  for_each_player_field(
      dialect,
      [&](int bit, auto& value) {
        if ((bits >> bit & 1) != 0) io.field(value);
      },
      player);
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

PlayerChanges PlayerChanges::between(const WirePlayer& from, const WirePlayer& to, const Dialect& dialect) {
  PlayerChanges changes;
  for_each_player_field(
      dialect, [&](int bit, const auto& a, const auto& b) { changes.groups |= a != b ? 1U << bit : 0; }, from,
      to);
  for (int i = 0; i < kMaxStats; i++) changes.stats |= to.stats[i] != from.stats[i] ? 1U << i : 0;
  if (changes.stats != 0 || !dialect.has_short_frames()) changes.groups |= kHasStats;
  return changes;
}

void write_player_delta(Writer& out, const PlayerChanges& changes, const WirePlayer& to,
                        const Dialect& dialect) {
  out.word(static_cast<int>(changes.groups));
  groups(Encoding{out}, changes.groups, to, dialect);
  if ((changes.groups & kHasStats) != 0) out.put(changes.stats);
  stats(Encoding{out}, changes.stats, to);
}

WirePlayer read_player_delta(Reader& in, const WirePlayer& from, int extra, const Dialect& dialect) {
  WirePlayer player = from;
  const std::uint32_t bits = in.word() | (dialect.has_short_frames() ? extra << 16 : kHasStats);
  groups(Decoding{in}, bits, player, dialect);
  if ((bits & kHasStats) != 0) stats(Decoding{in}, in.get<std::uint32_t>(), player);
  return player;
}

}  // namespace bulkhead
