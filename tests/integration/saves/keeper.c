// A mod with savegames that are as careless as id's: they hold addresses, and no write is checked.
//
// `sv set GOLD MARK` sets a number of the game's and one of the level's, and `sv show` prints them. `sv doom`
// makes every frame crash, and `sv kill` kills the first player. Cvars: keeper_fault names an export that
// fails, and keeper_ballast pads game.ssv with that many random bytes. With keeper_ledger, ReadGame needs a
// file that WriteGame has put beside the save.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bulkhead/game.h"

enum { kSlots = 4, kEdicts = 8, kStatHealth = 1, kStatGold = 20, kStatMark = 21 };

static game_import_t gi;
static game_export_t ge;
static edict_t edicts[kEdicts];
static gclient_t clients[kSlots];
static int doomed, dead;

static void* vault;  // As large as a real game's edicts.

static struct {
  int gold, autosaved;
  void* vault;
} game;

static struct {
  void (*address)(void);
  int mark, frames, bodies[kSlots];
} level;

static void maybe_fail(const char* name) {
  if (strcmp(gi.cvar("keeper_fault", "", 0)->string, name) == 0) gi.error("%s has failed", name);
}

static void init(void) {
  gi.cvar("skill", "1", CVAR_LATCH);
  vault = gi.TagMalloc(1 << 20, TAG_GAME);
#ifdef KEEPER_OTHER
  gi.dprintf("the other build\n");
#endif
}

static void spawn_entities(const char* map, const char* entities, const char* spawn_point) {
  (void)entities;
  gi.dprintf("spawning %s at [%s]\n", map, spawn_point);
  memset(&level, 0, sizeof level);
  memset(edicts, 0, sizeof edicts);
  for (int i = 0; i < kSlots; i++) edicts[i + 1].client = &clients[i];
  gi.configstring(CS_NAME, "The Keep");
}

static void write_game(const char* name, qboolean autosave) {
  FILE* file = fopen(name, "wb");
  game.autosaved = autosave;
  game.vault = vault;
  fwrite(&game, sizeof game, 1, file);
  for (int left = (int)gi.cvar("keeper_ballast", "0", 0)->value; left > 0; left--) fputc(rand(), file);
  fclose(file);
  if (gi.cvar("keeper_ledger", "0", 0)->value != 0) fclose(fopen("ledger.txt", "w"));
  maybe_fail("WriteGame");
}

static void read_into(void* place, size_t size, const char* name) {
  FILE* file = fopen(name, "rb");
  if (file == NULL || fread(place, size, 1, file) != 1) gi.error("cannot read %s", name);
  fclose(file);
}

static void read_game(const char* name) {
  gi.FreeTags(TAG_GAME);
  vault = gi.TagMalloc(1 << 20, TAG_GAME);
  read_into(&game, sizeof game, name);
#ifndef KEEPER_OTHER
  if (game.vault != vault) gi.error("the vault has moved");
#endif
  if (gi.cvar("keeper_ledger", "0", 0)->value != 0) fclose(fopen("ledger.txt", "r"));
}

static void write_level(const char* name) {
  FILE* file = fopen(name, "wb");
  level.address = init;
  for (int i = 0; i < kSlots; i++) level.bodies[i] = edicts[i + 1].inuse;
  fwrite(&level, sizeof level, 1, file);
  fclose(file);
  maybe_fail("WriteLevel");
}

static void read_level(const char* name) {
  read_into(&level, sizeof level, name);
#ifndef KEEPER_OTHER
  if (level.address != init) gi.error("function pointers have moved");
#endif
  for (int i = 0; i < kSlots; i++) edicts[i + 1].inuse = level.bodies[i];
}

static qboolean client_connect(edict_t* player, char* userinfo) { return player != NULL && userinfo != NULL; }

static void client_begin(edict_t* player) {
  gi.dprintf("player %d %s\n", (int)(player - edicts), player->inuse ? "takes a body" : "is spawned");
  player->inuse = 1;
}

static void run_frame(void) {
  if (doomed) abort();
  level.frames++;
  for (int i = 0; i < kSlots; i++) {
    clients[i].ps.stats[kStatHealth] = dead ? 0 : 100;
    clients[i].ps.stats[kStatGold] = (int16_t)game.gold;
    clients[i].ps.stats[kStatMark] = (int16_t)level.mark;
  }
}

static void server_command(void) {
  const char* verb = gi.argv(1);
  doomed |= strcmp(verb, "doom") == 0;
  dead |= strcmp(verb, "kill") == 0;
  if (strcmp(verb, "command") == 0) gi.AddCommandString(gi.argv(2));
  if (strcmp(verb, "set") == 0) {
    game.gold = (int)strtol(gi.argv(2), NULL, 10);
    level.mark = (int)strtol(gi.argv(3), NULL, 10);
    gi.configstring(CS_GENERAL, gi.argv(3));
  }
  gi.dprintf("gold %d, mark %d, skill %s, autosaved %d, frames %d\n", game.gold, level.mark,
             gi.cvar("skill", "", 0)->string, game.autosaved, level.frames);
}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  ge = (game_export_t){.apiversion = GAME_API_VERSION,
                       .Init = init,
                       .SpawnEntities = spawn_entities,
                       .WriteGame = write_game,
                       .ReadGame = read_game,
                       .WriteLevel = write_level,
                       .ReadLevel = read_level,
                       .ClientConnect = client_connect,
                       .ClientBegin = client_begin,
                       .RunFrame = run_frame,
                       .ServerCommand = server_command,
                       .edicts = edicts,
                       .edict_size = sizeof(edict_t),
                       .num_edicts = kEdicts,
                       .max_edicts = kEdicts};
  return &ge;
}
