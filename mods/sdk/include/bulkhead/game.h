// Game API 3: all that a Quake II server and a mod know of each other. C11 or C++.
//
// A mod is a shared library, game.so, that defines GetGameAPI. It runs on Bulkhead, Q2PRO and Yamagi alike.
// The server calls it in this order:
//
//   GetGameAPI, Init
//   for each level:  SpawnEntities, then RunFrame every 100 ms, with the Client calls between frames
//   Shutdown
//
// `gamemap` changes level and keeps the mod loaded; players get ClientBegin again, but no ClientConnect.
// `map` loads the mod afresh.
//
// Names are the customary ones, so that what is written about Quake II mods applies here.
#ifndef BULKHEAD_GAME_H
#define BULKHEAD_GAME_H

#include <stdint.h>

#include "bulkhead/constants.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

#define GAME_API_VERSION 3
#define GAME_PRINTF(format_index) __attribute__((format(__printf__, format_index, (format_index) + 1)))

typedef int32_t qboolean;
typedef float vec3_t[3];  // As angles: pitch (positive is down), yaw and roll, in degrees.

typedef struct edict_s edict_t;
typedef struct gclient_s gclient_t;

// A console variable. The server owns it and keeps it current, so a mod may hold the pointer for life.
typedef struct cvar_s {
  char* name;
  char* string;          // Invalid after the next change.
  char* latched_string;  // What a CVAR_LATCH variable becomes at the next `map`, or null.
  int flags;
  qboolean modified;  // Set by every change; the mod may clear it.
  float value;
  struct cvar_s* next;
} cvar_t;

// ---- What clients are sent

typedef struct {
  int number;
  vec3_t origin, angles;
  vec3_t old_origin;  // Where it was a frame ago, or the far end of a beam. The mod keeps it up.
  int modelindex, modelindex2, modelindex3, modelindex4;
  int frame, skinnum;
  unsigned effects;  // EF_*
  int renderfx;      // RF_*
  int solid;         // The box that clients predict against. linkentity writes it.
  int sound;         // Loops for as long as it is set.
  int event;         // EV_*. The server clears it once the frame is sent.
} entity_state_t;

// Clients predict this by running the same Pmove, so it holds only whole numbers.
typedef struct {
  int pm_type;                     // PM_*
  int16_t origin[3], velocity[3];  // In eighths of a unit.
  uint8_t pm_flags;                // PMF_*
  uint8_t pm_time;                 // How long a PMF_TIME_* flag still lasts, in steps of 8 ms.
  int16_t gravity;
  int16_t delta_angles[3];  // Added to the angles of each command. This is how a mod turns a player.
} pmove_state_t;

typedef struct {
  pmove_state_t pmove;
  vec3_t viewangles;
  vec3_t viewoffset;   // From the origin to the eyes.
  vec3_t kick_angles;  // Moves the view but not the aim.
  vec3_t gunangles, gunoffset;
  int gunindex, gunframe;
  float blend[4];  // A tint over the view: red, green, blue and opacity, each 0 to 1.
  float fov;
  int rdflags;               // RDF_*
  int16_t stats[MAX_STATS];  // What the status bar shows.
} player_state_t;

// ---- What the server sees of a client and of an entity
//
// To add fields, define GAME_DEFINES_STRUCTS before including this header, and begin your own structs with
// these:
//
//   struct edict_s { EDICT_SHARED_FIELDS int health; };

#define GCLIENT_SHARED_FIELDS                                  \
  player_state_t ps;                                           \
  int ping;      /* The server writes it before each frame. */ \
  int clientNum; /* With GMF_CLIENTNUM: the slot whose eyes this client uses. */

#define EDICT_SHARED_FIELDS                                                              \
  entity_state_t s;                                                                      \
  gclient_t* client; /* Edicts 1 to maxclients have one. Edict 0 is the world. */        \
  qboolean inuse;                                                                        \
  int linkcount; /* linkentity writes from here to areanum2. */                          \
  struct {                                                                               \
    void *prev, *next; /* Not null while it is linked and is not SOLID_NOT. */           \
  } area;                                                                                \
  int num_clusters, clusternums[MAX_ENT_CLUSTERS], headnode, areanum, areanum2;          \
  int svflags;                 /* SVF_* */                                               \
  vec3_t mins, maxs;           /* Its box, relative to its origin. */                    \
  vec3_t absmin, absmax, size; /* linkentity writes these; the bounds are 1 too wide. */ \
  int solid;                   /* SOLID_* */                                             \
  int clipmask;                /* For the mod's own use. */                              \
  edict_t* owner;              /* An entity and its owner do not collide. */

