// A whole mod, to start your own from: players spawn, move, chat and fire rockets. It uses the models and
// maps of the bundled game. <bulkhead/game.h> explains every call.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAME_DEFINES_STRUCTS
#include <bulkhead/game.h>

enum {
  SECOND = 10,  // Time is counted in frames.
  ROCKET_DAMAGE = 25,
  ROCKET_SPEED = 700,  // Units a second.
  ROCKET_LIFE = 5 * SECOND,
  RELOAD_TIME = SECOND / 2,
  FULL_HEALTH = 100,
  GRAVITY = 800,
  MAX_STARTS = 64,
};

static const vec3_t kPlayerMins = {-16, -16, -24}, kPlayerMaxs = {16, 16, 32};  // As Pmove has them.
static const char kRocketModel[] = "models/arena/rocket.md2";
static const char kLauncherModel[] = "models/arena/v_launcher.md2";

struct gclient_s {
  GCLIENT_SHARED_FIELDS
  char name[16];
  int16_t command_angles[3];  // Of the last command.
  int next_shot;
};

struct edict_s {
  EDICT_SHARED_FIELDS
  void (*think)(edict_t* self);  // Runs each frame, unless it is null.
  int health;
  vec3_t velocity;  // Of a rocket. A player's is in client->ps.pmove.
  int expiry;
};

typedef struct {
  vec3_t origin;
  float yaw;
} Start;

// All that begins afresh on each map, besides the edicts.
typedef struct {
  int frame;
  Start starts[MAX_STARTS];
  int start_count, next_start;
} Level;

static game_import_t gi;
static game_export_t api;
static edict_t edicts[MAX_EDICTS];
static gclient_t clients[MAX_CLIENTS];
static int max_clients;
static Level level;

// ---- Entities

// Null if all are taken.
static edict_t* new_entity(void) {
  for (int number = max_clients + 1; number < MAX_EDICTS; ++number) {
    if (edicts[number].inuse) continue;
    if (number >= api.num_edicts) api.num_edicts = number + 1;
    edicts[number].inuse = true;
    return &edicts[number];
  }
  return NULL;
}

static void free_entity(edict_t* ent) {
  gi.unlinkentity(ent);
  *ent = (edict_t){.s.number = (int)(ent - edicts), .client = ent->client};
}

// ---- Players

static int slot_of(const edict_t* player) { return (int)(player - edicts) - 1; }

// Clients see from ps.pmove, but others see and hit the edict, so that must follow it.
static void link_player(edict_t* player) {
  for (int axis = 0; axis < 3; ++axis) player->s.origin[axis] = player->client->ps.pmove.origin[axis] / 8.0f;
  gi.linkentity(player);
}

static bool is_taken(const Start* start, edict_t* player) {
  return gi.trace(start->origin, kPlayerMins, kPlayerMaxs, start->origin, player, CONTENTS_MONSTER)
      .startsolid;
}

// The starts take turns. One on which another player stands is passed over, unless all are so.
static const Start* choose_start(edict_t* player) {
  const Start* start = &level.starts[0];
  for (int tries = 0; tries < level.start_count; ++tries) {
    start = &level.starts[level.next_start];
    level.next_start = (level.next_start + 1) % level.start_count;
    if (!is_taken(start, player)) break;
  }
  return start;
}

static void respawn(edict_t* player) {
  const Start* start = choose_start(player);
  pmove_state_t* state = &player->client->ps.pmove;
  *state = (pmove_state_t){.pm_type = PM_NORMAL};
  for (int axis = 0; axis < 3; ++axis) {
    const int facing = axis == YAW ? (int)(start->yaw / 360 * 65536) : 0;
    state->origin[axis] = (int16_t)(start->origin[axis] * 8);
    state->delta_angles[axis] = (int16_t)(facing - player->client->command_angles[axis]);
  }
  memcpy(player->mins, kPlayerMins, sizeof kPlayerMins);
  memcpy(player->maxs, kPlayerMaxs, sizeof kPlayerMaxs);
  player->health = FULL_HEALTH;
  player->s.event = EV_PLAYER_TELEPORT;
  link_player(player);
}

static void hurt(edict_t* victim, edict_t* attacker, int damage) {
  victim->health -= damage;
  gi.bprintf(PRINT_MEDIUM, "%s hit %s for %d\n", attacker->client->name, victim->client->name, damage);
  if (victim->health > 0) return;
  gi.bprintf(PRINT_HIGH, "%s fragged %s\n", attacker->client->name, victim->client->name);
  ++attacker->client->ps.stats[STAT_FRAGS];
  respawn(victim);
}

static void player_think(edict_t* player) { player->client->ps.stats[STAT_HEALTH] = (int16_t)player->health; }

// ---- Rockets

