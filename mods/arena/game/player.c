// A player's coming and going, and movement. Bots take the same path as humans, with commands of their own
// making.
#include <stdio.h>
#include <string.h>

#include "arena.h"

enum {
  GRAVITY = 800,
  BREATH = 12 * SECOND,
  RESPAWN_EARLIEST = 3 * SECOND / 2,
  RESPAWN_LATEST = 5 * SECOND,
  HARD_LANDING = 300,  // Speeds.
  HARMFUL_LANDING = 700,
  WORLD_FLOOR = -4000,
};

void player_eyes(const edict_t* player, vec3_t eyes) {
  vec_copy(eyes, player->s.origin);
  eyes[2] += player->client->life.eye_height;
}

// Names end up between quotes in the scoreboard, and before a backslash in a configstring.
void player_rename(edict_t* player, const char* name) {
  char* out = player->client->name;
  snprintf(out, MAX_NAME, "%s", name[0] ? name : "unnamed");
  for (; *out; ++out) {
    if (*out < ' ' || *out > '~' || *out == '"' || *out == '\\') *out = '_';
  }
  view_set_skin(number_of(player) - 1);
}

// A random start, favouring those far from everyone. A map with none gives the world, at the origin.
static const edict_t* choose_start(void) {
  const edict_t* best = game.api.edicts;
  float best_score = -1;
  for (edict_t* start = entity_after(NULL); start; start = entity_after(start)) {
    if (!start->is_start) continue;
    float room = 1000;
    for (int slot = 0; slot < game.max_clients; ++slot) {
      if (is_alive(player_in(slot)))
        room = fminf(room, vec_distance(start->s.origin, player_in(slot)->s.origin));
    }
    const float score = room * random_between(0.4f, 1);
    if (score > best_score) {
      best = start;
      best_score = score;
    }
  }
  return best;
}

static void make_room(edict_t* player) {
  edict_t* others[MAX_EDICTS];
  const int count = gi.BoxEdicts(player->absmin, player->absmax, others, MAX_EDICTS, AREA_SOLID);
  for (int i = 0; i < count; ++i) {
    if (others[i] != player) hurt(others[i], player, 1000, HARM_CROWDING);
  }
}

void player_place(edict_t* player, const vec3_t origin, const vec3_t angles) {
  gclient_t* client = player->client;
  vec_copy(player->s.origin, origin);
  vec_copy(player->s.old_origin, origin);
  vec_set(client->life.velocity, 0, 0, 0);
  client->ps.pmove = (pmove_state_t){
      .gravity = client->life.floats ? 0 : GRAVITY, .pm_flags = PMF_TIME_TELEPORT, .pm_time = 14};
  for (int axis = 0; axis < 3; ++axis) {
    client->ps.pmove.delta_angles[axis] =
        (int16_t)(angle_to_short(angles[axis]) - client->command_angles[axis]);
  }
  vec_copy(client->ps.viewangles, angles);
  gi.linkentity(player);
}

static void respawn(edict_t* player) {
  gclient_t* client = player->client;
  const edict_t* start = choose_start();
  const int now = game.level.frame;
  client->life = (Life){.health = FULL_HEALTH,
                        .last_breath = now,
                        .next_shot = now + SECOND / 2,
                        .last_shot = -SECOND,
                        .drawn = now};
  client->brain = (Brain){0};
  client->shows_scores = false;

  vec_copy(player->mins, kPlayerMins);
  vec_copy(player->maxs, kPlayerMaxs);
  player->s.event = EV_PLAYER_TELEPORT;
  player->solid = SOLID_BBOX;
  client->life.eye_height = 22;

  // Maps may set a start a little into the floor.
  const vec3_t origin = {start->s.origin[0], start->s.origin[1], start->s.origin[2] + 9};
  player_place(player, origin, start->s.angles);
  make_room(player);
}

void player_enter(edict_t* player, Role role) {
  gclient_t* client = player->client;
  entity_free(player);
  player->inuse = true;
  player->think = player_frame;
  client->role = role;
  client->frags = client->deaths = client->buttons = client->next_chat = 0;
  memset(client->command_angles, 0,
         sizeof client->command_angles);  // As a client's are after it loads a level.
  respawn(player);
  gi.bprintf(PRINT_HIGH, "%s entered the game\n", client->name);
}

void player_leave(edict_t* player) {
  if (player->inuse) gi.bprintf(PRINT_HIGH, "%s left the game\n", player->client->name);
  for (edict_t* ent = entity_after(NULL); ent; ent = entity_after(ent)) {
    if (ent->owner == player) entity_free(ent);  // Or its rockets would score for the slot's next holder.
  }
  entity_free(player);
  *player->client = (gclient_t){.ps.fov = 90};
}

