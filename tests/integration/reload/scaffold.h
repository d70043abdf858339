// All of a mod but what a test is about, for C or C++. A test's source may define EDICT_FIELDS and
// CLIENT_FIELDS before it includes this, and init, frame and verb after. B is the number of the build.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAME_DEFINES_STRUCTS
#include "bulkhead/game.h"

#ifndef EDICT_FIELDS
#define EDICT_FIELDS
#endif
#ifndef CLIENT_FIELDS
#define CLIENT_FIELDS
#endif
#ifndef CAPACITY
#define CAPACITY 64
#endif
#ifndef API
#define API GAME_API_VERSION
#endif

struct gclient_s {
  GCLIENT_SHARED_FIELDS
  CLIENT_FIELDS
  int age;
};

struct edict_s {
  EDICT_SHARED_FIELDS
  EDICT_FIELDS
  int last;
};

game_import_t gi;
game_export_t ge;
edict_t* edicts;
gclient_t* clients;
int frames;

__attribute__((weak)) void init(void);
__attribute__((weak)) void frame(void);
// For `sv WORD`.
__attribute__((weak)) void verb(const char* word);

#define IS(name) (strcmp(word, name) == 0)
#define SHOW(format, ...) gi.dprintf("shown: " format "\n", __VA_ARGS__)
#define CRASH() (*(volatile int*)8 = 0)

enum { kPlayers = 8, kStatBuild = 21, kStatFrames = 22, kStatAge = 23 };

static void scaffold_init(void) {
  ge.edicts = edicts = (edict_t*)gi.TagMalloc(CAPACITY * sizeof *edicts, TAG_GAME);
  clients = (gclient_t*)gi.TagMalloc(kPlayers * sizeof *clients, TAG_GAME);
  ge.max_edicts = ge.num_edicts = CAPACITY;
  if (init) init();
}

static void scaffold_spawn(const char* map, const char* entities, const char* spawn_point) {
  edicts[0].inuse = 1;
  for (int i = 0; i < kPlayers; i++) edicts[i + 1].client = &clients[i];
}

static void scaffold_frame(void) {
  frames++;
  if (frame) frame();
  for (int i = 1; i <= kPlayers; i++) {
    if (!edicts[i].inuse) continue;
    gclient_t* client = edicts[i].client;
    client->ps.stats[kStatBuild] = B;
    client->ps.stats[kStatFrames] = frames;
    client->ps.stats[kStatAge] = ++client->age;
  }
}

static void scaffold_begin(edict_t* player) { player->inuse = 1; }

static void scaffold_command(void) {
  if (verb) verb(gi.argv(1));
}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  ge.apiversion = API;
  ge.edict_size = sizeof(edict_t);
  ge.Init = scaffold_init;
  ge.SpawnEntities = scaffold_spawn;
  ge.RunFrame = scaffold_frame;
  ge.ClientBegin = scaffold_begin;
  ge.ServerCommand = scaffold_command;
  return &ge;
}
