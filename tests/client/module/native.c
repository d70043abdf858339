// A native client module that tells what it is called with, and misbehaves on command.
#include <bulkhead/cgame.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define VECTOR(x, y, z) ((intptr_t)(const float[3]){(x), (y), (z)})
#define SAY(...)                              \
  do {                                        \
    char text[256];                           \
    snprintf(text, sizeof text, __VA_ARGS__); \
    engine(CG_PRINT, (intptr_t)text);         \
  } while (0)

static cg_syscall_t engine;
static cg_globals_t* globals;
static char* entities;
static intptr_t stride;

static cg_fields_t* fields_of(intptr_t entity) { return (cg_fields_t*)(entities + entity * stride); }

static void init(void) {
  float unit[3];
  engine(CG_NORMALIZE, VECTOR(3, 0, 4), (intptr_t)unit);
  SAY("init %s %g %g ", (const char*)engine(CG_READ_STRING, (intptr_t)globals->mapname), unit[0], unit[2]);
  const intptr_t entity = engine(CG_SPAWN);
  engine(CG_SETMODEL, entity, (intptr_t) "models/theirs.md2");
  engine(CG_SETORIGIN, entity, VECTOR(3, 0, 4));
  fields_of(entity)->classname = (cg_string)engine(CG_KEEP_STRING, (intptr_t) "thing");
  fields_of(entity)->drawmask = CG_MASK_NORMAL;
  fields_of(entity)->predraw = 42;
  if (engine(CG_FIND, (intptr_t)0, CG_FIELD(classname), (intptr_t) "thing") == entity) SAY("found ");
}

static void obey(const char* command) {
  const char* name = strchr(command, ' ') ? strchr(command, ' ') + 1 : "";
  FILE* file = NULL;
  char content[16] = "nothing";
  if (strncmp(command, "read ", 5) == 0) {
    file = fopen(name, "r");
    SAY("read: %s", file && !fgets(content, sizeof content, file) ? "" : content);
  } else if (strncmp(command, "write ", 6) == 0) {
    file = fopen(name, "w");
    SAY("write: %s", file ? "done" : "refused");
  } else if (strcmp(command, "temporary") == 0) {
    file = tmpfile();
    SAY("temporary: %s", file ? "done" : "refused");
  }
  if (file) fclose(file);
  if (strcmp(command, "unknown") == 0) engine(499);
  if (strcmp(command, "crash") == 0) abort();
  if (strcmp(command, "scribble") == 0 && write(3, "\0\0\0\0\0\0\0\0", 8) < 0) abort();
  while (strcmp(command, "hang") == 0) sleep(1);
}

void dllEntry(cg_syscall_t system_call) { engine = system_call; }

intptr_t vmMain(int command, intptr_t a, intptr_t b, intptr_t c) {
  if (command == CG_ATTACH) {
    globals = (cg_globals_t*)a;
    entities = (char*)b;
    stride = c;
    return -1;
  }
  if (command == CG_INIT) init();
  if (command == CG_CONSOLE_COMMAND) obey((const char*)a);
  if (command == CG_INPUT_EVENT) SAY("key %g ", cg_number(b));
  if (command == CG_CALL) SAY("predraw %d ", (int)a);
  if (command == CG_ENT_UPDATE)
    SAY("update %g %g %g ", fields_of(globals->self)->entnum, cg_number(a), cg_number(engine(CG_READBYTE)));
  if (command == CG_UPDATE_VIEW) {
    engine(CG_DRAWFILL, (intptr_t)0, VECTOR(cg_number(a), cg_number(b), 0), VECTOR(1, 0, 0), cg_float(1));
    engine(CG_ADDENTITIES, cg_float(CG_MASK_NORMAL));
    engine(CG_RENDERSCENE);
  }
  return 0;
}
