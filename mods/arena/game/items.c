// Pickups. They carry Quake II's class names, so that other people's maps are stocked too.
#include <string.h>

#include "arena.h"

typedef enum { LOOK_HEALTH, LOOK_MEGA, LOOK_ARMOUR, LOOK_ROCKETS, LOOK_LAUNCHER, LOOK_COUNT } Look;

static const struct {
  const char *name, *model, *icon, *sound;
} kLooks[LOOK_COUNT] = {
    [LOOK_HEALTH] = {"Health", "models/arena/health.md2", "arena_health", "arena/health.wav"},
    [LOOK_MEGA] = {"Mega health", "models/arena/mega.md2", "arena_health", "arena/health.wav"},
    [LOOK_ARMOUR] = {"Armour", "models/arena/armour.md2", "arena_armour", "arena/armour.wav"},
    [LOOK_ROCKETS] = {"Rockets", "models/arena/rockets.md2", "arena_rockets", "arena/ammo.wav"},
    [LOOK_LAUNCHER] = {"Rocket launcher", "models/arena/launcher.md2", "arena_rockets", "arena/ammo.wav"},
};

struct Item {
  const char* classname;
  Look look;
  int respawn;  // Seconds.
  int health, health_limit, armour, rockets;
  bool is_launcher;
};

static const Item kItems[] = {
    {"item_health", LOOK_HEALTH, 20, .health = 25, .health_limit = FULL_HEALTH},
    {"item_health_large", LOOK_HEALTH, 20, .health = 25, .health_limit = FULL_HEALTH},
    {"item_health_mega", LOOK_MEGA, 45, .health = 100, .health_limit = 2 * FULL_HEALTH},
    {"item_armor_jacket", LOOK_ARMOUR, 25, .armour = 25},
    {"item_armor_combat", LOOK_ARMOUR, 25, .armour = 50},
    {"item_armor_body", LOOK_ARMOUR, 25, .armour = 100},
    {"ammo_rockets", LOOK_ROCKETS, 20, .rockets = 5},
    {"weapon_rocketlauncher", LOOK_LAUNCHER, 10, .rockets = 5, .is_launcher = true},
};

void items_precache(void) {
  for (int look = 0; look < LOOK_COUNT; ++look) {
    gi.configstring(CS_ITEMS + look, kLooks[look].name);
    gi.imageindex(kLooks[look].icon);
    gi.soundindex(kLooks[look].sound);
  }
}

// Adds up to `limit`, and leaves alone what is already over it.
static int topped_up(int have, int more, int limit) {
  if (have >= limit) return have;
  return have + more < limit ? have + more : limit;
}

bool item_is_useful(const edict_t* ent, const Life* life) {
  const Item* item = ent->item;
  if (!item || ent->solid != SOLID_TRIGGER) return false;
  return life->health < item->health_limit || (item->armour && life->armour < MAX_ARMOUR) ||
         (item->rockets && life->rockets < MAX_ROCKETS) || (item->is_launcher && !life->has_launcher);
}

static void set_present(edict_t* ent, bool is_present) {
  ent->solid = is_present ? SOLID_TRIGGER : SOLID_NOT;
  ent->svflags = is_present ? 0 : SVF_NOCLIENT;
  gi.linkentity(ent);
}

static void item_think(edict_t* ent) {
  if (ent->solid == SOLID_TRIGGER || game.level.frame < ent->due) return;
  set_present(ent, true);
  ent->s.event = EV_ITEM_RESPAWN;
}

static void item_touch(edict_t* ent, edict_t* player) {
  const Item* item = ent->item;
  Life* life = &player->client->life;
  if (!item_is_useful(ent, life)) return;
  const bool had_rockets_to_fire = life->has_launcher && life->rockets > 0;
  life->health = topped_up(life->health, item->health, item->health_limit);
  life->armour = topped_up(life->armour, item->armour, MAX_ARMOUR);
  life->rockets = topped_up(life->rockets, item->rockets, MAX_ROCKETS);
  life->has_launcher |= item->is_launcher;
  if (!had_rockets_to_fire) weapon_select(player, WEAPON_LAUNCHER);

  life->shine = 0.15f;
  life->pickup = hud_cue(kLooks[item->look].icon, 2 * SECOND);
  life->pickup_name = CS_ITEMS + (int)item->look;
  entity_sound(player, CHAN_ITEM, kLooks[item->look].sound);
  ++game.level.pickups;
  ent->due = game.level.frame + item->respawn * SECOND;
  set_present(ent, false);
}

bool item_spawn(edict_t* ent, const char* classname) {
  for (int i = 0; i < COUNT_OF(kItems); ++i) {
    if (strcmp(kItems[i].classname, classname) == 0) ent->item = &kItems[i];
  }
  if (!ent->item) return false;
  ent->s.modelindex = gi.modelindex(kLooks[ent->item->look].model);
  ent->s.effects = EF_ROTATE;
  ent->s.renderfx = RF_GLOW | RF_FULLBRIGHT;
  ent->think = item_think;
  ent->touch = item_touch;
  vec_set(ent->mins, -15, -15, -15);
  vec_set(ent->maxs, 15, 15, 15);

  const vec3_t below = {ent->s.origin[0], ent->s.origin[1], ent->s.origin[2] - 128};
  const trace_t floor = gi.trace(ent->s.origin, ent->mins, ent->maxs, below, ent, MASK_SOLID);
  if (!floor.startsolid) vec_copy(ent->s.origin, floor.endpos);
  set_present(ent, true);
  return true;
}
