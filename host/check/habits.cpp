#include "host/check/habits.h"

#include <cmath>
#include <numbers>

namespace bulkhead {
namespace {

constexpr int kStatLayouts = 13;  // Its lowest bit shows the mod's menu or scoreboard.
constexpr int kPlayerModel = 255;
constexpr std::uint8_t kFire = 1 | 128;  // The attack button, which also counts as any key.
constexpr std::int16_t kRunning = 400;

// In turns. Mods take more than a few commands a second for a flood.
constexpr int kTurnsPerCourse = 10, kTurnsPerPastime = 8, kTurnsPerTryToJoin = 3;

// Each is done once before any is done again.
constexpr std::string_view kPastimes[] = {
    "cmd weapnext",
    "cmd weapprev",
    "cmd weaplast",
    "cmd use Blaster",
    "cmd use Shotgun",
    "cmd use Rocket Launcher",
    "cmd drop Shotgun",
    "cmd say good game",
    "cmd say_team on my way",
    "cmd inven",
    "cmd invnext",
    "cmd invprev",
    "cmd invuse",
    "cmd invdrop",
    "cmd putaway",
    "cmd score",
    "cmd help",
    "cmd players",
    "cmd wave 1",
    "cmd kill",
    "cmd ready",
    "skin female/athena",
    "skin male/grunt",
    "hand 2",
    "fov 110",
};

// For two sides.
constexpr std::string_view kWaysIn[][2] = {{"cmd join", "cmd join"},
                                           {"cmd team red", "cmd team blue"},
                                           {"cmd team 1", "cmd team 2"},
                                           {"cmd team", "cmd team"}};

std::int16_t angle_of(double across, double along) {
  return static_cast<std::int16_t>(std::lround(std::atan2(across, along) * 32768 / std::numbers::pi));
}

// Towards the nearest other player in the frame, since a mod has much to do when one dies.
std::optional<Shorts3> aim(const LevelState& level) {
  const WirePlayer& own = level.frame.player;
  std::optional<Shorts3> angles;
  double nearest = HUGE_VAL;
  for (const WireEntity& other : level.frame.entities) {
    if (other.models[0] != kPlayerModel || other.solid == 0 || other.number == level.slot + 1) continue;
    const double x = other.origin[0] - own.origin[0], y = other.origin[1] - own.origin[1],
                 z = other.origin[2] - own.origin[2];
    if (std::hypot(x, y, z) >= nearest) continue;
    nearest = std::hypot(x, y, z);
    angles = {static_cast<std::int16_t>(angle_of(-z, std::hypot(x, y)) - own.delta_angles[0]),
              static_cast<std::int16_t>(angle_of(y, x) - own.delta_angles[1]), 0};
  }
  return angles;
}

}  // namespace

Habits::Habits(int seed, int player) : player_(player) {
  std::seed_seq seeds{seed, player};
  dice_.seed(seeds);
}

bool Habits::takes_part(const LevelState& level) {
  const auto type = static_cast<PmoveType>(level.frame.player.move_type);
  return type != PmoveType::kSpectator && type != PmoveType::kFreeze;
}

Habits::Turn Habits::take_turn(const LevelState& level) {
  Turn turn{next_move(level), ""};
  turns_++;
  if (turns_ % kTurnsPerPastime == 0 && (takes_part(level) || roll(4) == 0)) {
    turn.command = next_pastime();
  } else if (turns_ % kTurnsPerTryToJoin == 0 && !takes_part(level)) {
    turn.command = try_to_join(level);
  }
  return turn;
}

UserCmd Habits::next_move(const LevelState& level) {
  if (turns_ % kTurnsPerCourse == 0) {
    course_.angles[1] = static_cast<std::int16_t>(dice_());
    course_.forward = roll(8) == 0 ? -kRunning : kRunning;
    course_.side = static_cast<std::int16_t>((roll(3) - 1) * kRunning / 2);
    hunts_ = roll(4) != 0;
  }
  UserCmd move = course_;
  if (hunts_) move.angles = aim(level).value_or(course_.angles);
  if (roll(8) == 0) move.up = roll(3) == 0 ? -kRunning : kRunning;
  // Respawning takes a fresh press. For one who watches, a press tends to close the menu.
  if (takes_part(level) ? roll(4) != 0 : roll(20) == 0) move.buttons = kFire;
  return move;
}

// No two mods have the same way in, so it tries the common ones at random.
std::string Habits::try_to_join(const LevelState& level) {
  const bool sees_menu = (level.frame.player.stats[kStatLayouts] & 1) != 0;
  if (roll(sees_menu ? 5 : 2) == 0) return std::string(kWaysIn[roll(std::size(kWaysIn))][player_ % 2]);
  if (!sees_menu) return "cmd inven";
  return roll(3) == 0 ? "cmd invnext" : "cmd invuse";
}

std::string Habits::next_pastime() {
  if (pastimes_left_.empty()) pastimes_left_.assign(std::begin(kPastimes), std::end(kPastimes));
  std::swap(pastimes_left_[roll(pastimes_left_.size())], pastimes_left_.back());
  std::string pastime(pastimes_left_.back());
  pastimes_left_.pop_back();
  return pastime;
}

}  // namespace bulkhead
