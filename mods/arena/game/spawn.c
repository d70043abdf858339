// Turns the map's list of entities into edicts. Classes that this game does not know are left out.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

enum { MAX_KEYS = 32, FLAME_FRAMES = 5, SPAWNFLAG_LOOPED = 1, SPAWNFLAG_NOT_IN_DEATHMATCH = 2048 };

struct Keys {
  int count;
  struct {
    char name[MAX_QPATH], value[MAX_QPATH];
  } pairs[MAX_KEYS];
};

const char* key_text(const Keys* keys, const char* name, const char* fallback) {
  for (int i = 0; i < keys->count; ++i) {
    if (strcmp(keys->pairs[i].name, name) == 0) return keys->pairs[i].value;
  }
  return fallback;
}

// The bounds keep whatever a map says safe to convert to an int.
static float read_number(const char* text, char** end) { return clamp(strtof(text, end), -1e7f, 1e7f); }

float key_number(const Keys* keys, const char* name, float fallback) {
  const char* text = key_text(keys, name, NULL);
  return text ? read_number(text, NULL) : fallback;
}

// Reads the next quoted string, cut to fit. False at the end of the entity, or of the text.
static bool read_string(const char** text, char out[MAX_QPATH]) {
  *text += strcspn(*text, "\"}");
  if (**text != '"') return false;
  const size_t length = strcspn(++*text, "\"");
  snprintf(out, MAX_QPATH, "%.*s", (int)length, *text);
  *text += length + ((*text)[length] == '"');
  return true;
}

static bool read_entity(const char** text, Keys* keys) {
  *text += strcspn(*text, "{");
  if (!**text) return false;
  keys->count = 0;
  char name[MAX_QPATH], value[MAX_QPATH];
  while (read_string(text, name) && read_string(text, value)) {
    if (keys->count == MAX_KEYS) continue;
    memcpy(keys->pairs[keys->count].name, name, MAX_QPATH);
    memcpy(keys->pairs[keys->count++].value, value, MAX_QPATH);
  }
  return true;
}

// A letter for each frame, from a (dark) through m (normal): steady, a flicker and a pulse.
static const char* const kLightStyles[] = {"m", "mnmlmonmklmnomlmmnkmo", "ijklmnoppponmlkjii"};

static void spawn_world(const Keys* keys) {
  game.api.edicts[0] = (edict_t){.inuse = true, .solid = SOLID_BSP, .s.modelindex = 1};
  gi.configstring(CS_NAME, key_text(keys, "message", game.level.map));
  gi.configstring(CS_SKY, key_text(keys, "sky", "arena_"));
  for (int style = 0; style < 64; ++style)
    gi.configstring(CS_LIGHTS + style, kLightStyles[style < COUNT_OF(kLightStyles) ? style : 0]);
  char count[16];
  snprintf(count, sizeof count, "%d", game.max_clients);
  gi.configstring(CS_MAXCLIENTS, count);
}

static bool start_spawn(edict_t* ent, const Keys* keys) {
  ent->is_start = true;
  ent->s.angles[YAW] = key_number(keys, "angle", 0);
  return true;
}

static bool wall_spawn(edict_t* ent, const Keys* keys) {
  const char* model = key_text(keys, "model", "");
  if (model[0] != '*') return false;
  ent->solid = SOLID_BSP;
  gi.setmodel(ent, model);
  return true;
}

static bool portal_spawn(edict_t* ent, const Keys* keys) {
  ent->is_portal = true;
  ent->portal = (int)key_number(keys, "style", 0);
  snprintf(ent->link, sizeof ent->link, "%.31s", key_text(keys, "targetname", ""));
  return ent->portal > 0;
}

// Only this game's own loops: another's map names sounds that clients may not have.
static bool speaker_spawn(edict_t* ent, const Keys* keys) {
  const char* noise = key_text(keys, "noise", "");
  if (!((int)key_number(keys, "spawnflags", 0) & SPAWNFLAG_LOOPED) || strncmp(noise, "arena/", 6) != 0)
    return false;
  ent->s.sound = gi.soundindex(noise);
  gi.linkentity(ent);
  return true;
}

static void flame_think(edict_t* ent) { ent->s.frame = (game.level.frame + number_of(ent)) % FLAME_FRAMES; }

static bool flame_spawn(edict_t* ent, const Keys* keys) {
  (void)keys;
  ent->s.modelindex = gi.modelindex("models/arena/flame.md2");
  ent->s.renderfx = RF_FULLBRIGHT;
  ent->think = flame_think;
  gi.linkentity(ent);
  return true;
}

// Each returns whether the entity is to stay.
static const struct {
  const char* classname;
  bool (*spawn)(edict_t* ent, const Keys* keys);
} kClasses[] = {
    {"info_player_deathmatch", start_spawn},
    {"info_player_start", start_spawn},
    {"func_wall", wall_spawn},
    {"func_door", door_spawn},
    {"func_plat", lift_spawn},
    {"func_areaportal", portal_spawn},
    {"target_speaker", speaker_spawn},
    {"misc_flame", flame_spawn},
};

static bool spawn_class(edict_t* ent, const Keys* keys) {
  const char* classname = key_text(keys, "classname", "");
  for (int i = 0; i < COUNT_OF(kClasses); ++i) {
    if (strcmp(kClasses[i].classname, classname) == 0) return kClasses[i].spawn(ent, keys);
  }
  return item_spawn(ent, classname);
}

void spawn_entities(const char* text) {
  Keys keys = {0};
  read_entity(&text, &keys);
  spawn_world(&keys);
  while (read_entity(&text, &keys)) {
    if ((int)key_number(&keys, "spawnflags", 0) & SPAWNFLAG_NOT_IN_DEATHMATCH) continue;
    edict_t* ent = entity_new();
    if (!ent) {
      gi.dprintf("%s has more than %d entities; the rest are left out\n", game.level.map, MAX_EDICTS);
      return;
    }
    char* rest = (char*)key_text(&keys, "origin", "");
    for (int axis = 0; axis < 3; ++axis) ent->s.origin[axis] = read_number(rest, &rest);
    if (!spawn_class(ent, &keys)) entity_free(ent);
  }
}
