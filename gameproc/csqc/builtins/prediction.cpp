// The player's moves, and the physics that the server will run them by.
#include "gameproc/csqc/builtins.h"

namespace bulkhead::csqc {
namespace {

// In `input_buttons`, and in a usercmd.
constexpr int kAttackButton = 1, kJumpButton = 2, kUseButton = 4, kCommandUseButton = 2;
constexpr int kLeastJump = 10, kUsualJump = 200;  // As an upward wish.
constexpr float kDegreesInStep = 360.F / 65536;

int rounded(float number) { return truncate_to_int(std::round(number)); }

Shorts3 shorts_of(const Vec3& vector) {
  const auto along = [&](int axis) { return static_cast<std::int16_t>(rounded(vector[axis])); };
  return {along(0), along(1), along(2)};
}

void get_input_state(Module& module, Call call) {
  const UserCmd* const move = module.outlook.move(call.whole(0));
  call.give(move != nullptr);
  if (move == nullptr) return;
  Vec3 angles;
  for (int axis = 0; axis < 3; axis++)
    angles[axis] =
        static_cast<std::int16_t>(move->angles[axis] + module.outlook.frame.player.delta_angles[axis]) *
        kDegreesInStep;
  Variables& variables = call.variables;
  variables[Global::kInputSeconds].set(move->msec / 1000.0);
  variables[Global::kInputAngles].set(angles);
  variables[Global::kInputWishes].set(Vec3(move->forward, move->side, move->up));
  variables[Global::kInputButtons].set((move->buttons & kAttackButton) |
                                       (move->up >= kLeastJump ? kJumpButton : 0) |
                                       ((move->buttons & kCommandUseButton) != 0 ? kUseButton : 0));
}

UserCmd move_in(Variables& variables) {
  const auto [forward, side, up] = shorts_of(variables[Global::kInputWishes].vector());
  const bool jumps = (variables[Global::kInputButtons].whole() & kJumpButton) != 0;
  return {.msec = static_cast<std::uint8_t>(
              std::clamp(rounded(variables[Global::kInputSeconds].number() * 1000), 0, 255)),
          .buttons = 0,
          .angles = shorts_of(variables[Global::kInputAngles].vector() * (1 / kDegreesInStep)),
          .forward = forward,
          .side = side,
          .up = static_cast<std::int16_t>(jumps && up < kLeastJump ? kUsualJump : up),
          .impulse = 0,
          .lightlevel = 0};
}

// The input's angles have the delta angles in them already.
PmoveState state_in(Variables& variables) {
  return {static_cast<PmoveType>(
              std::clamp(variables[Global::kMoveType].whole(), 0, static_cast<int>(PmoveType::kFreeze))),
          shorts_of(variables[Global::kMoveOrigin].vector() * 8),
          shorts_of(variables[Global::kMoveVelocity].vector() * 8),
          static_cast<std::uint8_t>(variables[Global::kMoveFlags].whole()),
          static_cast<std::uint8_t>(variables[Global::kMoveTime].whole()),
          static_cast<std::int16_t>(variables[Global::kMoveGravity].whole()),
          {}};
}

void publish_state(Variables& variables, const PmoveState& state) {
  variables[Global::kMoveType].set(static_cast<int>(state.type));
  variables[Global::kMoveOrigin].set(from_eighths(state.origin));
  variables[Global::kMoveVelocity].set(from_eighths(state.velocity));
  variables[Global::kMoveFlags].set(state.flags);
  variables[Global::kMoveTime].set(state.time);
  variables[Global::kMoveGravity].set(state.gravity);
}

void run_player_physics(Module& module, Call call) {
  const UserCmd move = move_in(call.variables);
  if (move.msec == 0) return;
  const Pmove step = module.servers_world.after(state_in(call.variables), move, module.outlook.move_style);
  publish_state(call.variables, step.s);
  call.variables[Global::kMoveMins].set(step.mins);
  call.variables[Global::kMoveMaxs].set(step.maxs);
}

constexpr Builtin kPredictionBuiltins[] = {
    {345, "getinputstate", "f:f", get_input_state},
    {347, "runplayerphysics", "-:", run_player_physics, 8 * Builtin::kSlow},
};

}  // namespace

Builtins prediction_builtins() { return kPredictionBuiltins; }

void reset_prediction(Module& module) {
  const PmoveState state = move_state_of(module.outlook.frame.player);
  publish_state(module.variables, state);
  module.variables[Global::kMoveMins].set({-16, -16, -24});
  module.variables[Global::kMoveMaxs].set({16, 16, (state.flags & kPmoveDucked) != 0 ? 4.F : 32.F});
}

}  // namespace bulkhead::csqc
