// `sv crash KIND`: the ways in which mods fail, on request, to show what the server makes of them.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arena.h"

// Volatile, or the compiler would see through the mistakes below.
static gclient_t* volatile nobody;
static volatile bool forever = true;

static void follow_null(void) { nobody->frags++; }

static void give_up(void) { abort(); }

static void leave(void) { exit(EXIT_FAILURE); }

static void raise_error(void) { gi.error("the admin asked for an error"); }

static int recurse(int depth) {
  volatile char room[1024] = {(char)depth};
  return forever ? recurse(depth + 1) + room[0] : 0;
}

static void overflow_stack(void) { recurse(0); }

static void spin(void) {
  while (forever) continue;
}

static void block(void) {
  while (forever) sleep(1);
}

static void take_all_memory(void) {
  while (forever) gi.TagMalloc(4 << 20, TAG_LEVEL);
}

static void think_badly(edict_t* self) { self->due = nobody->frags; }

static void spawn_bad_entity(void) {
  edict_t* ent = entity_new();
  if (ent) ent->think = think_badly;
}

static void spoil_level(void) { game.level.is_spoilt = true; }

static const struct {
  const char *name, *help;
  void (*run)(void);
} kKinds[] = {
    {"segv", "follows a null pointer", follow_null},
    {"abort", "calls abort", give_up},
    {"exit", "calls exit", leave},
    {"error", "calls gi.error", raise_error},
    {"stack", "overflows the stack", overflow_stack},
    {"loop", "spins for ever", spin},
    {"sleep", "waits for ever", block},
    {"memory", "takes all the memory that it may", take_all_memory},
    {"entity", "spawns an entity that crashes when it thinks", spawn_bad_entity},
    {"level", "spoils the level, so that every later frame crashes", spoil_level},
};

void crash_on_request(const char* kind) {
  for (int i = 0; i < COUNT_OF(kKinds); ++i) {
    if (strcmp(kKinds[i].name, kind) != 0) continue;
    gi.dprintf("The game now %s\n", kKinds[i].help);
    kKinds[i].run();
    return;
  }
  for (int i = 0; i < COUNT_OF(kKinds); ++i)
    gi.cprintf(NULL, PRINT_HIGH, "sv crash %-7s %s\n", kKinds[i].name, kKinds[i].help);
}

void crash_if_spoilt(void) {
  if (game.level.is_spoilt) follow_null();
}
