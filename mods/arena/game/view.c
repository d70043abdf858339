// How a player looks to others, and how the world looks to the player. Worked out once a frame, after all has
// moved.
#include <stdio.h>

#include "arena.h"

// The poses of content/models.txt.
enum {
  FRAME_STAND,
  FRAME_RUN,
  RUN_FRAMES = 6,
  FRAME_JUMP = FRAME_RUN + RUN_FRAMES,
  FRAME_CROUCH,
  FRAME_DIE,
  DIE_FRAMES = 4
};

static const char* const kSkins[] = {"red", "blue", "green", "gold", "white", "orange"};

static const char* const kSounds[] = {
    "arena/jump.wav", "arena/splash.wav", "arena/pain.wav", "arena/death.wav", "arena/hit.wav",
    "arena/frag.wav", "arena/door.wav",   "arena/lift.wav", "arena/stop.wav",
};

void view_set_skin(int slot) {
  char text[MAX_QPATH];
  const char* name = slot < game.max_clients ? game.clients[slot].name : "";
  snprintf(text, sizeof text, "%s\\arena/%s", name, kSkins[slot % COUNT_OF(kSkins)]);
  gi.configstring(CS_PLAYERSKINS + slot, text);
}

// Clients download only what is named when they join, so every skin is named, even for an empty slot.
void view_precache(void) {
  for (int slot = 0; slot < MAX_CLIENTS; ++slot) {
    if (slot < COUNT_OF(kSkins) || (slot < game.max_clients && game.clients[slot].role != ROLE_NOBODY))
      view_set_skin(slot);
  }
  for (int i = 0; i < COUNT_OF(kSounds); ++i) gi.soundindex(kSounds[i]);
}

static int pose(const edict_t* player, bool is_running) {
  const Life* life = &player->client->life;
  if (life->health <= 0)
    return FRAME_DIE + (int)fminf((float)(game.level.frame - life->death), DIE_FRAMES - 1);
  if (player->client->ps.pmove.pm_flags & PMF_DUCKED) return FRAME_CROUCH;
  if (!life->ground) return FRAME_JUMP;
  return is_running ? FRAME_RUN + game.level.frame % RUN_FRAMES : FRAME_STAND;
}

// Lays a colour over the tint that is already there.
static void add_tint(float blend[4], float red, float green, float blue, float opacity) {
  if (opacity <= 0) return;
  const float colour[3] = {red, green, blue}, total = blend[3] + (1 - blend[3]) * opacity;
  for (int i = 0; i < 3; ++i) blend[i] += (colour[i] - blend[i]) * opacity / total;
  blend[3] = total;
}

static void tint_view(edict_t* player) {
  player_state_t* ps = &player->client->ps;
  Life* life = &player->client->life;
  vec3_t eyes;
  player_eyes(player, eyes);
  const int liquid = gi.pointcontents(eyes) & MASK_WATER;
  ps->rdflags = liquid ? RDF_UNDERWATER : 0;
  ps->blend[3] = 0;
  if (liquid == CONTENTS_WATER) add_tint(ps->blend, 0.1f, 0.3f, 0.5f, 0.35f);
  if (liquid & ~CONTENTS_WATER) add_tint(ps->blend, 1, 0.3f, 0, 0.6f);
  add_tint(ps->blend, 1, 0, 0, life->pain);
  add_tint(ps->blend, 1, 0.8f, 0.3f, life->shine);
  life->pain = fmaxf(0, life->pain - 0.07f);
  life->shine = fmaxf(0, life->shine - 0.07f);
}

// The view bobs with each step, leans into a sidestep and recovers from kicks. The weapon sways, and rises
// when it is taken up. Aim is not affected.
static void shake_view(edict_t* player, bool is_running) {
  player_state_t* ps = &player->client->ps;
  Life* life = &player->client->life;
  vec3_t right;
  vec_from_angles(right, 0, ps->viewangles[YAW] - 90);
  const float sway = is_running ? sinf((float)(game.level.frame % RUN_FRAMES) * 60 * RADIANS_PER_DEGREE) : 0;
  const float lean = clamp(vec_dot(life->velocity, right) / RUN_SPEED, -1, 1);
  const float lowered = fmaxf(0, 1 - (float)(game.level.frame - life->drawn) / 3);
  for (int axis = 0; axis < 3; ++axis) ps->kick_angles[axis] = clamp(life->kick[axis], -10, 10);
  ps->kick_angles[PITCH] += life->dip / 3;
  ps->kick_angles[ROLL] += 1.25f * lean + 0.3f * sway;
  ps->viewoffset[2] = life->eye_height + 1.2f * fabsf(sway) - life->dip;
  vec_set(ps->gunangles, 30 * lowered + 0.6f * fabsf(sway) + life->dip / 2, 0.9f * sway, sway + 2 * lean);
  vec_scale(life->kick, life->kick, 0.4f);
  life->dip *= 0.4f;
}

void view_update(edict_t* player) {
  player_state_t* ps = &player->client->ps;
  Life* life = &player->client->life;
  if (game.level.intermission_since) {
    ps->pmove.pm_type = PM_FREEZE;
    vec_set(life->velocity, 0, 0, 0);
  }
  // Lifts and blasts act after the player's last move, and the client must predict from their result.
  for (int axis = 0; axis < 3; ++axis) {
    ps->pmove.origin[axis] = to_eighths(player->s.origin[axis]);
    ps->pmove.velocity[axis] = to_eighths(life->velocity[axis]);
  }

  const bool is_running = life->ground && hypotf(life->velocity[0], life->velocity[1]) > 120;
  if (is_running && game.level.frame % 3 == 0 && !player->s.event) player->s.event = EV_FOOTSTEP;
  player->s.modelindex = MODELINDEX_PLAYER;
  player->s.renderfx = RF_MINLIGHT;
  player->s.frame = pose(player, is_running);
  if (is_alive(player))
    vec_set(player->s.angles, remainderf(ps->viewangles[PITCH], 360) / 4, ps->viewangles[YAW], 0);
  shake_view(player, is_running);
  weapon_show(player);
  tint_view(player);
}
