// Game API 3: all that a Quake II server and a mod know of each other. For C99, C++11 and later.
//
// A mod is a shared library, game.so, that defines GetGameAPI. It runs on Bulkhead, Q2PRO and Yamagi alike.
// The server gives it a game_import_t, customarily kept as `gi`, and gets a game_export_t. Both are at the
// end of this file, and are the place to start reading. The server calls the mod from one thread, in this
// order:
//
//   GetGameAPI, Init
//   for each level:  SpawnEntities, then RunFrame every 100 ms, with the Client calls between frames
//   Shutdown
//
// `gamemap` changes level and keeps the mod loaded; players get ClientBegin again, but no ClientConnect.
// `map` loads the mod afresh.
//
// The mod owns an array of edicts, one for each entity. Edict 0 is the world, and the player in slot N is
// edict N + 1. After each frame the server sends every client its own player_state_t, and the entity_state_t
// of the linked edicts that it might see or hear. The server moves nothing and has no rules: motion,
// touching, damage and time are all the mod's.
//
// Z is up, a player is 56 units tall, and positions reach clients in eighths of a unit, within 4096 of the
// origin. No exception may leave a call from the server.
//
// Names are the customary ones, so that what is written about Quake II mods applies here.
#ifndef BULKHEAD_GAME_H
#define BULKHEAD_GAME_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

#define GAME_API_VERSION 3
#define GAME_PRINTF(format_index) __attribute__((__format__(__printf__, format_index, (format_index) + 1)))

// ---- Limits and options

enum {
  MAX_CLIENTS = 256,
  MAX_EDICTS = 1024,  // Clients can be told of no more.
  MAX_MODELS = 256,   // Of each of these three, index 0 means none.
  MAX_SOUNDS = 256,
  MAX_IMAGES = 256,
  MAX_LIGHTSTYLES = 256,
  MAX_ITEMS = 256,
  MAX_GENERAL = 512,
  MAX_STATS = 32,
  MAX_ENT_CLUSTERS = 16,
  MAXTOUCH = 32,          // What one Pmove reports having touched.
  MAX_QPATH = 64,         // A file's name or a configstring, with its terminator.
  MAX_INFO_STRING = 512,  // A userinfo, with its terminator.
};

// Q2PRO's extensions. The server lists its own in the cvar sv_features, if it has any, and the mod force-sets
// g_features in Init. One is in force when both name it.
enum {
  GMF_CLIENTNUM = 1 << 0,              // The entity of gclient_t's clientNum is hidden from that client.
  GMF_PROPERINUSE = 1 << 1,            // An edict whose inuse is 0 is never sent.
  GMF_MVDSPEC = 1 << 2,                // The mod accepts the server's recording spectator.
  GMF_WANT_ALL_DISCONNECTS = 1 << 3,   // ClientDisconnect also comes for those who never began.
  GMF_ENHANCED_SAVEGAMES = 1 << 10,    // Saves load at any address.
  GMF_VARIABLE_FPS = 1 << 11,          // Frames come at sv_fps. An event lasts out its tenth of a second.
  GMF_EXTRA_USERINFO = 1 << 12,        // In ClientConnect, more keys follow the userinfo's terminator.
  GMF_IPV6_ADDRESS_AWARE = 1 << 13,    // The `ip` key may hold an IPv6 address.
  GMF_ALLOW_INDEX_OVERFLOW = 1 << 14,  // A full table gives index 0 and is no error.
  GMF_PROTOCOL_EXTENSIONS = 1 << 15,   // Larger limits, which this header does not describe.
};

enum {
  CVAR_ARCHIVE = 1,     // Saved with the configuration.
  CVAR_USERINFO = 2,    // Part of a client's userinfo.
  CVAR_SERVERINFO = 4,  // Shown to server browsers.
  CVAR_NOSET = 8,       // Set from the command line only.
  CVAR_LATCH = 16,      // A change waits for the next `map`.
};

// For TagMalloc. Any number is a tag; by custom the mod frees these in Shutdown, and in SpawnEntities.
enum { TAG_GAME = 765, TAG_LEVEL = 766 };

// ---- Entities and collision

