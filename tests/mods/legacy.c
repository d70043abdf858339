// A mod with the habits of old 32-bit binaries, as far as today's compilers can be made to have them. With
// CALLER_POPS it returns a trace_t in the old way, and with NO_PMOVE it has no function that returns one.
//
// sv walk, sv files, sv keep, sv show, sv blur
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "bulkhead/game.h"

#ifdef CALLER_POPS
#define RETURNS_TRACE __attribute__((callee_pop_aggregate_return(0)))
#else
#define RETURNS_TRACE
#endif

typedef RETURNS_TRACE trace_t (*TraceFunction)(const float*, const float*, const float*, const float*,
                                               edict_t*, int);

static game_import_t gi;
static game_export_t ge;
static edict_t edicts[16];
static TraceFunction trace;

#ifndef NO_PMOVE
static RETURNS_TRACE trace_t trace_player(const float* start, const float* mins, const float* maxs,
                                          const float* end) {
  return trace(start, mins, maxs, end, NULL, MASK_PLAYERSOLID);
}
#endif

// Prints its results to the last bit.
static void walk(void) {
  float sum = 0;
  for (int i = 0; i < 1000; i++) {
    const vec3_t start = {-288, 0, 24}, end = {(float)(i * 7 - 3500), (float)(i * 37 % 1001 - 500), -100};
    sum += (float)(int)(trace(start, NULL, NULL, end, NULL, MASK_SOLID).fraction * 4096);
  }
  gi.dprintf("traced: %a\n", (double)sum);
#ifndef NO_PMOVE
  pmove_t move = {.s = {.origin = {-288 * 8, 0, 25 * 8}, .gravity = 800}, .pointcontents = gi.pointcontents};
  const void* callback = (const void*)trace_player;
  memcpy(&move.trace, &callback, sizeof callback);
  for (int i = 0; i < 1000; i++) {
    move.cmd = (usercmd_t){
        .msec = 13, .angles = {0, (int16_t)(i * 31), 0}, .forwardmove = 400, .upmove = i % 90 * 4 - 200};
    gi.Pmove(&move);
  }
  gi.dprintf("walked: %d %d %d\n", move.s.origin[0], move.s.origin[1], move.s.origin[2]);
#endif
}

#ifdef __i386__
// What <sys/stat.h> and <ctype.h> made of stat() and isalpha() until glibc 2.3.
int old_stat(int version, const char* path, void* status);
extern const unsigned short* old_classes;
__asm__(".symver old_stat, __xstat@GLIBC_2.0; .symver old_classes, __ctype_b@GLIBC_2.0");

static void use_files(void) {
  enum { kStatVersion = 3, kSizeField = 11, kAlphabetic = 0x400 };
  int status[22] = {0}, names = 0;
  const int result = old_stat(kStatVersion, "puppet/notes.txt", status);
  DIR* folder = opendir("puppet");
  while (readdir(folder) != NULL) names++;
  closedir(folder);
  gi.dprintf("files: stat %d, size %d, names %d, letter %d\n", result, status[kSizeField], names,
             (old_classes['q'] & kAlphabetic) != 0);
}
#endif

// A number that is an address within a variable, and so may or may not be a pointer.
static unsigned long blurred;
static int kept;
static void (*volatile shown)(void);

static void show(void) { gi.dprintf("kept: %d, %d\n", kept, blurred != 0); }

static void server_command(void) {
  const char* verb = gi.argv(1);
  if (strcmp(verb, "walk") == 0) walk();
#ifdef __i386__
  if (strcmp(verb, "files") == 0) use_files();
#endif
  if (strcmp(verb, "keep") == 0) kept++, shown = show;
  if (strcmp(verb, "show") == 0) shown();
  if (strcmp(verb, "blur") == 0) blurred = (unsigned long)&edicts[3] + 1;
}

static void nothing(void) {}
static void spawn_entities(const char* map, const char* entities, const char* spawn_point) {
  edicts[0].inuse = map != NULL && entities != NULL && spawn_point != NULL;
}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  memcpy(&trace, &gi.trace, sizeof trace);
  ge = (game_export_t){.apiversion = GAME_API_VERSION,
                       .Init = nothing,
                       .SpawnEntities = spawn_entities,
                       .RunFrame = nothing,
                       .ServerCommand = server_command,
                       .edicts = edicts,
                       .edict_size = sizeof(edict_t),
                       .num_edicts = 16,
                       .max_edicts = 16};
  return &ge;
}
