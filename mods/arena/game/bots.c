// Bots hold client slots that the server thinks are empty. They run from one thing that they want to the
// next, and shoot at whoever they see on the way.
#include <stdio.h>

#include "arena.h"

enum {
  MOVES_PER_FRAME = 2,
  SIGHT = 1200,
  REACH = 24,  // A waypoint this near is reached.
  JOIN_PATIENCE = 60 * SECOND,
  ROUTE_PATIENCE = 2 * SECOND,
};

static const char* const kNames[] = {"Rivet",   "Gasket", "Piston", "Sprocket",
                                     "Ratchet", "Flange", "Dowel",  "Cotter"};

// Servers hand out the lowest free slot, so bots fill the highest. One comes or goes in each frame.
static void balance_numbers(void) {
  int players = 0, free_slot = -1, bot_slot = -1;
  for (int slot = 0; slot < game.max_clients; ++slot) {
    const gclient_t* client = &game.clients[slot];
    // Not every server reports a client that gives up while it loads.
    const bool is_expected =
        client->role == ROLE_JOINING && game.level.frame - client->role_since < JOIN_PATIENCE;
    players += player_in(slot)->inuse || is_expected;
    if (client->role == ROLE_NOBODY) free_slot = slot;
    if (client->role == ROLE_BOT && bot_slot < 0) bot_slot = slot;
  }
  const int wanted = (int)clamp(game.bots->value, 0, MAX_CLIENTS);
  if (players > wanted && bot_slot >= 0) player_leave(player_in(bot_slot));
  if (players < wanted && free_slot >= 0) {
    const int index = game.max_clients - 1 - free_slot, round = index / COUNT_OF(kNames);
    char name[2 * MAX_NAME];
    snprintf(name, sizeof name, round ? "%s%d" : "%s", kNames[index % COUNT_OF(kNames)], round + 1);
    player_rename(player_in(free_slot), name);
    player_enter(player_in(free_slot), ROLE_BOT);
  }
}

static float skill(void) { return clamp(game.bot_skill->value, 1, 5); }

// The nearest player in sight. One behind the bot goes unnoticed, unless the bot is being hurt.
static edict_t* find_enemy(edict_t* bot) {
  vec3_t eyes, ahead, direction;
  player_eyes(bot, eyes);
  vec_from_angles(ahead, 0, bot->client->ps.viewangles[YAW]);
  edict_t* enemy = NULL;
  float nearest = SIGHT;
  for (int slot = 0; slot < game.max_clients; ++slot) {
    edict_t* other = player_in(slot);
    if (other == bot || !is_alive(other) || other->client->life.floats) continue;
    const float distance = vec_towards(direction, eyes, other->s.origin);
    const bool is_noticed =
        vec_dot(direction, ahead) > 0 || bot->client->life.pain > 0 || other == bot->client->brain.enemy;
    if (distance < nearest && is_noticed &&
        gi.trace(eyes, NULL, NULL, other->s.origin, bot, MASK_SOLID).fraction == 1) {
      enemy = other;
      nearest = distance;
    }
  }
  return enemy;
}

// Mostly a useful item, by chance and nearness. Otherwise anywhere.
static const float* choose_goal(const edict_t* bot) {
  const Life* life = &bot->client->life;
  const float* goal = waypoint_origin(1 + random_below(waypoint_count()));
  if (random_below(4) == 0) return goal;
  float best = 0;
  for (edict_t* ent = entity_after(NULL); ent; ent = entity_after(ent)) {
    if (!item_is_useful(ent, life)) continue;
    const float score = random_between(0, 1) / (1000 + vec_distance(bot->s.origin, ent->s.origin));
    if (score > best) {
      best = score;
      goal = ent->s.origin;
    }
  }
  return goal;
}

static void plan(edict_t* bot) {
  Brain* brain = &bot->client->brain;
  edict_t* enemy = find_enemy(bot);
  if (enemy != brain->enemy) brain->enemy_since = game.level.frame;
  brain->enemy = enemy;
  const bool is_close = enemy && vec_distance(bot->s.origin, enemy->s.origin) < 120;
  weapon_select(bot, is_close ? WEAPON_RIFLE : WEAPON_LAUNCHER);

  const bool is_under_way = brain->route_next < brain->route_length;
  if (waypoint_count() == 0 || (is_under_way && game.level.frame - brain->last_progress < ROUTE_PATIENCE))
    return;
  brain->route_length = waypoints_route(bot->s.origin, choose_goal(bot), brain->route);
  brain->route_next = 0;
  brain->last_progress = game.level.frame;
}