// Pmove's callback has no argument for who is moving.
static edict_t* moving_player;

static trace_t trace_for_pmove(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end) {
  return gi.trace(start, mins, maxs, end, moving_player,
                  is_alive(moving_player) ? MASK_PLAYERSOLID : MASK_DEADSOLID);
}

// Jumps, landings and splashes, found by comparing the move's result with the state before it.
static void feel_move(edict_t* player, const Life* before, const usercmd_t* cmd) {
  Life* life = &player->client->life;
  if (before->ground && !life->ground && cmd->upmove > 0 && life->water_level == 0) {
    entity_sound(player, CHAN_VOICE, "arena/jump.wav");
  }
  if (before->water_level == 0 && life->water_level > 0) entity_sound(player, CHAN_BODY, "arena/splash.wav");
  const int impact =
      !before->ground && life->ground && life->water_level == 0 ? (int)-before->velocity[2] : 0;
  life->dip = fmaxf(life->dip, fminf((float)impact / 80, 8));
  if (impact > HARD_LANDING) player->s.event = EV_FALLSHORT;
  if (impact > HARMFUL_LANDING) hurt(player, player, (impact - HARMFUL_LANDING) / 10 + 1, HARM_FALLING);
}

static void move(edict_t* player, const usercmd_t* cmd) {
  gclient_t* client = player->client;
  Life* life = &client->life;
  pmove_t pm = {
      .s = client->ps.pmove, .cmd = *cmd, .trace = trace_for_pmove, .pointcontents = gi.pointcontents};
  pm.s.pm_type = is_alive(player) ? PM_NORMAL : PM_DEAD;
  if (cmd->forwardmove || cmd->sidemove || cmd->upmove || !is_alive(player)) life->floats = false;
  pm.s.gravity = life->floats ? 0 : GRAVITY;
  pm.snapinitial = true;  // A lift or a respawn may have moved the player.
  for (int axis = 0; axis < 3; ++axis) {
    pm.s.origin[axis] = to_eighths(player->s.origin[axis]);
    pm.s.velocity[axis] = to_eighths(life->velocity[axis]);
  }
  moving_player = player;
  gi.Pmove(&pm);

  client->ps.pmove = pm.s;
  for (int axis = 0; axis < 3; ++axis) {
    player->s.origin[axis] = pm.s.origin[axis] / 8.0f;
    life->velocity[axis] = pm.s.velocity[axis] / 8.0f;
  }
  vec_copy(player->mins, pm.mins);
  vec_copy(player->maxs, pm.maxs);
  if (is_alive(player)) vec_copy(client->ps.viewangles, pm.viewangles);
  life->eye_height = pm.viewheight;
  life->ground = pm.groundentity;
  life->water_level = pm.waterlevel;
  life->water_type = pm.watertype;
  gi.linkentity(player);
}

static void touch_triggers(edict_t* player) {
  edict_t* triggers[MAXTOUCH];
  const int count = gi.BoxEdicts(player->absmin, player->absmax, triggers, MAXTOUCH, AREA_TRIGGERS);
  for (int i = 0; i < count; ++i) triggers[i]->touch(triggers[i], player);
}

void player_think(edict_t* player, usercmd_t* cmd) {
  gclient_t* client = player->client;
  if (!player->inuse || game.level.intermission_since) return;
  client->buttons = cmd->buttons;
  memcpy(client->command_angles, cmd->angles, sizeof client->command_angles);

  const Life before = client->life;
  move(player, cmd);
  if (is_alive(player)) feel_move(player, &before, cmd);
  if (!is_alive(player)) return;
  touch_triggers(player);
  if (cmd->buttons & BUTTON_ATTACK) weapon_fire(player);
}

void player_frame(edict_t* player) {
  Life* life = &player->client->life;
  const int now = game.level.frame;
  if (game.level.intermission_since) return;
  if (!is_alive(player)) {
    if (now - life->death >= (player->client->buttons & BUTTON_ATTACK ? RESPAWN_EARLIEST : RESPAWN_LATEST))
      respawn(player);
    return;
  }
  if (life->water_level < 3) life->last_breath = now;
  if (now % SECOND == 0 && now - life->last_breath > BREATH) hurt(player, player, 12, HARM_DROWNING);
  if (life->water_type & (CONTENTS_LAVA | CONTENTS_SLIME))
    hurt(player, player, 2 * life->water_level, HARM_BURNING);
  if (player->s.origin[2] < WORLD_FLOOR) hurt(player, player, 1000, HARM_FALLING);
}
