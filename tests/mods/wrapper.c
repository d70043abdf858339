// Wraps another mod as admin tools do: it uses imports and loads a library inside GetGameAPI, patches the
// table that it was given, and returns exports of its own, whose edicts it fills in only after Init.
#include <dlfcn.h>
#include <stdio.h>

#include "bulkhead/game.h"

static game_export_t own, *inner;
static game_import_t engine;

static int sound_index(const char* name) { return engine.soundindex(name) + 1000; }

static void init(void) {
  inner->Init();
  own = *inner;
}

game_export_t* GetGameAPI(game_import_t* imports) {
  engine = *imports;
  imports->soundindex = sound_index;

  char path[128];
  snprintf(path, sizeof path, "%s/inner.so", engine.cvar("game", "", 0)->string);
  void* library = dlopen(path, RTLD_NOW);
  if (library == NULL) engine.error("%s", dlerror());
  game_export_t* (*entry_point)(game_import_t*) = NULL;
  *(void**)&entry_point = dlsym(library, "GetGameAPI");
  inner = entry_point(imports);
  engine.dprintf("wrapped %s\n", path);
  own = *inner;
  own.Init = init;
  return &own;
}
