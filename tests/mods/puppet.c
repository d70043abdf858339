#include "puppet.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef PUPPET_API
#define PUPPET_API GAME_API_VERSION
#endif

game_import_t gi;
game_export_t ge;
int crowd_size, puppet_flies;

static gclient_t clients[256];
static int max_clients, frames;

static int number_of(const edict_t* edict) { return (int)(edict - ge.edicts); }

static void maybe_fault(const char* name) {
  if (strcmp(gi.cvar("puppet_fault", "", 0)->string, name) == 0) crash();
}

void allocate_edicts(void) { ge.edicts = gi.TagMalloc(kPuppetEdicts * sizeof(edict_t), TAG_GAME); }

static void init(void) {
  max_clients = (int)gi.cvar("maxclients", "4", CVAR_LATCH)->value;
  gi.dprintf("call: Init for %d\n", max_clients);
  maybe_fault("Init");
  while (gi.cvar("puppet_hang", "0", 0)->value != 0) sleep(1);
  gi.cvar_forceset("g_features", gi.cvar("puppet_features", "0", 0)->string);
  if (gi.cvar("puppet_maxclients", NULL, 0) != NULL) gi.cvar_forceset("maxclients", "3");
  allocate_edicts();
  ge.edict_size = sizeof(edict_t);
  ge.max_edicts = ge.num_edicts = kPuppetEdicts;
}

static void shut_down(void) {
  gi.dprintf("call: Shutdown\n");
  maybe_fault("Shutdown");
}

static void spawn_entities(const char* map, const char* entities, const char* spawn_point) {
  gi.dprintf("call: SpawnEntities %s at [%s], mapname [%s], %s entities\n", map, spawn_point,
             gi.cvar("mapname", "", 0)->string, strstr(entities, "replaced") != NULL ? "replaced" : "own");
  if (strcmp(map, "cursed") == 0) gi.error("no spawn point on %s", map);
  memset(ge.edicts, 0, kPuppetEdicts * sizeof(edict_t));
  ge.edicts[0].inuse = 1;
  ge.edicts[0].solid = SOLID_BSP;
  for (int i = 0; i < max_clients; i++) ge.edicts[i + 1].client = &clients[i];
  crowd_size = frames = 0;
}

static void write_level(const char* file) {
  FILE* out = fopen(file, "w");
  if (out == NULL) gi.error("cannot write %s", file);
  fprintf(out, "%s", gi.cvar("mapname", "", 0)->string);
  fclose(out);
  gi.dprintf("call: WriteLevel, player 1 in use: %d\n", ge.edicts[1].inuse);
  maybe_fault("WriteLevel");
}

static void read_level(const char* file) {
  char saved[64] = "";
  FILE* in = fopen(file, "r");
  if (in == NULL || fgets(saved, sizeof saved, in) == NULL) gi.error("cannot read %s", file);
  fclose(in);
  gi.dprintf("call: ReadLevel %s after %d frames\n", saved, frames);
}

static qboolean client_connect(edict_t* player, char* userinfo) {
  gi.dprintf("call: ClientConnect %d %s extra %s\n", player->s.number, userinfo,
             userinfo + strlen(userinfo) + 1);
  if (strstr(userinfo, "crasher") != NULL) crash();
  while (strstr(userinfo, "hanger") != NULL) sleep(1);
  if (strstr(userinfo, "banned") == NULL) return 1;
  snprintf(userinfo, MAX_INFO_STRING, "\\rejmsg\\You are banned.");
  return 0;
}

static void client_userinfo_changed(edict_t* player, char* userinfo) {
  gi.dprintf("call: ClientUserinfoChanged %d %s\n", number_of(player), userinfo);
  char* rude = strstr(userinfo, "rude");
  if (rude != NULL) memset(rude, '*', 4);
}

static void client_begin(edict_t* player) {
  gi.dprintf("call: ClientBegin %d\n", number_of(player));
  if (number_of(player) == 2) maybe_fault("SecondBegin");
  if (strcmp(gi.cvar("mapname", "", 0)->string, gi.cvar("puppet_closed", "", 0)->string) == 0)
    gi.error("no spawn point");
  *player->client = (gclient_t){.clientNum = number_of(player) - 1, .ps.pmove.origin = {-288 * 8, 0, 24 * 8}};
  player->inuse = 1;
  player->s.modelindex = 255;
  player->s.origin[0] = -288;
  player->s.origin[2] = 24;
  gi.linkentity(player);
}

static void client_disconnect(edict_t* player) {
  gi.dprintf("call: ClientDisconnect %d\n", number_of(player));
  maybe_fault("ClientDisconnect");
  player->inuse = player->s.modelindex = 0;
}

static void client_think(edict_t* player, usercmd_t* move) {
  state_move(number_of(player));
  player->client->ps.stats[kStatMoves]++;
  player->client->ps.stats[kStatLastMove] = move->lightlevel;
  if (!puppet_flies) return;
  pmove_t flight = {.s.pm_type = PM_SPECTATOR, .cmd = {.msec = 50, .forwardmove = 300}};
  gi.Pmove(&flight);
  player->client->ps.stats[kStatFlight] = flight.s.origin[0];
}

static void run_frame(void) {
  if (++frames > 2) maybe_fault("RunFrame");
  if (frames == (int)gi.cvar("puppet_doom", "0", 0)->value) crash();
  state_frame();
  for (int i = 0; i < max_clients; i++) {
    clients[i].ps.stats[kStatFrames] = (int16_t)frames;
    clients[i].ps.stats[kStatPing] = (int16_t)clients[i].ping;
    clients[i].ping = -1;
  }
  for (int i = 0; i < crowd_size; i++) {
    edict_t* edict = &ge.edicts[kPuppetEdicts - 1 - i];
    edict->inuse = edict->s.modelindex = 1;
    edict->s.origin[0] = (float)(-288 + frames % 2);
    edict->s.origin[1] = (float)i * 0.25f + (float)(frames % 2);
    edict->s.origin[2] = (float)(24 + frames % 2);
    edict->s.frame = edict->s.skinnum = frames;
    gi.linkentity(edict);
  }
}

static void client_command(edict_t* player) {
  gi.dprintf("call: ClientCommand %d %s [%s]\n", number_of(player), gi.argv(0), gi.args());
  obey(0);
}

static void server_command(void) { obey(1); }

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  ge = (game_export_t){.apiversion = PUPPET_API,
                       .Init = init,
                       .Shutdown = shut_down,
                       .SpawnEntities = spawn_entities,
                       .WriteLevel = write_level,
                       .ReadLevel = read_level,
                       .ClientConnect = client_connect,
                       .ClientBegin = client_begin,
                       .ClientUserinfoChanged = client_userinfo_changed,
                       .ClientDisconnect = client_disconnect,
                       .ClientCommand = client_command,
                       .ClientThink = client_think,
                       .RunFrame = run_frame,
                       .ServerCommand = server_command};
  return &ge;
}