static void rocket_think(edict_t* rocket) {
  vec3_t end;
  for (int axis = 0; axis < 3; ++axis) end[axis] = rocket->s.origin[axis] + rocket->velocity[axis] / SECOND;
  const trace_t hit = gi.trace(rocket->s.origin, NULL, NULL, end, rocket, MASK_SHOT);
  if (hit.fraction == 1 && level.frame < rocket->expiry) {
    memcpy(rocket->s.origin, end, sizeof end);
    gi.linkentity(rocket);
    return;
  }
  if (hit.ent->client) hurt(hit.ent, rocket->owner, ROCKET_DAMAGE);
  gi.WriteByte(svc_temp_entity);
  gi.WriteByte(TE_ROCKET_EXPLOSION);
  gi.WritePosition(hit.endpos);
  gi.multicast(hit.endpos, MULTICAST_PHS);
  free_entity(rocket);
}

static void fire_rocket(edict_t* player) {
  edict_t* rocket = new_entity();
  if (!rocket) return;
  const player_state_t* ps = &player->client->ps;
  const float radians = 3.14159265f / 180;
  const float pitch = ps->viewangles[PITCH] * radians, yaw = ps->viewangles[YAW] * radians;
  const vec3_t aim = {cosf(pitch) * cosf(yaw), cosf(pitch) * sinf(yaw), -sinf(pitch)};
  for (int axis = 0; axis < 3; ++axis) {
    rocket->s.origin[axis] = player->s.origin[axis] + ps->viewoffset[axis];
    rocket->s.angles[axis] = ps->viewangles[axis];
    rocket->velocity[axis] = aim[axis] * ROCKET_SPEED;
  }
  rocket->s.modelindex = gi.modelindex(kRocketModel);
  rocket->s.effects = EF_ROCKET;
  rocket->owner = player;
  rocket->think = rocket_think;
  rocket->expiry = level.frame + ROCKET_LIFE;
  gi.linkentity(rocket);

  gi.WriteByte(svc_muzzleflash);
  gi.WriteShort(player->s.number);
  gi.WriteByte(MZ_ROCKET);
  gi.multicast(player->s.origin, MULTICAST_PHS);
}

// ---- What the server calls for a client

static void client_userinfo_changed(edict_t* player, char* userinfo) {
  char* name = player->client->name;
  const char* key = strstr(userinfo, "\\name\\");
  if (!key || sscanf(key, "\\name\\%15[^\\]", name) != 1) strcpy(name, "unnamed");
}

static qboolean client_connect(edict_t* player, char* userinfo) {
  client_userinfo_changed(player, userinfo);
  return true;
}

static void client_begin(edict_t* player) {
  gclient_t* client = player->client;
  client->ps = (player_state_t){.fov = 90, .gunindex = gi.modelindex(kLauncherModel)};
  client->next_shot = 0;
  memset(client->command_angles, 0, sizeof client->command_angles);

  char skin[MAX_QPATH];
  snprintf(skin, sizeof skin, "%s\\arena/red", client->name);
  gi.configstring(CS_PLAYERSKINS + slot_of(player), skin);
  player->s.modelindex = MODELINDEX_PLAYER;
  player->s.skinnum = slot_of(player);
  player->inuse = true;
  player->solid = SOLID_BBOX;
  player->think = player_think;
  respawn(player);
  gi.bprintf(PRINT_HIGH, "%s entered the game\n", client->name);
}

static void client_disconnect(edict_t* player) {
  gi.bprintf(PRINT_HIGH, "%s left the game\n", player->client->name);
  for (int number = 0; number < api.num_edicts; ++number) {
    if (edicts[number].owner == player) free_entity(&edicts[number]);
  }
  free_entity(player);
}

static void client_command(edict_t* player) {
  if (!player->inuse) return;
  if (strcmp(gi.argv(0), "say") == 0) {
    // The chat prompt sends its line in quotes; the console sends loose words.
    gi.bprintf(PRINT_CHAT, "%s: %.150s\n", player->client->name, gi.argc() == 2 ? gi.argv(1) : gi.args());
  } else {
    gi.cprintf(player, PRINT_HIGH, "Unknown command \"%.32s\"; try say\n", gi.argv(0));
  }
}

// Pmove's callback has no argument for who is moving.
static edict_t* moving_player;

static trace_t trace_for_pmove(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end) {
  return gi.trace(start, mins, maxs, end, moving_player, MASK_PLAYERSOLID);
}

static void client_think(edict_t* player, usercmd_t* cmd) {
  gclient_t* client = player->client;
  pmove_t move = {
      .s = client->ps.pmove, .cmd = *cmd, .trace = trace_for_pmove, .pointcontents = gi.pointcontents};
  move.s.gravity = GRAVITY;
  moving_player = player;
  gi.Pmove(&move);

  client->ps.pmove = move.s;
  client->ps.viewoffset[2] = move.viewheight;
  memcpy(client->ps.viewangles, move.viewangles, sizeof move.viewangles);
  memcpy(client->command_angles, cmd->angles, sizeof cmd->angles);
  memcpy(player->mins, move.mins, sizeof move.mins);
  memcpy(player->maxs, move.maxs, sizeof move.maxs);
  player->s.angles[YAW] = move.viewangles[YAW];
  link_player(player);

  if ((cmd->buttons & BUTTON_ATTACK) && level.frame >= client->next_shot) {
    client->next_shot = level.frame + RELOAD_TIME;
    fire_rocket(player);
  }
}

