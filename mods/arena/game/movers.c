// Doors and lifts: parts of the map that slide between two places, and carry or push players on the way.
#include <stdio.h>
#include <string.h>

#include "arena.h"

enum { ANGLE_UP = -1, ANGLE_DOWN = -2, DOOR_REACH = 96, LIFT_MARGIN = 24 };

static bool is_at(const edict_t* ent, const vec3_t place) { return vec_distance(ent->s.origin, place) == 0; }

// A portal is closed only while it has doors and all of them are shut.
static void update_portals(void) {
  for (edict_t* portal = entity_after(NULL); portal; portal = entity_after(portal)) {
    if (!portal->is_portal) continue;
    int doors = 0, shut = 0;
    for (edict_t* door = entity_after(NULL); door; door = entity_after(door)) {
      if (!door->mover.speed || !door->link[0] || strcmp(door->link, portal->link) != 0) continue;
      ++doors;
      shut += is_at(door, door->mover.rest);
    }
    gi.SetAreaPortalState(portal->portal, doors == 0 || shut < doors);
  }
}

static bool has_visitor(const Mover* mover) {
  edict_t* found[MAX_EDICTS];
  const int count = gi.BoxEdicts(mover->zone_min, mover->zone_max, found, MAX_EDICTS, AREA_SOLID);
  for (int i = 0; i < count; ++i) {
    if (is_alive(found[i])) return true;
  }
  return false;
}

// Players are ignored, since those that ride together move one at a time.
static edict_t* obstacle_at(edict_t* player, const vec3_t origin) {
  const trace_t overlap = gi.trace(origin, player->mins, player->maxs, origin, player, MASK_DEADSOLID);
  return overlap.startsolid ? overlap.ent : NULL;
}

static void place(edict_t* ent, const vec3_t origin) {
  vec_copy(ent->s.origin, origin);
  gi.linkentity(ent);
}

// Moves it, with whoever stands on it or is in its way. If a living player would be squeezed, nothing moves.
static bool push(edict_t* ent, const vec3_t to) {
  vec3_t from, step, shifted;
  vec_copy(from, ent->s.origin);
  vec_subtract(step, to, from);
  place(ent, to);

  edict_t* carried[MAX_CLIENTS];
  int count = 0;
  for (int slot = 0; slot < game.max_clients; ++slot) {
    edict_t* player = player_in(slot);
    if (!player->inuse) continue;
    const bool is_in_the_way = obstacle_at(player, player->s.origin) == ent;
    if (!is_in_the_way && player->client->life.ground != ent) continue;
    vec_advance(shifted, player->s.origin, step, 1);
    if (!obstacle_at(player, shifted)) {
      carried[count++] = player;
    } else if (is_in_the_way && is_alive(player)) {
      place(ent, from);
      return false;
    }
  }
  for (int i = 0; i < count; ++i) {
    vec_advance(shifted, carried[i]->s.origin, step, 1);
    place(carried[i], shifted);
  }
  return true;
}

// Clients know positions to an eighth of a unit, and would mispredict against anything finer.
static void snap(vec3_t point) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = to_eighths(point[axis]) / 8.0f;
}

// A door stays open while anyone is near. A lift returns whoever is on it, and only starts from the bottom.
static void decide(edict_t* ent) {
  Mover* mover = &ent->mover;
  if ((!mover->is_lift || is_at(ent, mover->rest)) && has_visitor(mover)) {
    mover->is_called = true;
    mover->return_at = game.level.frame + mover->hold;
  } else if (!is_at(ent, mover->raised)) {
    mover->return_at = game.level.frame + mover->hold;
  } else if (game.level.frame >= mover->return_at) {
    mover->is_called = false;
  }
}

static void mover_think(edict_t* ent) {
  Mover* mover = &ent->mover;
  decide(ent);
  const float* goal = mover->is_called ? mover->raised : mover->rest;
  if (is_at(ent, goal)) return;

  vec3_t direction, next;
  const float distance = vec_towards(direction, ent->s.origin, goal);
  vec_advance(next, ent->s.origin, direction, fminf(distance, mover->speed / SECOND));
  snap(next);
  const bool was_at_rest = is_at(ent, mover->rest), was_still = was_at_rest || is_at(ent, mover->raised);
  if (!push(ent, next)) {
    mover->is_called = !mover->is_called;
    return;
  }
  if (was_still)
    entity_sound(ent, CHAN_BODY | CHAN_NO_PHS_ADD, mover->is_lift ? "arena/lift.wav" : "arena/door.wav");
  if (is_at(ent, goal)) entity_sound(ent, CHAN_BODY | CHAN_NO_PHS_ADD, "arena/stop.wav");
  if (was_at_rest) ++*(mover->is_lift ? &game.level.lift_rides : &game.level.door_openings);
  if (ent->link[0] && was_at_rest != is_at(ent, mover->rest)) update_portals();
}

// It stays SOLID_NOT until movers_start.
static bool mover_spawn(edict_t* ent, const Keys* keys) {
  const char* model = key_text(keys, "model", "");
  if (model[0] != '*') return false;
  snap(ent->s.origin);
  gi.setmodel(ent, model);
  ent->think = mover_think;
  ent->mover = (Mover){.speed = fmaxf(key_number(keys, "speed", 200), 10), .hold = SECOND};
  vec_copy(ent->mover.rest, ent->s.origin);
  vec_copy(ent->mover.raised, ent->s.origin);
  return true;
}

// It slides along `angle` by its own size, less `lip`.
bool door_spawn(edict_t* ent, const Keys* keys) {
  if (!mover_spawn(ent, keys)) return false;
  Mover* mover = &ent->mover;
  const float angle = key_number(keys, "angle", 0);
  vec3_t direction = {0, 0, angle == ANGLE_UP ? 1 : -1};
  if (angle != ANGLE_UP && angle != ANGLE_DOWN) vec_from_angles(direction, 0, angle);
  const vec3_t extent = {fabsf(direction[0]), fabsf(direction[1]), fabsf(direction[2])};
  vec_advance(mover->raised, mover->rest, direction, vec_dot(extent, ent->size) - key_number(keys, "lip", 8));
  snap(mover->raised);

  const vec3_t reach = {DOOR_REACH, DOOR_REACH, 0};
  vec_advance(mover->zone_min, ent->absmin, reach, -1);
  vec_advance(mover->zone_max, ent->absmax, reach, 1);
  snprintf(ent->link, sizeof ent->link, "%.31s", key_text(keys, "target", ""));
  return true;
}

// A map shows a lift at the top. It rests `height` lower, or else by its own height less `lip`.
bool lift_spawn(edict_t* ent, const Keys* keys) {
  if (!mover_spawn(ent, keys)) return false;
  Mover* mover = &ent->mover;
  mover->is_lift = true;
  mover->rest[2] -= key_number(keys, "height", ent->size[2] - key_number(keys, "lip", 8));
  snap(mover->rest);
  place(ent, mover->rest);
  vec_set(mover->zone_min, ent->absmin[0] + LIFT_MARGIN, ent->absmin[1] + LIFT_MARGIN, ent->absmax[2]);
  vec_set(mover->zone_max, ent->absmax[0] - LIFT_MARGIN, ent->absmax[1] - LIFT_MARGIN, ent->absmax[2] + 8);
  return true;
}

void movers_start(void) {
  for (edict_t* ent = entity_after(NULL); ent; ent = entity_after(ent)) {
    if (!ent->mover.speed) continue;
    ent->solid = SOLID_BSP;
    gi.linkentity(ent);
  }
  update_portals();
}