enum {
  SOLID_NOT,      // Nothing hits it, and BoxEdicts does not list it.
  SOLID_TRIGGER,  // Nothing hits it, but BoxEdicts lists it under AREA_TRIGGERS.
  SOLID_BBOX,     // It blocks with its box, which never turns.
  SOLID_BSP,      // It blocks with the brushes of its "*N" model, which turn with s.angles.
};

enum { AREA_SOLID = 1, AREA_TRIGGERS };  // What BoxEdicts lists.

enum {
  SVF_NOCLIENT = 1,     // Never sent.
  SVF_DEADMONSTER = 2,  // Only traces that ask for CONTENTS_DEADMONSTER hit it.
  SVF_MONSTER = 4,      // By custom, a monster.
};

// What fills a place. A MASK_* is the set of contents that stops one kind of trace.
enum {
  CONTENTS_SOLID = 1 << 0,
  CONTENTS_WINDOW = 1 << 1,  // Solid, but seen through.
  CONTENTS_LAVA = 1 << 3,
  CONTENTS_SLIME = 1 << 4,
  CONTENTS_WATER = 1 << 5,
  CONTENTS_MIST = 1 << 6,
  CONTENTS_AREAPORTAL = 1 << 15,
  CONTENTS_PLAYERCLIP = 1 << 16,  // Invisible walls, for players and for monsters.
  CONTENTS_MONSTERCLIP = 1 << 17,
  CONTENTS_MONSTER = 1 << 25,      // Any SOLID_BBOX entity.
  CONTENTS_DEADMONSTER = 1 << 26,  // One with SVF_DEADMONSTER.
  CONTENTS_TRANSLUCENT = 1 << 28,
  CONTENTS_LADDER = 1 << 29,  // Pmove climbs it.

  MASK_ALL = -1,
  MASK_SOLID = CONTENTS_SOLID | CONTENTS_WINDOW,
  MASK_DEADSOLID = MASK_SOLID | CONTENTS_PLAYERCLIP,
  MASK_PLAYERSOLID = MASK_DEADSOLID | CONTENTS_MONSTER,
  MASK_MONSTERSOLID = MASK_SOLID | CONTENTS_MONSTERCLIP | CONTENTS_MONSTER,
  MASK_SHOT = MASK_SOLID | CONTENTS_MONSTER | CONTENTS_DEADMONSTER,
  MASK_WATER = CONTENTS_WATER | CONTENTS_LAVA | CONTENTS_SLIME,
  MASK_OPAQUE = CONTENTS_SOLID | CONTENTS_LAVA | CONTENTS_SLIME,
};

// csurface_t's flags.
enum {
  SURF_LIGHT = 1 << 0,
  SURF_SLICK = 1 << 1,  // No friction.
  SURF_SKY = 1 << 2,    // By custom, a shot that hits it vanishes.
  SURF_WARP = 1 << 3,   // Ripples.
  SURF_TRANS33 = 1 << 4,
  SURF_TRANS66 = 1 << 5,
  SURF_FLOWING = 1 << 6,
  SURF_NODRAW = 1 << 7,
};

// ---- Player movement

enum { PITCH, YAW, ROLL };  // Indexes into angles.

enum {
  PM_NORMAL,
  PM_SPECTATOR,  // Flies, through walls too.
  PM_DEAD,       // Falls and slides, but takes no orders.
  PM_GIB,        // The same, in a smaller box.
  PM_FREEZE,     // Does not move.
};

enum { BUTTON_ATTACK = 1, BUTTON_USE = 2, BUTTON_ANY = 128 };  // The last: some key is down.

// Pmove keeps these up. A mod sets only the last two.
enum {
  PMF_DUCKED = 1 << 0,
  PMF_JUMP_HELD = 1 << 1,  // No new jump until the key is let go.
  PMF_ON_GROUND = 1 << 2,
  PMF_TIME_WATERJUMP = 1 << 3,  // Climbing out of water, with no steering.
  PMF_TIME_LAND = 1 << 4,       // No jumping.
  PMF_TIME_TELEPORT = 1 << 5,   // No moving.
  PMF_NO_PREDICTION = 1 << 6,   // The client shows only what the server sends.
};

// ---- What clients draw and play

// Stands for the model that the configstring CS_PLAYERSKINS + s.skinnum names.
enum { MODELINDEX_PLAYER = 255 };

