// A mod that prints what it has inherited from its host, and draws on the graph.
#include <fcntl.h>
#include <math.h>
#include <stddef.h>

#include "bulkhead/game.h"

extern char** environ;

static game_import_t gi;
static game_export_t ge;

static void init(void) {
  for (char** setting = environ; *setting != NULL; setting++) gi.dprintf("setting: %s\n", *setting);
  for (int fd = 0; fd < 1024; fd++) {
    if (fcntl(fd, F_GETFD) >= 0) gi.dprintf("descriptor: %d\n", fd);
  }
  ge.edict_size = sizeof(edict_t);
  ge.max_edicts = ge.num_edicts = 32;
  ge.edicts = gi.TagMalloc(32 * sizeof(edict_t), TAG_GAME);
}

static void run_frame(void) {
  gi.DebugGraph(NAN, 1);
  gi.DebugGraph(2.5f, 0x1d0);
  for (int i = 0; i < 5000; i++) gi.DebugGraph(1, 7);
}

static void spawn_entities(const char* map, const char* entities, const char* spawn_point) {
  (void)map, (void)entities, (void)spawn_point;
}

static void shut_down(void) {}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  ge = (game_export_t){.apiversion = GAME_API_VERSION,
                       .Init = init,
                       .Shutdown = shut_down,
                       .SpawnEntities = spawn_entities,
                       .RunFrame = run_frame};
  return &ge;
}