// ---- What the server calls for the game

// The keys of one of the map's entities that this mod cares for.
typedef struct {
  char classname[MAX_QPATH];
  Start place;
  int style;
} MapEntity;

// Reads the next { "key" "value" ... } and moves `text` past it. False when there is none.
static bool read_entity(const char** text, MapEntity* entity) {
  const char* at = strchr(*text, '{');
  if (!at) return false;
  *entity = (MapEntity){0};
  char strings[2][MAX_QPATH];  // A key and its value.
  for (int count = 0; *(at += strcspn(at, "\"}")) == '"'; ++count) {
    const int length = (int)strcspn(++at, "\"");
    snprintf(strings[count % 2], MAX_QPATH, "%.*s", length, at);
    at += length + (at[length] == '"');
    if (count % 2 == 0) continue;

    char *key = strings[0], *value = strings[1];
    if (strcmp(key, "classname") == 0) memcpy(entity->classname, value, MAX_QPATH);
    if (strcmp(key, "angle") == 0) entity->place.yaw = strtof(value, NULL);
    if (strcmp(key, "style") == 0) entity->style = (int)strtol(value, NULL, 10);
    if (strcmp(key, "origin") == 0) {
      for (int axis = 0; axis < 3; ++axis) entity->place.origin[axis] = strtof(value, &value);
    }
  }
  *text = at;
  return true;
}

// Doors, lifts and items are left out. Doorways are therefore always open, and so must their portals be.
static void spawn(const MapEntity* entity) {
  if (strcmp(entity->classname, "info_player_deathmatch") == 0 && level.start_count < MAX_STARTS) {
    Start* start = &level.starts[level.start_count++];
    *start = entity->place;
    start->origin[2] += 9;  // Maps may set a start a little into the floor.
  } else if (strcmp(entity->classname, "func_areaportal") == 0) {
    gi.SetAreaPortalState(entity->style, true);
  }
}

static void spawn_entities(const char* map, const char* entities, const char* spawn_point) {
  (void)spawn_point;
  level = (Level){0};
  for (int number = 0; number < MAX_EDICTS; ++number) edicts[number] = (edict_t){.s.number = number};
  for (int slot = 0; slot < max_clients; ++slot) edicts[slot + 1].client = &clients[slot];
  edicts[0] = (edict_t){.inuse = true, .solid = SOLID_BSP, .s.modelindex = 1};
  api.num_edicts = max_clients + 1;

  gi.configstring(CS_NAME, map);
  gi.configstring(CS_SKY, "arena_");
  gi.configstring(CS_LIGHTS, "m");
  gi.configstring(CS_MAXCLIENTS, gi.cvar("maxclients", NULL, 0)->string);
  gi.configstring(CS_STATUSBAR, "yb -32 xv 0 hnum xr -58 yt 8 num 3 14");  // Stat 14 is STAT_FRAGS.
  gi.modelindex(kRocketModel);
  gi.modelindex(kLauncherModel);

  MapEntity entity;
  while (read_entity(&entities, &entity)) spawn(&entity);
  if (level.start_count == 0) gi.dprintf("%s has no info_player_deathmatch; players start at 0 0 0\n", map);
}

static void run_frame(void) {
  ++level.frame;
  for (int number = 0; number < api.num_edicts; ++number) {
    edict_t* ent = &edicts[number];
    memcpy(ent->s.old_origin, ent->s.origin, sizeof ent->s.origin);
    if (ent->think) ent->think(ent);
  }
}

static void server_command(void) {
  gi.cprintf(NULL, PRINT_HIGH, "Frame %d; a rocket does %d damage\n", level.frame, ROCKET_DAMAGE);
}

static void init(void) {
  max_clients = (int)gi.cvar("maxclients", "8", CVAR_SERVERINFO | CVAR_LATCH)->value;
  api.edicts = edicts;
  api.edict_size = sizeof(edict_t);
  api.num_edicts = max_clients + 1;
  api.max_edicts = MAX_EDICTS;
}

// This mod allocates nothing and saves nothing, but the server needs something to call.
static void shut_down(void) {}
static void skip_file(const char* file) { (void)file; }
static void skip_game_file(const char* file, qboolean autosave) {
  (void)file;
  (void)autosave;
}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  api = (game_export_t){
      .apiversion = GAME_API_VERSION,
      .Init = init,
      .Shutdown = shut_down,
      .SpawnEntities = spawn_entities,
      .WriteGame = skip_game_file,
      .ReadGame = skip_file,
      .WriteLevel = skip_file,
      .ReadLevel = skip_file,
      .ClientConnect = client_connect,
      .ClientBegin = client_begin,
      .ClientUserinfoChanged = client_userinfo_changed,
      .ClientDisconnect = client_disconnect,
      .ClientCommand = client_command,
      .ClientThink = client_think,
      .RunFrame = run_frame,
      .ServerCommand = server_command,
  };
  return &api;
}