// entity_state_t's effects.
enum {
  EF_ROTATE = 1 << 0,  // Spins, as items do.
  EF_GIB = 1 << 1,     // This and the next three leave trails.
  EF_BLASTER = 1 << 3,
  EF_ROCKET = 1 << 4,
  EF_GRENADE = 1 << 5,
  EF_HYPERBLASTER = 1 << 6,  // A yellow light.
  EF_COLOR_SHELL = 1 << 8,   // In the colours of RF_SHELL_*.
  EF_ANIM01 = 1 << 10,       // The client cycles frames 0 and 1, 2 and 3, or all of them.
  EF_ANIM23 = 1 << 11,
  EF_ANIM_ALL = 1 << 12,
  EF_ANIM_ALLFAST = 1 << 13,
  EF_QUAD = 1 << 15,  // A blue shell, and a red one.
  EF_PENT = 1 << 16,
  EF_TELEPORTER = 1 << 17,  // A fountain of particles.
  EF_FLAG1 = 1 << 18,       // A red light and trail, and a blue one.
  EF_FLAG2 = 1 << 19,
};

// entity_state_t's renderfx.
enum {
  RF_MINLIGHT = 1 << 0,  // Never wholly dark.
  RF_FULLBRIGHT = 1 << 3,
  RF_TRANSLUCENT = 1 << 5,
  RF_FRAMELERP = 1 << 6,  // Steps from old_origin with its animation, as monsters do.
  RF_BEAM = 1 << 7,       // From origin to old_origin, `frame` wide, in the four palette colours of skinnum.
  RF_GLOW = 1 << 9,       // Pulses.
  RF_SHELL_RED = 1 << 10,
  RF_SHELL_GREEN = 1 << 11,
  RF_SHELL_BLUE = 1 << 12,
};

enum { RDF_UNDERWATER = 1 };  // The view ripples.

// entity_state_t's event: a sound, or particles, for one frame. The last two also keep clients from sliding
// the entity over from its old place.
enum {
  EV_NONE,
  EV_ITEM_RESPAWN,
  EV_FOOTSTEP,
  EV_FALLSHORT,
  EV_FALL,
  EV_FALLFAR,
  EV_PLAYER_TELEPORT,
  EV_OTHER_TELEPORT
};

// An entity's sound channels, 0 to 7. Only CHAN_AUTO differs from the rest.
enum {
  CHAN_AUTO,
  CHAN_WEAPON,
  CHAN_VOICE,
  CHAN_ITEM,
  CHAN_BODY,
  CHAN_NO_PHS_ADD = 8,  // Added to a channel: walls do not stop it.
  CHAN_RELIABLE = 16,   // Likewise: packet loss does not.
};

enum { ATTN_NONE, ATTN_NORM, ATTN_IDLE, ATTN_STATIC };  // From heard everywhere to heard close by.

// A player can hide the lower levels with the userinfo key `msg`. PRINT_CHAT beeps.
enum { PRINT_LOW, PRINT_MEDIUM, PRINT_HIGH, PRINT_CHAT };

// The stats that engines themselves read. The others mean what the status bar makes of them.
enum {
  STAT_HEALTH = 1,  // These three are the status bar's hnum, anum and rnum.
  STAT_AMMO = 3,
  STAT_ARMOR = 5,
  STAT_LAYOUTS = 13,  // 1 shows the last svc_layout, 2 the inventory.
  STAT_FRAGS = 14,    // Shown by `status` and to server browsers.
  STAT_FLASHES = 15,  // 1 lights up the field behind hnum, 2 rnum, 4 anum.
};

