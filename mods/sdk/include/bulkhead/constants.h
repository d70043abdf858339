// The numbers of game API 3 and of the messages that a mod writes. bulkhead/game.h includes this.
#ifndef BULKHEAD_CONSTANTS_H
#define BULKHEAD_CONSTANTS_H

enum {
  MAX_CLIENTS = 256,
  MAX_EDICTS = 1024,
  MAX_MODELS = 256,
  MAX_SOUNDS = 256,
  MAX_IMAGES = 256,
  MAX_LIGHTSTYLES = 256,
  MAX_ITEMS = 256,
  MAX_GENERAL = 512,
  MAX_STATS = 32,
  MAX_ENT_CLUSTERS = 16,
  MAXTOUCH = 32,
  MAX_QPATH = 64,  // A file's name or a configstring, with its terminator.
  MAX_INFO_STRING = 512,
};

// Q2PRO's extensions. The server lists its own in the cvar sv_features, if it has any, and the mod force-sets
// g_features in Init. One is in force when both name it.
enum {
  GMF_CLIENTNUM = 1 << 0,              // The entity of gclient_t's clientNum is hidden from that client.
  GMF_PROPERINUSE = 1 << 1,            // An edict whose inuse is 0 is never sent.
  GMF_MVDSPEC = 1 << 2,                // The mod accepts the server's recording spectator.
  GMF_WANT_ALL_DISCONNECTS = 1 << 3,   // ClientDisconnect also comes for those who never began.
  GMF_ENHANCED_SAVEGAMES = 1 << 10,    // Saves load at any address.
  GMF_VARIABLE_FPS = 1 << 11,          // Frames come at the rate in sv_fps.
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

enum { TAG_GAME = 765, TAG_LEVEL = 766 };  // By custom: kept until Shutdown, and until the next level.

// ---- Entities and collision

enum { SOLID_NOT, SOLID_TRIGGER, SOLID_BBOX, SOLID_BSP };
enum { AREA_SOLID = 1, AREA_TRIGGERS };

enum {
  SVF_NOCLIENT = 1,     // Never sent.
  SVF_DEADMONSTER = 2,  // Only traces that ask for CONTENTS_DEADMONSTER hit it.
  SVF_MONSTER = 4,
};

enum {
  CONTENTS_SOLID = 1 << 0,
  CONTENTS_WINDOW = 1 << 1,
  CONTENTS_LAVA = 1 << 3,
  CONTENTS_SLIME = 1 << 4,
  CONTENTS_WATER = 1 << 5,
  CONTENTS_MIST = 1 << 6,
  CONTENTS_AREAPORTAL = 1 << 15,
  CONTENTS_PLAYERCLIP = 1 << 16,
  CONTENTS_MONSTERCLIP = 1 << 17,
  CONTENTS_MONSTER = 1 << 25,  // Any SOLID_BBOX entity.
  CONTENTS_DEADMONSTER = 1 << 26,
  CONTENTS_TRANSLUCENT = 1 << 28,
  CONTENTS_LADDER = 1 << 29,