#ifndef GAME_DEFINES_STRUCTS
struct gclient_s {
  GCLIENT_SHARED_FIELDS
};
struct edict_s {
  EDICT_SHARED_FIELDS
};
#endif

// ---- Collision and movement

typedef struct {
  vec3_t normal;
  float dist;
  uint8_t type, signbits, pad[2];
} cplane_t;

typedef struct {
  char name[16];
  int flags;  // SURF_*
  int value;
} csurface_t;

typedef struct {
  qboolean allsolid;    // It never left a solid, and `plane` means nothing.
  qboolean startsolid;  // It began in one.
  float fraction;       // How much of the way it got; 1 if it hit nothing.
  vec3_t endpos;
  cplane_t plane;
  csurface_t* surface;  // Never null.
  int contents;         // Of what it hit.
  edict_t* ent;         // The world, unless it hit another entity.
} trace_t;

// A slice of a player's input.
typedef struct {
  uint8_t msec;
  uint8_t buttons;                        // BUTTON_*
  int16_t angles[3];                      // In 65536ths of a turn.
  int16_t forwardmove, sidemove, upmove;  // In units a second.
  uint8_t impulse, lightlevel;
} usercmd_t;

// The mod fills in `s`, `cmd`, `snapinitial` and the two functions. Pmove updates `s` and writes the rest.
typedef struct {
  pmove_state_t s;
  usercmd_t cmd;
  qboolean snapinitial;  // The mod has changed `s` since the last move.
  int numtouch;
  edict_t* touchents[MAXTOUCH];
  vec3_t viewangles;
  float viewheight;
  vec3_t mins, maxs;
  edict_t* groundentity;
  int watertype;
  int waterlevel;  // 0 dry, 1 feet, 2 waist, 3 eyes.
  trace_t (*trace)(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end);
  int (*pointcontents)(const vec3_t point);
} pmove_t;

// ---- What the server offers