// Configstrings. The server sets CS_AIRACCEL, CS_MAPCHECKSUM and the map's own models. The index functions
// fill CS_MODELS, CS_SOUNDS and CS_IMAGES. The rest are the mod's.
//
// CS_STATUSBAR and svc_layout hold a program of these words, which clients draw. S is a stat's number.
//
//   xl N, xr N, xv N   Moves to N pixels from the left edge, the right one, or that of a centred 320 by 240.
//   yt N, yb N, yv N   The same from the top, the bottom, or the top of that area.
//   num WIDTH S        Draws the stat in large digits. hnum, anum and rnum take no arguments.
//   pic S, picn NAME   Draws the image whose index is in the stat, or a named one.
//   string "TEXT"      Draws text. string2 uses the second colour; cstring and cstring2 centre it.
//   stat_string S      Draws the configstring whose index is in the stat.
//   if S ... endif     Skips its part while the stat is 0. It does not nest.
enum {
  CS_NAME = 0,  // The level's title.
  CS_CDTRACK = 1,
  CS_SKY = 2,        // NAME, for the six pictures env/NAMErt, env/NAMEup and so on.
  CS_SKYAXIS = 3,    // "X Y Z", about which the sky turns,
  CS_SKYROTATE = 4,  // at this many degrees a second.
  CS_STATUSBAR = 5,  // It alone may be long: it runs on up to CS_AIRACCEL.
  CS_AIRACCEL = 29,
  CS_MAXCLIENTS = 30,
  CS_MAPCHECKSUM = 31,
  CS_MODELS = 32,
  CS_SOUNDS = CS_MODELS + MAX_MODELS,
  CS_IMAGES = CS_SOUNDS + MAX_SOUNDS,
  CS_LIGHTS = CS_IMAGES + MAX_IMAGES,  // A letter for each tenth of a second: a is dark, m normal, z double.
  CS_ITEMS = CS_LIGHTS + MAX_LIGHTSTYLES,     // Names for the inventory.
  CS_PLAYERSKINS = CS_ITEMS + MAX_ITEMS,      // By slot: NAME\MODEL/SKIN, for the files in players/MODEL/.
  CS_GENERAL = CS_PLAYERSKINS + MAX_CLIENTS,  // Free for any use.
  MAX_CONFIGSTRINGS = CS_GENERAL + MAX_GENERAL,
};

// ---- Messages

// To everyone, to those who might hear the origin, or to those who might see it. The _R forms are reliable.
enum { MULTICAST_ALL, MULTICAST_PHS, MULTICAST_PVS, MULTICAST_ALL_R, MULTICAST_PHS_R, MULTICAST_PVS_R };

// A message's first byte, and what must follow it.
enum {
  svc_muzzleflash = 1,    // short entity, byte MZ_*
  svc_muzzleflash2 = 2,   // short entity, byte monster's flash
  svc_temp_entity = 3,    // byte TE_*, then its fields
  svc_layout = 4,         // string, in the status bar's language
  svc_inventory = 5,      // MAX_ITEMS shorts
  svc_stufftext = 11,     // string, for the client's console
  svc_configstring = 13,  // short index, string
};

// Each is a flash of light and a sound that the client chooses.
enum {
  MZ_BLASTER,
  MZ_MACHINEGUN,
  MZ_SHOTGUN,
  MZ_RAILGUN = 6,
  MZ_ROCKET,
  MZ_GRENADE,
  MZ_LOGIN,
  MZ_LOGOUT,
  MZ_RESPAWN,
  MZ_SILENCED = 128,  // Added to another.
};

// Effects that clients play out on their own. Write the fields with WritePosition, WriteDir and WriteByte.
enum {
  TE_GUNSHOT = 0,            // position, direction
  TE_BLOOD = 1,              // position, direction
  TE_BLASTER = 2,            // position, direction
  TE_RAILTRAIL = 3,          // position, position
  TE_SHOTGUN = 4,            // position, direction
  TE_EXPLOSION1 = 5,         // position
  TE_EXPLOSION2 = 6,         // position
  TE_ROCKET_EXPLOSION = 7,   // position
  TE_GRENADE_EXPLOSION = 8,  // position
  TE_SPARKS = 9,             // position, direction
  TE_SPLASH = 10,            // byte count, position, direction, byte SPLASH_*
  TE_BUBBLETRAIL = 11,       // position, position
};

enum {
  SPLASH_UNKNOWN,
  SPLASH_SPARKS,
  SPLASH_BLUE_WATER,
  SPLASH_BROWN_WATER,
  SPLASH_SLIME,
  SPLASH_LAVA,
  SPLASH_BLOOD
};

// ---- Basic types

typedef int32_t qboolean;  // 0 or 1.

// A point or a direction; or angles in degrees: pitch (positive is down), yaw (0 is +X, 90 is +Y) and roll.
typedef float vec3_t[3];

typedef struct edict_s edict_t;      // An entity.
typedef struct gclient_s gclient_t;  // What a player has beyond that.