  MASK_ALL = -1,
  MASK_SOLID = CONTENTS_SOLID | CONTENTS_WINDOW,
  MASK_DEADSOLID = MASK_SOLID | CONTENTS_PLAYERCLIP,
  MASK_PLAYERSOLID = MASK_DEADSOLID | CONTENTS_MONSTER,
  MASK_MONSTERSOLID = MASK_SOLID | CONTENTS_MONSTERCLIP | CONTENTS_MONSTER,
  MASK_SHOT = MASK_SOLID | CONTENTS_MONSTER | CONTENTS_DEADMONSTER,
  MASK_WATER = CONTENTS_WATER | CONTENTS_LAVA | CONTENTS_SLIME,
  MASK_OPAQUE = CONTENTS_SOLID | CONTENTS_LAVA | CONTENTS_SLIME,
};

enum {
  SURF_LIGHT = 1 << 0,
  SURF_SLICK = 1 << 1,
  SURF_SKY = 1 << 2,
  SURF_WARP = 1 << 3,
  SURF_TRANS33 = 1 << 4,
  SURF_TRANS66 = 1 << 5,
  SURF_FLOWING = 1 << 6,
  SURF_NODRAW = 1 << 7,
};

// ---- Player movement

enum { PITCH, YAW, ROLL };
enum { PM_NORMAL, PM_SPECTATOR, PM_DEAD, PM_GIB, PM_FREEZE };
enum { BUTTON_ATTACK = 1, BUTTON_USE = 2, BUTTON_ANY = 128 };

enum {
  PMF_DUCKED = 1 << 0,
  PMF_JUMP_HELD = 1 << 1,
  PMF_ON_GROUND = 1 << 2,
  PMF_TIME_WATERJUMP = 1 << 3,
  PMF_TIME_LAND = 1 << 4,      // No jumping.
  PMF_TIME_TELEPORT = 1 << 5,  // No moving.
  PMF_NO_PREDICTION = 1 << 6,
};

// ---- What clients draw and play

// Stands for the model that the configstring CS_PLAYERSKINS + s.skinnum names.
enum { MODELINDEX_PLAYER = 255 };

enum {
  EF_ROTATE = 1 << 0,
  EF_GIB = 1 << 1,  // This and the next three leave trails.
  EF_BLASTER = 1 << 3,
  EF_ROCKET = 1 << 4,
  EF_GRENADE = 1 << 5,
  EF_HYPERBLASTER = 1 << 6,  // A yellow light.
  EF_COLOR_SHELL = 1 << 8,   // In the colours of RF_SHELL_*.
  EF_ANIM01 = 1 << 10,       // The client cycles frames 0 and 1, 2 and 3, or all of them.
  EF_ANIM23 = 1 << 11,
  EF_ANIM_ALL = 1 << 12,
  EF_ANIM_ALLFAST = 1 << 13,
  EF_QUAD = 1 << 15,
  EF_PENT = 1 << 16,
  EF_TELEPORTER = 1 << 17,
  EF_FLAG1 = 1 << 18,
  EF_FLAG2 = 1 << 19,
};

enum {
  RF_MINLIGHT = 1 << 0,
  RF_FULLBRIGHT = 1 << 3,
  RF_TRANSLUCENT = 1 << 5,
  RF_FRAMELERP = 1 << 6,
  RF_BEAM = 1 << 7,  // From origin to old_origin, `frame` wide, in the four palette colours of skinnum.
  RF_GLOW = 1 << 9,
  RF_SHELL_RED = 1 << 10,
  RF_SHELL_GREEN = 1 << 11,
  RF_SHELL_BLUE = 1 << 12,
};

enum { RDF_UNDERWATER = 1 };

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
enum { PRINT_LOW, PRINT_MEDIUM, PRINT_HIGH, PRINT_CHAT };

// The stats that engines themselves read. The others mean what the status bar makes of them.
enum {
  STAT_HEALTH = 1,  // These three are the status bar's hnum, anum and rnum.
  STAT_AMMO = 3,
  STAT_ARMOR = 5,
  STAT_LAYOUTS = 13,  // 1 shows the last svc_layout, 2 the inventory.
  STAT_FRAGS = 14,
  STAT_FLASHES = 15,
};

enum {
  CS_NAME = 0,
  CS_CDTRACK = 1,
  CS_SKY = 2,
  CS_SKYAXIS = 3,
  CS_SKYROTATE = 4,
  CS_STATUSBAR = 5,  // It alone may be long: it runs on up to CS_AIRACCEL.
  CS_AIRACCEL = 29,
  CS_MAXCLIENTS = 30,
  CS_MAPCHECKSUM = 31,
  CS_MODELS = 32,
  CS_SOUNDS = CS_MODELS + MAX_MODELS,
  CS_IMAGES = CS_SOUNDS + MAX_SOUNDS,
  CS_LIGHTS = CS_IMAGES + MAX_IMAGES,  // A letter for each tenth of a second: a is dark, m normal, z double.
  CS_ITEMS = CS_LIGHTS + MAX_LIGHTSTYLES,
  CS_PLAYERSKINS = CS_ITEMS + MAX_ITEMS,  // name\model/skin
  CS_GENERAL = CS_PLAYERSKINS + MAX_CLIENTS,
  MAX_CONFIGSTRINGS = CS_GENERAL + MAX_GENERAL,
};

// ---- Messages

// The _R forms are reliable.
enum { MULTICAST_ALL, MULTICAST_PHS, MULTICAST_PVS, MULTICAST_ALL_R, MULTICAST_PHS_R, MULTICAST_PVS_R };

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

#endif