typedef struct {
  // Text for every player and the console; for the console; for one player (null: the console); for the
  // middle of one player's screen. `level` is a PRINT_*.
  void (*bprintf)(int level, const char* format, ...) GAME_PRINTF(2);
  void (*dprintf)(const char* format, ...) GAME_PRINTF(1);
  void (*cprintf)(edict_t* player, int level, const char* format, ...) GAME_PRINTF(3);
  void (*centerprintf)(edict_t* player, const char* format, ...) GAME_PRINTF(2);

  // Volume is 0 to 1, attenuation 0 to 4, and the delay 0 to 0.255 seconds. A sound cuts off the last one on
  // the same CHAN_* of the same entity, unless that is CHAN_AUTO.
  void (*sound)(edict_t* ent, int channel, int sound, float volume, float attenuation, float delay);
  void (*positioned_sound)(const vec3_t origin, edict_t* ent, int channel, int sound, float volume,
                           float attenuation, float delay);

  // Sets a CS_* string that every client keeps until the level ends.
  void (*configstring)(int index, const char* text);

  // Gives up on the game.
  void (*error)(const char* format, ...) GAME_PRINTF(1) __attribute__((noreturn));

  // The number by which clients know a file in this level. Ask in SpawnEntities, so that they fetch it before
  // they play. Sounds are under sound/, and images are pics/NAME.pcx.
  int (*modelindex)(const char* name);
  int (*soundindex)(const char* name);
  int (*imageindex)(const char* name);

  // Sets s.modelindex. For a part of the map, "*N", it also sets the box and links the entity.
  void (*setmodel)(edict_t* ent, const char* name);

  // Sweeps a box (null: a point) until it meets contents in `mask`. It passes through `ignore`, its owner,
  // and what it owns.
  trace_t (*trace)(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end,
                   edict_t* ignore, int mask);
  int (*pointcontents)(const vec3_t point);

  // Whether one point might be seen, or heard, from the other.
  qboolean (*inPVS)(const vec3_t a, const vec3_t b);
  qboolean (*inPHS)(const vec3_t a, const vec3_t b);

  // Portals start closed. A func_areaportal's number is its `style` key.
  void (*SetAreaPortalState)(int portal, qboolean open);
  qboolean (*AreasConnected)(int area1, int area2);

  // Link an entity after each change to its origin, box or solidity, and unlink it before freeing it.
  void (*linkentity)(edict_t* ent);
  void (*unlinkentity)(edict_t* ent);

  // Lists the linked entities of one AREA_* kind whose bounds touch the box, and returns how many it listed.
  int (*BoxEdicts)(const vec3_t mins, const vec3_t maxs, edict_t** list, int capacity, int kind);
  void (*Pmove)(pmove_t* move);

  // Send, and then clear, the message that the Write calls have built. It begins with an svc_* byte.
  void (*multicast)(const vec3_t origin, int to);  // MULTICAST_*
  void (*unicast)(edict_t* player, qboolean reliable);
  void (*WriteChar)(int value);
  void (*WriteByte)(int value);
  void (*WriteShort)(int value);
  void (*WriteLong)(int value);
  void (*WriteFloat)(float value);  // No message holds one, and Q2PRO refuses the call.
  void (*WriteString)(const char* text);
  void (*WritePosition)(const vec3_t point);  // Three shorts, in eighths of a unit.
  void (*WriteDir)(const vec3_t direction);   // One byte, for a unit vector.
  void (*WriteAngle)(float degrees);          // One byte.

  // Zeroed memory, which FreeTags releases by the TAG_*.
  void* (*TagMalloc)(int size, int tag);
  void (*TagFree)(void* block);
  void (*FreeTags)(int tag);

  // Finds or makes a variable, and adds the CVAR_* flags. With a null value it only finds.
  cvar_t* (*cvar)(const char* name, const char* value, int flags);
  cvar_t* (*cvar_set)(const char* name, const char* value);
  cvar_t* (*cvar_forceset)(const char* name, const char* value);  // Despite CVAR_NOSET and CVAR_LATCH.

  // The words of the command that ClientCommand or ServerCommand is handling. `args` is all but the first.
  int (*argc)(void);
  char* (*argv)(int index);
  char* (*args)(void);

  // Queues console text, which must end in a newline. It runs after the current call.
  void (*AddCommandString)(const char* text);

  // A dedicated server ignores this.
  void (*DebugGraph)(float value, int colour);
} game_import_t;

// ---- What the mod offers

typedef struct {
  int apiversion;  // GAME_API_VERSION

  void (*Init)(void);  // Must set the last four fields.
  void (*Shutdown)(void);

  // `entities` is the map's list: { "key" "value" ... } for each, the world first.
  void (*SpawnEntities)(const char* map, const char* entities, const char* spawn_point);

  // Saved games. `gamemap` may call WriteLevel even in deathmatch, so none may be null.
  void (*WriteGame)(const char* file, qboolean autosave);
  void (*ReadGame)(const char* file);
  void (*WriteLevel)(const char* file);
  void (*ReadLevel)(const char* file);

  // `userinfo` is \key\value\key\value, in a buffer of MAX_INFO_STRING bytes that the mod may edit. To refuse
  // a player, return 0, with the reason under the key `rejmsg`.
  qboolean (*ClientConnect)(edict_t* player, char* userinfo);
  void (*ClientBegin)(edict_t* player);  // The client has loaded the level.
  void (*ClientUserinfoChanged)(edict_t* player, char* userinfo);
  void (*ClientDisconnect)(edict_t* player);  // Only after ClientBegin, but see GMF_WANT_ALL_DISCONNECTS.
  void (*ClientCommand)(edict_t* player);     // One that the server does not know.
  void (*ClientThink)(edict_t* player, usercmd_t* cmd);

  void (*RunFrame)(void);
  void (*ServerCommand)(void);  // The admin typed `sv ...`.

  edict_t* edicts;
  int edict_size;
  int num_edicts;  // The server looks at no edict from this one on.
  int max_edicts;  // At most MAX_EDICTS.
} game_export_t;

// Copy `imports`: the pointer does not outlive the call.
__attribute__((visibility("default"))) game_export_t* GetGameAPI(game_import_t* imports);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