// A console variable. The server owns it and keeps it current, so a mod may hold the pointer for life. Change
// it only through cvar_set.
typedef struct cvar_s {
  char* name;
  char* string;          // Invalid after the next change.
  char* latched_string;  // What a CVAR_LATCH variable becomes at the next `map`, or null.
  int flags;             // CVAR_*
  qboolean modified;     // Set by every change; the mod may clear it.
  float value;           // `string` as a number; 0 if it is none.
  struct cvar_s* next;   // The server's own.
} cvar_t;

// ---- What clients are sent

// How an entity looks and sounds. One with no model, effect, sound or event is not sent. Clients blend
// position, angles and pose from one frame to the next.
typedef struct {
  int number;  // Its index among the edicts. The mod sets it.
  vec3_t origin, angles;
  vec3_t old_origin;  // Where it was a frame ago, or the far end of a beam. The mod keeps it up.
  // From gi.modelindex, or 0. All four share the place and the pose, as a player and a held weapon do.
  int modelindex, modelindex2, modelindex3, modelindex4;
  int frame;         // The model's pose.
  int skinnum;       // The model's skin; with MODELINDEX_PLAYER, the player's slot.
  unsigned effects;  // EF_*
  int renderfx;      // RF_*
  int solid;         // The box that clients predict against. linkentity writes it.
  int sound;         // From soundindex. It loops for as long as it is set.
  int event;         // EV_*. The server clears it once the frame is sent.
} entity_state_t;

// What Pmove carries from one move to the next. Clients predict it by running the same Pmove, so it holds
// only whole numbers. To place or push a player, change it here.
typedef struct {
  int pm_type;                     // PM_*
  int16_t origin[3], velocity[3];  // In eighths of a unit, and those a second.
  uint8_t pm_flags;                // PMF_*
  uint8_t pm_time;                 // How long a PMF_TIME_* flag still lasts, in steps of 8 ms.
  int16_t gravity;                 // In units a second squared; customarily 800.
  int16_t delta_angles[3];         // Added to the angles of each command. This is how a mod turns a player.
} pmove_state_t;

// What one player sees. The view is from pmove.origin, not from the edict's.
typedef struct {
  pmove_state_t pmove;
  vec3_t viewangles;            // From Pmove. A client uses its own while it predicts a living player.
  vec3_t viewoffset;            // From the origin to the eyes; under 32 on each axis.
  vec3_t kick_angles;           // Moves the view but not the aim; under 32 too.
  vec3_t gunangles, gunoffset;  // Of the weapon in view, relative to the view. Sent when gunframe changes.
  int gunindex, gunframe;       // Its model, or 0, and its pose.
  float blend[4];               // A tint over the view: red, green, blue and opacity, each 0 to 1.
  float fov;                    // Across, in degrees. It must be set; customarily 90.
  int rdflags;                  // RDF_*
  int16_t stats[MAX_STATS];     // What the status bar shows; see STAT_* and CS_STATUSBAR.
} player_state_t;

// ---- What the server sees of a client and of an entity
//
// To add fields, define GAME_DEFINES_STRUCTS before including this header, and begin your own structs with
// these:
//
//   struct edict_s { EDICT_SHARED_FIELDS int health; };

#define GCLIENT_SHARED_FIELDS                                         \
  player_state_t ps;                                                  \
  int ping;      /* In ms. The server writes it before each frame. */ \
  int clientNum; /* With GMF_CLIENTNUM: the slot whose eyes this client uses. */

#define EDICT_SHARED_FIELDS                                                               \
  entity_state_t s;                                                                       \
  gclient_t* client; /* The mod gives one to each of edicts 1 to maxclients. */           \
  qboolean inuse;    /* Set it before linking. */                                         \
  int linkcount;     /* linkentity writes from here to areanum2. */                       \
  struct {                                                                                \
    void *prev, *next; /* Not null while it is linked and is not SOLID_NOT. */            \
  } area;                                                                                 \
  int num_clusters, clusternums[MAX_ENT_CLUSTERS], headnode; /* Whence it can be seen. */ \
  int areanum, areanum2;       /* For AreasConnected. A door is in two; 0 is none. */     \
  int svflags;                 /* SVF_* */                                                \
  vec3_t mins, maxs;           /* Its box, relative to its origin. */                     \
  vec3_t absmin, absmax, size; /* linkentity writes these; the bounds are 1 too wide. */  \
  int solid;                   /* SOLID_* */                                              \
  int clipmask;                /* For the mod's own use. */                               \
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