// Which way to go: zero to wait for a lift, and straight on if there is no route.
static void find_heading(edict_t* bot, vec3_t heading) {
  Brain* brain = &bot->client->brain;
  const float* here = bot->s.origin;
  for (; brain->route_next < brain->route_length; ++brain->route_next) {
    const float* next = waypoint_origin(brain->route[brain->route_next]);
    const bool is_far_above = next[2] - here[2] > 40 && bot->client->life.water_level < 2;
    if (is_far_above && brain->route_next > 0) next = waypoint_origin(brain->route[brain->route_next - 1]);
    const vec3_t level = {next[0], next[1], here[2]};
    const float distance = vec_towards(heading, here, level);
    if (is_far_above) vec_scale(heading, heading, fminf(distance / (2 * REACH), 1));
    if (is_far_above || distance > REACH) return;
    brain->last_progress = game.level.frame;
  }
  vec_from_angles(heading, 0, bot->client->ps.viewangles[YAW] + 20);
}

// Rockets go for the feet, where the enemy will be.
static void find_aim(const edict_t* bot, const edict_t* enemy, vec3_t angles) {
  vec3_t eyes, target;
  player_eyes(bot, eyes);
  vec_copy(target, enemy->s.origin);
  if (bot->client->life.weapon == WEAPON_LAUNCHER) {
    vec_advance(target, target, enemy->client->life.velocity,
                0.6f * vec_distance(eyes, target) / ROCKET_SPEED);
    target[2] = enemy->s.origin[2] - 12;
  }
  vec_subtract(target, target, eyes);
  vec_to_angles(angles, target);
  angles[PITCH] += random_between(-6, 6) / skill();
  angles[YAW] += random_between(-14, 14) / skill();
}

static usercmd_t make_command(edict_t* bot) {
  const gclient_t* client = bot->client;
  const Brain* brain = &client->brain;
  vec3_t heading, wanted, angles = {0};
  find_heading(bot, heading);
  vec_to_angles(wanted, heading);
  if (brain->enemy) find_aim(bot, brain->enemy, wanted);

  usercmd_t cmd = {.msec = 1000 / SECOND / MOVES_PER_FRAME};
  const float turn_limit = 10 + 5 * skill();
  for (int axis = PITCH; axis <= YAW; ++axis) {
    const float now = client->ps.viewangles[axis];
    angles[axis] = now + clamp(remainderf(wanted[axis] - now, 360), -turn_limit, turn_limit);
    cmd.angles[axis] = (int16_t)(angle_to_short(angles[axis]) - client->ps.pmove.delta_angles[axis]);
  }

  vec3_t forward, right;
  vec_from_angles(forward, 0, angles[YAW]);
  vec_from_angles(right, 0, angles[YAW] - 90);
  cmd.forwardmove = (int16_t)(RUN_SPEED * vec_dot(heading, forward));
  cmd.sidemove = (int16_t)(RUN_SPEED * vec_dot(heading, right));

  // A jump and a sidestep get it past most of what holds it up, other players included.
  const bool is_held_up =
      game.level.frame - brain->last_progress > SECOND / 2 && vec_dot(heading, heading) > 0.9f;
  if (is_held_up) cmd.sidemove = RUN_SPEED;
  if ((is_held_up && game.level.frame % 2) || game.level.frame - client->life.last_breath > 6 * SECOND)
    cmd.upmove = RUN_SPEED;

  const bool has_reacted = (float)(game.level.frame - brain->enemy_since) >= 7 - skill();
  if (brain->enemy && has_reacted && fabsf(remainderf(wanted[YAW] - angles[YAW], 360)) < 10)
    cmd.buttons = BUTTON_ATTACK;
  return cmd;
}

void bots_frame(void) {
  balance_numbers();
  for (int slot = 0; slot < game.max_clients; ++slot) {
    if (game.clients[slot].role != ROLE_BOT) continue;
    edict_t* bot = player_in(slot);
    if (is_alive(bot)) plan(bot);
    for (int i = 0; i < MOVES_PER_FRAME; ++i) {
      usercmd_t cmd = {.msec = 1000 / SECOND / MOVES_PER_FRAME,
                       .buttons = BUTTON_ATTACK};  // Asks to respawn.
      if (is_alive(bot)) cmd = make_command(bot);
      player_think(bot, &cmd);
    }
  }
}
