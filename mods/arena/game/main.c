// What the server calls.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

game_import_t gi;
Game game;

static void init(void) {
  game.bots = gi.cvar("bots", "4", CVAR_SERVERINFO);
  game.bot_skill = gi.cvar("bot_skill", "2", 0);
  game.fraglimit = gi.cvar("fraglimit", "20", CVAR_SERVERINFO);
  game.timelimit = gi.cvar("timelimit", "10", CVAR_SERVERINFO);
  game.maplist = gi.cvar("maplist", "", 0);
  game.cheats = gi.cvar("cheats", "0", CVAR_SERVERINFO | CVAR_LATCH);
  gi.cvar("gamename", "arena", CVAR_SERVERINFO | CVAR_LATCH);

  char features[16];
  snprintf(features, sizeof features, "%d", GMF_PROPERINUSE | GMF_WANT_ALL_DISCONNECTS);
  gi.cvar_forceset("g_features", features);

  game.max_clients =
      (int)clamp(gi.cvar("maxclients", "8", CVAR_SERVERINFO | CVAR_LATCH)->value, 1, MAX_CLIENTS);
  game.clients = gi.TagMalloc(game.max_clients * (int)sizeof(gclient_t), TAG_GAME);
  game.api.edicts = gi.TagMalloc(MAX_EDICTS * (int)sizeof(edict_t), TAG_GAME);
  game.api.max_edicts = MAX_EDICTS;
  game.api.num_edicts = game.max_clients + 1;
  readout_declare();
}

static void shut_down(void) {
  gi.FreeTags(TAG_LEVEL);
  gi.FreeTags(TAG_GAME);
}

static void start_level(const char* map, const char* entities, const char* spawn_point) {
  (void)spawn_point;
  gi.FreeTags(TAG_LEVEL);
  game.level = (Level){0};
  snprintf(game.level.map, sizeof game.level.map, "%s", map);
  memset(game.api.edicts, 0, MAX_EDICTS * sizeof(edict_t));
  game.api.num_edicts = game.max_clients + 1;

  // Humans stay connected and begin again. Bots are made afresh.
  for (int slot = 0; slot < game.max_clients; ++slot) {
    gclient_t* client = player_in(slot)->client = &game.clients[slot];
    client->role = client->role == ROLE_HUMAN || client->role == ROLE_JOINING ? ROLE_JOINING : ROLE_NOBODY;
    client->role_since = 0;
  }

  view_precache();
  hud_precache();
  weapons_precache();
  items_precache();
  spawn_entities(entities);
  waypoints_build();  // Before doors are linked, so that routes lead through them.
  movers_start();
}

static void run_frame(void) {
  crash_if_spoilt();
  ++game.level.frame;
  for (edict_t* ent = entity_after(NULL); ent; ent = entity_after(ent))
    vec_copy(ent->s.old_origin, ent->s.origin);
  if (!game.level.intermission_since) bots_frame();
  for (edict_t* ent = entity_after(NULL); ent; ent = entity_after(ent)) {
    if (ent->think) ent->think(ent);
  }
  match_frame();
  hud_frame();
  readout_frame();
  for (int slot = 0; slot < game.max_clients; ++slot) {
    if (!player_in(slot)->inuse) continue;
    view_update(player_in(slot));
    hud_update(player_in(slot));
  }
}

// Copies a key's value out of \key\value\key\value, cut to fit.
static void read_userinfo(const char* userinfo, const char* key, char* value, size_t size) {
  value[0] = '\0';
  while (*userinfo == '\\') {
    const char* name = userinfo + 1;
    const size_t name_length = strcspn(name, "\\");
    if (!name[name_length]) return;
    const char* text = name + name_length + 1;
    userinfo = text + strcspn(text, "\\");
    if (name_length == strlen(key) && strncmp(name, key, name_length) == 0) {
      snprintf(value, size, "%.*s", (int)(userinfo - text), text);
      return;
    }
  }
}

static void client_userinfo_changed(edict_t* player, char* userinfo) {
  char value[MAX_NAME];
  read_userinfo(userinfo, "name", value, sizeof value);
  player_rename(player, value);
  read_userinfo(userinfo, "fov", value, sizeof value);
  const float fov = strtof(value, NULL);
  player->client->ps.fov = fov >= 1 && fov <= 160 ? fov : 90;
}

// The server knows nothing of bots, so the slot that it picks may hold one. It may also hold the same human,
// who is reconnecting.
static qboolean client_connect(edict_t* player, char* userinfo) {
  player_leave(player);
  player->client->role = ROLE_JOINING;
  player->client->role_since = game.level.frame;
  client_userinfo_changed(player, userinfo);
  return true;
}

static void client_begin(edict_t* player) { player_enter(player, ROLE_HUMAN); }

// A deathmatch has nothing to save.
static void skip_file(const char* file) { (void)file; }

static void skip_game_file(const char* file, qboolean autosave) {
  (void)file;
  (void)autosave;
}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  game.api = (game_export_t){
      .apiversion = GAME_API_VERSION,
      .Init = init,
      .Shutdown = shut_down,
      .SpawnEntities = start_level,
      .WriteGame = skip_game_file,
      .ReadGame = skip_file,
      .WriteLevel = skip_file,
      .ReadLevel = skip_file,
      .ClientConnect = client_connect,
      .ClientBegin = client_begin,
      .ClientUserinfoChanged = client_userinfo_changed,
      .ClientDisconnect = player_leave,
      .ClientCommand = client_command,
      .ClientThink = player_think,
      .RunFrame = run_frame,
      .ServerCommand = server_command,
      .edict_size = sizeof(edict_t),
  };
  return &game.api;
}