// The points whose dot product with `normal` is `dist`.
typedef struct {
  vec3_t normal;  // Of length 1, and pointing out of the solid.
  float dist;
  uint8_t type, signbits, pad[2];  // The server's own.
} cplane_t;

// A face of the map. The server owns it until the level ends.
typedef struct {
  char name[16];  // Its texture, cut to fit.
  int flags;      // SURF_*
  int value;      // With SURF_LIGHT, its brightness.
} csurface_t;

// How a sweep ended.
typedef struct {
  qboolean allsolid;    // It never left a solid, and `plane` means nothing.
  qboolean startsolid;  // It began in one.
  float fraction;       // How much of the way it got; 1 if it hit nothing.
  vec3_t endpos;        // Where it stopped, just short of what it hit.
  cplane_t plane;       // Of what it hit.
  csurface_t* surface;  // Never null.
  int contents;         // CONTENTS_* of what it hit.
  edict_t* ent;         // The world, unless it hit another entity.
} trace_t;

// A slice of a player's input. It is as the client sent it, so any value may come.
typedef struct {
  uint8_t msec;                           // How long the slice lasts.
  uint8_t buttons;                        // BUTTON_*
  int16_t angles[3];                      // In 65536ths of a turn, without delta_angles.
  int16_t forwardmove, sidemove, upmove;  // In units a second. Side is right; up jumps, and down crouches.
  uint8_t impulse;                        // The argument of the client's `impulse` command.
  uint8_t lightlevel;                     // How brightly the player is lit.
} usercmd_t;

// One move of a player. The mod zeroes it, and fills in `s`, `cmd`, `snapinitial` and the two functions.
// Pmove updates `s` and writes the rest.
typedef struct {
  pmove_state_t s;
  usercmd_t cmd;
  qboolean snapinitial;  // The mod has changed `s` since the last move, so it may need nudging out of a wall.
  int numtouch;
  edict_t* touchents[MAXTOUCH];  // The entities that it ran into, perhaps more than once each.
  vec3_t viewangles;             // The command's angles plus delta_angles, with the pitch limited.
  float viewheight;              // For viewoffset[2].
  vec3_t mins, maxs;             // The player's box, which crouching lowers.
  edict_t* groundentity;         // What it stands on, or null.
  int watertype;                 // CONTENTS_* of the liquid that it is in.
  int waterlevel;                // 0 dry, 1 feet, 2 waist, 3 eyes.
  // Should call gi.trace, ignoring the player, with MASK_PLAYERSOLID, which is what clients predict.
  trace_t (*trace)(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end);
  int (*pointcontents)(const vec3_t point);  // gi.pointcontents will do.
} pmove_t;

// ---- What the server offers
//
// Strings are copied, so they need not outlive a call. Those calls that concern the map may be made from
// SpawnEntities on. A `player` is one of edicts 1 to maxclients, and should be connected.

