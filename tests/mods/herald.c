// A mod with things to tell a client module. Its players walk as in any game.
//
// From kFirstThing on it has kThings entities, which are ordinary ones too. Each sends its own count, which
// goes up in every frame until it reaches the cvar herald_count. The verbs of `sv` are in server_command().
#include <stdlib.h>
#include <string.h>

#define GAME_DEFINES_STRUCTS
#include "bulkhead/game.h"
// After game.h, whose types it uses.
#include "bulkhead/extensions.h"

enum { kEdicts = 128, kFirstThing = 20, kThings = 40, kPadding = 60 };

struct gclient_s {
  GCLIENT_SHARED_FIELDS
  char motto[20];
};

struct edict_s {
  EDICT_SHARED_FIELDS
  send_entity_t send;
  int count;
  float worth;
  qboolean is_secret;
};

static game_import_t gi;
static game_export_t ge;
static gclient_t clients[8];
static const csqc_import_t* csqc;

static qboolean send_thing(edict_t* thing, edict_t* viewer) {
  gi.WriteShort(thing->count);
  gi.WriteByte((int)(viewer - ge.edicts));
  for (int i = 0; i < kPadding; i++) gi.WriteByte(0);
  return !thing->is_secret;
}

static qboolean send_successor(edict_t* thing, edict_t* viewer) {
  return send_thing(thing, viewer) && thing->inuse;
}

static void init(void) {
  ge.edicts = gi.TagMalloc(kEdicts * sizeof(edict_t), TAG_GAME);
  ge.max_edicts = ge.num_edicts = kEdicts;
  csqc = GetExtension("EXT_CSQC");
  csqc->SetEntityFields(offsetof(edict_t, send), offsetof(edict_t, count));
  csqc->AddStat(32, STAT_TYPE_WHOLE, offsetof(edict_t, worth));
  csqc->AddStat(33, STAT_TYPE_BITS, offsetof(edict_t, worth));
  csqc->AddClientStat(124, STAT_TYPE_STRING, offsetof(gclient_t, motto));
  gi.dprintf("refusals: %d %d %d\n", csqc->AddStat(31, STAT_TYPE_BITS, 0),
             csqc->AddStat(126, STAT_TYPE_BITS, 0), GetExtension("EXT_NONE") != NULL);
}

static void spawn_entities(const char* map, const char* entities, const char* spawn_point) {
  (void)map, (void)entities, (void)spawn_point;
  memset(ge.edicts, 0, kEdicts * sizeof(edict_t));
  for (int i = 0; i < 8; i++) ge.edicts[i + 1].client = &clients[i];
  for (int i = 0; i < kThings; i++) {
    edict_t* thing = &ge.edicts[kFirstThing + i];
    *thing =
        (edict_t){.s = {.origin = {-100, (float)i, 24}, .modelindex = 255}, .inuse = 1, .send = send_thing};
    gi.linkentity(thing);
  }
}

static void run_frame(void) {
  for (edict_t* thing = &ge.edicts[kFirstThing]; thing < &ge.edicts[kFirstThing + kThings]; thing++) {
    if ((float)thing->count < gi.cvar("herald_count", "0", 0)->value) thing->count++;
  }
}

static qboolean client_connect(edict_t* player, char* userinfo) { return player != NULL && userinfo != NULL; }

static void client_begin(edict_t* player) {
  *player->client =
      (gclient_t){.ps = {.pmove = {.origin = {-288 * 8, 0, 24 * 8 + 1}, .gravity = 800}, .fov = 90},
                  .motto = "more than sixteen"};
  player->inuse = 1;
  player->worth = 12.75f;
  gi.dprintf("began: %d\n", (int)(player - ge.edicts));
}

static trace_t trace_world(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end) {
  return gi.trace(start, mins, maxs, end, NULL, MASK_SOLID);
}

static void client_think(edict_t* player, usercmd_t* command) {
  pmove_t move = {.s = player->client->ps.pmove,
                  .cmd = *command,
                  .trace = trace_world,
                  .pointcontents = gi.pointcontents};
  gi.Pmove(&move);
  player->client->ps.pmove = move.s;
}

static void client_command(edict_t* player) {
  gi.dprintf("command of %d: %s\n", (int)(player - ge.edicts), gi.argv(0));
}

static qboolean is(const char* verb) { return strcmp(gi.argv(1), verb) == 0; }

static void server_command(void) {
  edict_t *player = &ge.edicts[1], *thing = &ge.edicts[kFirstThing + strtol(gi.argv(2), NULL, 10) % kThings];
  if (is("crash")) abort();
  if (is("remove")) thing->inuse = thing->s.modelindex = 0;
  if (is("replace")) thing->send = send_successor;
  if (is("hide")) thing->is_secret = ++thing->count != 0;
  if (is("viewing")) gi.dprintf("viewing: %d %d\n", csqc->HasModule(player), csqc->HasModule(player + 1));
  if (is("tell")) {
    gi.cprintf(player, PRINT_HIGH, "half a ");
    gi.cprintf(player, PRINT_HIGH, "line\n");
    gi.centerprintf(player, "middle");
    gi.WriteByte(svc_stufftext);
    gi.WriteString("echo stuffed\n");
    gi.unicast(player, 1);
  }
  if (is("times")) {
    frame_times_t times;
    ((const timescale_import_t*)GetExtension("TIMESCALE"))->GetFrameTimes(&times);
    gi.dprintf("times: %g %g %g %d\n", times.timescale, times.frametime, times.org_frametime,
               times.cpu_frametime > 0);
  }
}

static void shut_down(void) {}
static void client_leave(edict_t* player) { player->inuse = 0; }
static void client_change(edict_t* player, char* userinfo) { (void)player, (void)userinfo; }

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  ge = (game_export_t){.apiversion = GAME_API_VERSION,
                       .Init = init,
                       .Shutdown = shut_down,
                       .SpawnEntities = spawn_entities,
                       .ClientConnect = client_connect,
                       .ClientBegin = client_begin,
                       .ClientUserinfoChanged = client_change,
                       .ClientDisconnect = client_leave,
                       .ClientCommand = client_command,
                       .ClientThink = client_think,
                       .RunFrame = run_frame,
                       .ServerCommand = server_command,
                       .edict_size = sizeof(edict_t)};
  return &ge;
}
