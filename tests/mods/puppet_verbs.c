#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "puppet.h"

static int verb_at;

const char* word(int n) { return gi.argv(verb_at + n); }
int integer(int n) { return (int)strtol(word(n), NULL, 10); }
static float real(int n) { return strtof(word(n), NULL); }
static edict_t* edict(int n) { return &ge.edicts[integer(n)]; }

void crash(void) { raise(SIGSEGV); }

static int recurse(int depth) {
  volatile char room[512] = {1};
  return depth < 1 << 24 ? recurse(depth + 1) + room[0] : 0;
}

// fault segv|wild|stack|memory|abort|exit|error|loop|sleep|junk
static void fault(void) {
#ifdef PUPPET_FIXED
  return;
#endif
  static void (*volatile nowhere)(void) = (void (*)(void))16;
  static const char junk[64] = "This is no RPC message.";
  gi.dprintf("last words before %s\n", word(1));
  if (strcmp(word(1), "segv") == 0) crash();
  if (strcmp(word(1), "wild") == 0) nowhere();
  if (strcmp(word(1), "stack") == 0) exit(recurse(0));
  while (strcmp(word(1), "memory") == 0) memset(gi.TagMalloc(1 << 20, TAG_GAME), 1, 1 << 20);
  if (strcmp(word(1), "abort") == 0) abort();
  if (strcmp(word(1), "exit") == 0) exit(3);
  if (strcmp(word(1), "error") == 0) gi.error("as %s", "asked");
  if (strcmp(word(1), "junk") == 0 && write(3, junk, sizeof junk) < 0) abort();
  while (strcmp(word(1), "loop") == 0) gi.pointcontents((vec3_t){0, 0, 0});
  for (;;) sleep(1);
}

static void say(void) { gi.dprintf("said: %s\n", word(1)); }
static void print_random(void) { gi.dprintf("rand: %d\n", rand()); }
static void print_frames(void) { gi.dprintf("frames: %d\n", ge.edicts[1].client->ps.stats[kStatFrames]); }

// The library is not linked with libm.
static void print_root(void) { gi.dprintf("root: %g\n", cbrtf(real(1))); }

// In pieces, as some mods do.
static void command(void) {
  gi.AddCommandString(word(1));
  gi.AddCommandString("\n");
}

// repeat COUNT COMMAND
static void repeat(void) {
  for (int i = 0; i < integer(1); i++) {
    gi.AddCommandString(word(2));
    gi.AddCommandString("\n");
  }
}

static void print_cvar(void) {
  const cvar_t* cvar = gi.cvar(word(1), NULL, 0);
  gi.dprintf("cvar %s: [%s]\n", word(1), cvar != NULL ? cvar->string : "none");
}

static void force(void) { gi.cvar_forceset(word(1), word(2)); }

// put NUMBER X Y Z [MODEL [SOUND [RENDERFX [OWNER]]]]
static void put(void) {
  edict_t* it = edict(1);
  it->inuse = 1;
  it->solid = SOLID_BBOX;
  for (int i = 0; i < 3; i++) {
    it->s.origin[i] = real(2 + i);
    it->mins[i] = -8;
    it->maxs[i] = 8;
  }
  it->s.modelindex = word(5)[0] != '\0' ? integer(5) : 1;
  it->s.sound = integer(6);
  it->s.renderfx = integer(7);
  it->owner = integer(8) != 0 ? edict(8) : NULL;
  gi.linkentity(it);
}

static void freeze(void) { edict(1)->client->ps.pmove.pm_type = PM_FREEZE; }
static void unuse(void) { edict(1)->inuse = 0; }
static void hide(void) { edict(1)->svflags |= SVF_NOCLIENT; }
static void event(void) { edict(1)->s.event = word(2)[0] != '\0' ? integer(2) : EV_ITEM_RESPAWN; }
static void gib(void) { edict(1)->s.effects = EF_GIB; }
static void crowd(void) { crowd_size = integer(1); }
static void portal(void) { gi.SetAreaPortalState(integer(1), integer(2)); }
static void watch(void) { edict(1)->client->clientNum = integer(2) - 1; }

// score ENTITY FRAGS. Without those it is a client's request for the scoreboard, of which there is none.
static void score(void) {
  if (edict(1)->client != NULL) edict(1)->client->ps.stats[STAT_FRAGS] = (int16_t)integer(2);
}

// sound ENTITY INDEX CHANNEL ATTENUATION VOLUME
static void sound(void) { gi.sound(edict(1), integer(3), integer(2), real(5), real(4), 0); }

// cast TO MARK X Y Z: a muzzle flash whose weapon is MARK.
static void cast(void) {
  gi.WriteByte(svc_muzzleflash);
  gi.WriteShort(1);
  gi.WriteByte(integer(2));
  gi.multicast((vec3_t){real(3), real(4), real(5)}, integer(1));
}