typedef struct {
  // Prints to every player and to the console. `level` is a PRINT_*. No print adds a newline.
  void (*bprintf)(int level, const char* format, ...) GAME_PRINTF(2);

  // Prints to the server's console.
  void (*dprintf)(const char* format, ...) GAME_PRINTF(1);

  // Prints to one player; with null, to the console, or to the admin who used rcon.
  void (*cprintf)(edict_t* player, int level, const char* format, ...) GAME_PRINTF(3);

  // Shows text in the middle of one player's screen for a moment, in lines of up to 40 letters.
  void (*centerprintf)(edict_t* player, const char* format, ...) GAME_PRINTF(2);

  // Plays a sound from soundindex once, following `ent`. Volume is 0 to 1 and attenuation (ATTN_*) 0 to 4;
  // other values are errors. The delay is 0 to 0.255 seconds. A sound cuts off the last one on the same
  // CHAN_* of the same entity, unless that is CHAN_AUTO.
  void (*sound)(edict_t* ent, int channel, int sound, float volume, float attenuation, float delay);

  // The same at a fixed place. `ent` only owns the channel, and may be the world.
  void (*positioned_sound)(const vec3_t origin, edict_t* ent, int channel, int sound, float volume,
                           float attenuation, float delay);

  // Sets a CS_* string, which every client keeps until the level ends; late joiners get it too. It should fit
  // in MAX_QPATH.
  void (*configstring)(int index, const char* text);

  // Gives up, with a reason. Other servers end the game; Bulkhead recovers as it does from a crash.
  void (*error)(const char* format, ...) GAME_PRINTF(1) __attribute__((__noreturn__));

  // Each gives the number by which clients know a file in this level, and does not look for the file. Ask
  // first in SpawnEntities, so that clients fetch it before they play. Asking again gives the same number.
  int (*modelindex)(const char* name);  // "models/box.md2"
  int (*soundindex)(const char* name);  // "door.wav", for sound/door.wav
  int (*imageindex)(const char* name);  // "icon", for pics/icon.pcx

  // Sets s.modelindex. For a part of the map, "*N" from an entity's `model` key, it also sets the box and
  // links the entity.
  void (*setmodel)(edict_t* ent, const char* name);

  // Sweeps a box (null: a point) from `start` to `end`, until it meets contents in `mask`, of the map or of a
  // linked entity. It passes through `ignore`, which may be null, and through its owner and what it owns.
  trace_t (*trace)(const vec3_t start, const vec3_t mins, const vec3_t maxs, const vec3_t end,
                   edict_t* ignore, int mask);

  // The CONTENTS_* at a point, of the map and of linked entities. 0 is open air.
  int (*pointcontents)(const vec3_t point);

  // Whether one point might be seen, or heard, from the other. They are cheap and err towards yes; a trace is
  // exact. A closed area portal makes both say no.
  qboolean (*inPVS)(const vec3_t a, const vec3_t b);
  qboolean (*inPHS)(const vec3_t a, const vec3_t b);

  // A map is split into areas by portals, usually inside doors. Nothing is seen or heard through a closed
  // one, and they start closed. A func_areaportal's number is its `style` key.
  void (*SetAreaPortalState)(int portal, qboolean open);

  // Whether open portals lead from one edict's areanum to another's.
  qboolean (*AreasConnected)(int area1, int area2);

  // Enters an entity into the world, where it can be hit, listed and seen. Link it again after each change to
  // its origin, box or solidity.
  void (*linkentity)(edict_t* ent);

  // Takes it out of collision, if it was in. Do so before clearing or reusing an edict. To hide it too, clear
  // the edict or set SVF_NOCLIENT.
  void (*unlinkentity)(edict_t* ent);

  // Lists up to `capacity` linked entities of one AREA_* kind whose bounds touch the box, and returns how
  // many it listed. The box is in the world's coordinates.
  int (*BoxEdicts)(const vec3_t mins, const vec3_t maxs, edict_t** list, int capacity, int kind);

  // Walks, jumps, swims or flies for one command. It changes only `move`: the mod copies the result to the
  // client's state and to the edict, and links that.
  void (*Pmove)(pmove_t* move);

  // Each sends, and then clears, the message that the Write calls have built. An unreliable one may be lost.
  // `to` is a MULTICAST_*; for the ALL forms, `origin` is not used.
  void (*multicast)(const vec3_t origin, int to);
  void (*unicast)(edict_t* player, qboolean reliable);

  // Each appends to the message, which begins with an svc_* byte. Clients cannot read on past a wrong field.
  void (*WriteChar)(int value);               // 8 bits, signed.
  void (*WriteByte)(int value);               // 8 bits.
  void (*WriteShort)(int value);              // 16 bits.
  void (*WriteLong)(int value);               // 32 bits.
  void (*WriteFloat)(float value);            // No message holds one, and Q2PRO refuses the call.
  void (*WriteString)(const char* text);      // With its terminator.
  void (*WritePosition)(const vec3_t point);  // Three shorts, in eighths of a unit.
  void (*WriteDir)(const vec3_t direction);   // One byte, for a unit vector.
  void (*WriteAngle)(float degrees);          // One byte.

  // Zeroed memory, marked with a TAG_*. It never returns null: running out is an error.
  void* (*TagMalloc)(int size, int tag);
  void (*TagFree)(void* block);  // Frees one block from TagMalloc.
  void (*FreeTags)(int tag);     // Frees every block with that tag.

  // Finds a variable, or makes it with `value` as its default, and adds the CVAR_* flags. With a null value
  // it only finds, and returns null if there is none.
  cvar_t* (*cvar)(const char* name, const char* value, int flags);

  // Each sets a variable, making it if need be, and returns it. Bulkhead keeps a mod from some of its own.
  cvar_t* (*cvar_set)(const char* name, const char* value);
  cvar_t* (*cvar_forceset)(const char* name, const char* value);  // Despite CVAR_NOSET and CVAR_LATCH.

  // The command that ClientCommand or ServerCommand is handling. The strings last until that returns.
  int (*argc)(void);         // How many words it has, its name included.
  char* (*argv)(int index);  // One word, without quotes; "" past the last. Word 0 is the name.
  char* (*args)(void);       // All after the name, as it was typed.

  // Queues text for the server's console, such as "gamemap foundry\n". It must end in a newline, and runs
  // after the current call.
  void (*AddCommandString)(const char* text);

  // Plots a value on a client's graph. A dedicated server ignores it.
  void (*DebugGraph)(float value, int colour);
} game_import_t;

// ---- What the mod offers
//
// No function may be null.

typedef struct {
  int apiversion;  // GAME_API_VERSION

  // Once, before any level. It registers cvars, and must leave the last four fields set, with room for the
  // world and for as many players as the cvar `maxclients` says.
  void (*Init)(void);

  // Once, before the library is unloaded. It does not come after a crash.
  void (*Shutdown)(void);

  // Starts a level. Links, configstrings and indexes are gone; the mod clears its edicts and makes new ones.
  // `map` is a name such as "foundry". `entities` is the map's list: { "key" "value" ... } for each, the
  // world first, with keys such as `classname`, `origin` and `angle`. `spawn_point` is what followed a $ in
  // the map's name, or "".
  void (*SpawnEntities)(const char* map, const char* entities, const char* spawn_point);

  // Saved games, in a format of the mod's choice: what lasts from level to level, and one level's entities.
  // ReadLevel follows SpawnEntities when a level is returned to. `gamemap` may call WriteLevel even in
  // deathmatch; a mod that saves nothing does nothing in these.
  void (*WriteGame)(const char* file, qboolean autosave);
  void (*ReadGame)(const char* file);
  void (*WriteLevel)(const char* file);
  void (*ReadLevel)(const char* file);

  // Someone asks to join, in the slot of `player`. `userinfo` is \key\value\key\value, with keys such as
  // `name`, `skin`, `fov` and `ip`, in a buffer of MAX_INFO_STRING bytes that the mod may edit. Return 1 to
  // accept. To refuse, return 0, with the reason under the key `rejmsg`.
  qboolean (*ClientConnect)(edict_t* player, char* userinfo);

  // The client has loaded the level, and the mod puts the player into it.
  void (*ClientBegin)(edict_t* player);

  // Follows ClientConnect, and each later change that the player makes.
  void (*ClientUserinfoChanged)(edict_t* player, char* userinfo);

  // The player has gone, and the mod takes the entity out of the world. It may not come for one who never had
  // ClientBegin; see GMF_WANT_ALL_DISCONNECTS.
  void (*ClientDisconnect)(edict_t* player);

  // The player sent a command that the server does not know, such as `say`; argv has it. It may come before
  // ClientBegin.
  void (*ClientCommand)(edict_t* player);

  // One slice of the player's input, for Pmove. They come at the client's rate: none or many between frames.
  void (*ClientThink)(edict_t* player, usercmd_t* cmd);

  // Advances the world by 100 ms. Clients are sent what it leaves.
  void (*RunFrame)(void);

  // The admin typed `sv ...`. argv(0) is "sv".
  void (*ServerCommand)(void);

  edict_t* edicts;  // The mod's array, which must not move during a level.
  int edict_size;   // sizeof(edict_t), with the mod's own fields.
  int num_edicts;   // The server looks at no edict from this one on. The mod raises it as it uses more.
  int max_edicts;   // The array's length; at most MAX_EDICTS.
} game_export_t;

// The one symbol that a mod exports. Copy `imports`: the pointer does not outlive the call. The result must
// stay valid until Shutdown, since the server reads its last four fields again and again.
__attribute__((__visibility__("default"))) game_export_t* GetGameAPI(game_import_t* imports);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