// bytes ENTITY BYTE...
static void bytes(void) {
  for (int i = 2; word(i)[0] != '\0'; i++) gi.WriteByte(integer(i));
  gi.unicast(edict(1), 1);
}

// stuff ENTITY TEXT
static void stuff(void) {
  gi.WriteByte(svc_stufftext);
  gi.WriteString(word(2));
  gi.unicast(edict(1), 1);
}

// shout COUNT
static void shout(void) {
  for (int i = 0; i < integer(1); i++) gi.dprintf("%1000d\n", i);
}

// tell ENTITY LEVEL TEXT
static void tell(void) { gi.cprintf(edict(1), integer(2), "%s\n", word(3)); }

// flood COUNT
static void flood(void) {
  for (int i = 0; i < integer(1); i++) gi.cprintf(&ge.edicts[1], PRINT_HIGH, "flood %d\n", i);
}

// configstring INDEX LENGTH
static void configstring(void) {
  char text[2048] = "";
  for (int i = 0; i < integer(2); i++) text[i] = (char)('a' + i % 26);
  gi.configstring(integer(1), text);
}

static void sounds(void) {
  int index = 0;
  for (int i = 1; i <= integer(1); i++) {
    char name[64];
    snprintf(name, sizeof name, "a/rather/long/path/to/fill/packets/%d.wav", i);
    index = gi.soundindex(name);
  }
  gi.dprintf("last index: %d\n", index);
}

// What a buggy mod hands to the engine.
static void nonsense(void) {
  edict_t* wild = (edict_t*)((char*)ge.edicts + 3);
  gi.linkentity(NULL);
  gi.linkentity(wild);
  gi.setmodel(wild, "*1");
  gi.setmodel(&ge.edicts[40], "*99");
  gi.sound(wild, 0, 1, 1, 1, 0);
  gi.centerprintf(wild, "hello");
  gi.configstring(-5, "nowhere");
  gi.multicast(NULL, MULTICAST_PVS);
  gi.TagFree(wild);
  gi.SetAreaPortalState(9999, 1);
  ge.edicts[41] =
      (edict_t){.inuse = 1, .solid = SOLID_BSP, .s = {.modelindex = 70000, .origin = {NAN, INFINITY}}};
  gi.linkentity(&ge.edicts[41]);
  gi.trace((vec3_t){NAN, 0, 0}, NULL, NULL, (vec3_t){0, 0, 0}, wild, MASK_ALL);
  ge.num_edicts = 1 << 30;
}

// As ReadGame does.
static void move_edicts(void) {
  static edict_t copy[kPuppetEdicts];
  memcpy(copy, ge.edicts, sizeof copy);
  gi.FreeTags(TAG_GAME);
  if (strcmp(word(1), "static") == 0) {
    ge.edicts = copy;
    return;
  }
  allocate_edicts();
  memcpy(ge.edicts, copy, sizeof copy);
}

static void fly(void) { puppet_flies = 1; }

// The file is left open, for the end of the process to flush.
static void write_file(void) {
  FILE* file = fopen(word(1), "w");
  if (file != NULL) fputs(word(2), file);
}

static void read_file(void) {
  char text[64] = "unreadable";
  FILE* file = fopen(word(1), "r");
  if (file != NULL && fgets(text, sizeof text, file) == NULL) text[0] = '\0';
  if (file != NULL) fclose(file);
  printf("read: %s\n", text);
}

static const Verb verbs[] = {{"fault", fault},
                             {"say", say},
                             {"rand", print_random},
                             {"frames", print_frames},
                             {"root", print_root},
                             {"command", command},
                             {"cvar", print_cvar},
                             {"force", force},
                             {"put", put},
                             {"unuse", unuse},
                             {"stuff", stuff},
                             {"shout", shout},
                             {"freeze", freeze},
                             {"repeat", repeat},
                             {"hide", hide},
                             {"event", event},
                             {"crowd", crowd},
                             {"portal", portal},
                             {"watch", watch},
                             {"score", score},
                             {"sound", sound},
                             {"cast", cast},
                             {"bytes", bytes},
                             {"tell", tell},
                             {"flood", flood},
                             {"configstring", configstring},
                             {"sounds", sounds},
                             {"nonsense", nonsense},
                             {"move", move_edicts},
                             {"write", write_file},
                             {"read", read_file},
                             {"gib", gib},
                             {"fly", fly}};

void run_verb(const Verb* list, int count) {
  for (int i = 0; i < count; i++) {
    if (strcmp(word(0), list[i].name) == 0) list[i].run();
  }
}

void obey(int first) {
  verb_at = first;
  run_verb(verbs, sizeof verbs / sizeof *verbs);
  obey_state_verb();
}
