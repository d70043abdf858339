// A client module in C or C++: cgame.so, with Quake III's dllEntry and vmMain. It has the builtins, globals
// and fields of QuakeC, which qc/csdefs.qc declares and docs/client-modules.md describes. cgame/ is an
// example.
//
// The engine calls dllEntry once, with the function for system calls, and then vmMain with CG_ATTACH. A
// system call's number is the builtin's, and every argument is an intptr_t:
//
//   f  a float, by cg_float()       v  a pointer to three floats; null stands for zeros
//   s  a pointer to a string        e  a cg_entity        n  a field, by CG_FIELD()
//
// A float comes back for cg_number() to read. A vector is written to one more argument, a pointer. A string
// comes back as a pointer, which is good for the next 15 that do. A call that breaks a rule does not return.
#ifndef BULKHEAD_CGAME_H
#define BULKHEAD_CGAME_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

typedef intptr_t (*cg_syscall_t)(intptr_t number, ...);

__attribute__((__visibility__("default"))) void dllEntry(cg_syscall_t system_call);
__attribute__((__visibility__("default"))) intptr_t vmMain(int command, intptr_t a, intptr_t b, intptr_t c);

// The commands of vmMain, with their arguments. Two return whether the event was taken.
enum {
  CG_INIT,
  CG_SHUTDOWN,
  CG_UPDATE_VIEW,      // f width, f height
  CG_INPUT_EVENT,      // f event, f a, f b; taken
  CG_CONSOLE_COMMAND,  // s command; taken
  CG_ENT_UPDATE,       // f isnew
  CG_REMOVE,
  CG_PARSE_STUFFCMD,     // s text
  CG_PARSE_CENTERPRINT,  // s text
  CG_PARSE_PRINT,        // s text

  // A pointer to the cg_globals_t, one to the cg_fields_t of entity 0, and the bytes from one entity to the
  // next. All three hold for good. It returns a bit for each of the commands above that the module wants.
  CG_ATTACH = 64,
  CG_CALL  // The cg_function in `self`'s predraw, think or touch, whose turn has come.
};

typedef uint32_t cg_entity;    // 0 is the world, and all are below CG_MAX_ENTITIES.
typedef uint32_t cg_string;    // For CG_READ_STRING, and from CG_KEEP_STRING.
typedef uint32_t cg_function;  // Any number that the module chooses. 0 is none.

enum { CG_MAX_ENTITIES = 4096 };

// Later engines may add to the end of both.
typedef struct {
  cg_entity self;
  cg_entity other;
  cg_entity world;
  float time;
  float frametime;
  float org_frametime;
  float cpu_frametime;
  float servertime;
  float player_localentnum;
  float player_localnum;
  float maxclients;
  float clientcommandframe;
  float servercommandframe;
  cg_string mapname;
  float v_forward[3];
  float v_up[3];
  float v_right[3];
  float trace_allsolid;
  float trace_startsolid;
  float trace_fraction;
  float trace_endpos[3];
  float trace_plane_normal[3];
  float trace_plane_dist;
  cg_entity trace_ent;
  float trace_inopen;
  float trace_inwater;
  float trace_networkentity;
  float pmove_org[3];
  float pmove_vel[3];
  float pmove_mins[3];
  float pmove_maxs[3];
  float pmove_type;
  float pmove_flags;
  float pmove_time;
  float pmove_gravity;
  float input_timelength;
  float input_angles[3];
  float input_movevalues[3];
  float input_buttons;
} cg_globals_t;

typedef struct {
  float modelindex;
  float absmin[3];
  float absmax[3];
  float entnum;
  float drawmask;
  cg_function predraw;
  float renderflags;
  float movetype;
  float solid;
  float origin[3];
  float oldorigin[3];
  float velocity[3];
  float angles[3];
  float avelocity[3];
  cg_string classname;
  cg_string model;
  float frame;
  float skin;
  float mins[3];
  float maxs[3];
  float size[3];
  cg_function touch;
  cg_function use;
  cg_function think;
  cg_function blocked;
  float nextthink;
  cg_entity chain;
  cg_entity enemy;
  float flags;
  float colormap;
  cg_entity owner;
  float alpha;
  float frame2;
  float lerpfrac;
  float ideal_yaw;
  float yaw_speed;
  cg_entity goalentity;
} cg_fields_t;

#define CG_FIELD(name) ((intptr_t)(offsetof(cg_fields_t, name) / sizeof(float)))

static inline intptr_t cg_float(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return (intptr_t)bits;
}

static inline float cg_number(intptr_t passed) {
  const uint32_t bits = (uint32_t)passed;
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

// The system calls, each with its result, a colon and its arguments.
enum {
  CG_KEEP_STRING = -2,            // Takes a pointer to a string, and gives a cg_string to put in a field.
  CG_READ_STRING = -1,            // The other way round.
  CG_MAKEVECTORS = 1,             // -:v
  CG_SETORIGIN = 2,               // -:ev
  CG_SETMODEL = 3,                // -:es
  CG_SETSIZE = 4,                 // -:evv
  CG_BREAKPOINT = 6,              // -:
  CG_RANDOM = 7,                  // f:
  CG_SOUND = 8,                   // -:efsff
  CG_NORMALIZE = 9,               // v:v
  CG_ERROR = 10,                  // -:s
  CG_OBJERROR = 11,               // -:s
  CG_VLEN = 12,                   // f:v
  CG_VECTOYAW = 13,               // f:v
  CG_SPAWN = 14,                  // e:
  CG_REMOVE_ENTITY = 15,          // -:e
  CG_TRACELINE = 16,              // -:vvfe
  CG_FIND = 18,                   // e:ens
  CG_PRECACHE_SOUND = 19,         // s:s
  CG_PRECACHE_MODEL = 20,         // f:s
  CG_FINDRADIUS = 22,             // e:vf
  CG_DPRINT = 25,                 // -:s
  CG_FTOS = 26,                   // s:f
  CG_VTOS = 27,                   // s:v
  CG_COREDUMP = 28,               // -:
  CG_TRACEON = 29,                // -:
  CG_TRACEOFF = 30,               // -:
  CG_EPRINT = 31,                 // -:e
  CG_WALKMOVE = 32,               // f:ff
  CG_DROPTOFLOOR = 34,            // f:
  CG_LIGHTSTYLE = 35,             // -:fs
  CG_RINT = 36,                   // f:f
  CG_FLOOR = 37,                  // f:f
  CG_CEIL = 38,                   // f:f
  CG_CHECKBOTTOM = 40,            // f:e
  CG_POINTCONTENTS = 41,          // f:v
  CG_FABS = 43,                   // f:f
  CG_CVAR = 45,                   // f:s
  CG_LOCALCMD = 46,               // -:s
  CG_NEXTENT = 47,                // e:e
  CG_PARTICLE = 48,               // -:vvff
  CG_CHANGEYAW = 49,              // -:
  CG_VECTOANGLES = 51,            // v:v
  CG_SIN = 60,                    // f:f
  CG_COS = 61,                    // f:f
  CG_SQRT = 62,                   // f:f
  CG_ETOS = 65,                   // s:e
  CG_MOVETOGOAL = 67,             // -:f
  CG_MAKESTATIC = 69,             // -:e
  CG_CVAR_SET = 72,               // -:ss
  CG_CENTERPRINT = 73,            // -:s
  CG_AMBIENTSOUND = 74,           // -:vsff
  CG_PRECACHE_MODEL2 = 75,        // f:s
  CG_PRECACHE_SOUND2 = 76,        // s:s
  CG_STOF = 81,                   // f:s
  CG_TRACEBOX = 90,               // -:vvvvfe
  CG_RANDOMVEC = 91,              // v:
  CG_REGISTERCVAR = 93,           // f:ss
  CG_MIN = 94,                    // f:ff
  CG_MAX = 95,                    // f:ff
  CG_BOUND = 96,                  // f:fff
  CG_POW = 97,                    // f:ff
  CG_FINDFLOAT = 98,              // e:enf
  CG_CHECKEXTENSION = 99,         // f:s
  CG_STRLEN = 114,                // f:s
  CG_STRCAT = 115,                // s:ss
  CG_SUBSTRING = 116,             // s:sff
  CG_STOV = 117,                  // v:s
  CG_STRZONE = 118,               // s:s
  CG_STRUNZONE = 119,             // -:s
  CG_STRSTROFS = 221,             // f:ssf
  CG_STR2CHR = 222,               // f:sf
  CG_CHR2STR = 223,               // s:f
  CG_CLEARSCENE = 300,            // -:
  CG_ADDENTITIES = 301,           // -:f
  CG_ADDENTITY = 302,             // -:e
  CG_SETPROPERTY = 303,           // f:fvv
  CG_RENDERSCENE = 304,           // -:
  CG_ADDDYNAMICLIGHT = 305,       // -:vfv
  CG_GETPROPERTY = 309,           // v:f
  CG_UNPROJECT = 310,             // v:v
  CG_PROJECT = 311,               // v:v
  CG_ISCACHEDPIC = 316,           // f:s
  CG_PRECACHE_PIC = 317,          // -:s
  CG_DRAWGETIMAGESIZE = 318,      // v:s
  CG_FREEPIC = 319,               // -:s
  CG_DRAWCHARACTER = 320,         // -:vfvvf
  CG_DRAWSTRING = 321,            // -:vsvvf
  CG_DRAWPIC = 322,               // -:vsvvf
  CG_DRAWFILL = 323,              // -:vvvf
  CG_GETSTATF = 330,              // f:f
  CG_GETSTATI = 331,              // f:fff
  CG_GETSTATS = 332,              // s:f
  CG_SETMODELINDEX = 333,         // -:ef
  CG_MODELNAMEFORINDEX = 334,     // s:f
  CG_PARTICLEEFFECTNUM = 335,     // f:s
  CG_TRAILPARTICLES = 336,        // -:fevv
  CG_POINTPARTICLES = 337,        // -:fvvf
  CG_CPRINT = 338,                // -:s
  CG_PRINT = 339,                 // -:s
  CG_KEYNUMTOSTRING = 340,        // s:f
  CG_STRINGTOKEYNUM = 341,        // f:s
  CG_GETKEYBIND = 342,            // s:f
  CG_SETWANTSKEYS = 343,          // -:f
  CG_GETMOUSEPOS = 344,           // v:
  CG_GETINPUTSTATE = 345,         // f:f
  CG_SETSENSITIVITYSCALER = 346,  // -:f
  CG_RUNPLAYERPHYSICS = 347,      // -:
  CG_GETPLAYERKEY = 348,          // s:fs
  CG_ISDEMO = 349,                // f:
  CG_ISSERVER = 350,              // f:
  CG_SETLISTENER = 351,           // -:vvvv
  CG_REGISTERCOMMAND = 352,       // -:s
  CG_WASFREED = 353,              // f:e
  CG_READBYTE = 360,              // f:
  CG_READCHAR = 361,              // f:
  CG_READSHORT = 362,             // f:
  CG_READLONG = 363,              // f:
  CG_READCOORD = 364,             // f:
  CG_READANGLE = 365,             // f:
  CG_READSTRING = 366,            // s:
  CG_READFLOAT = 367,             // f:
  CG_GETCONFIGSTRING = 370,       // s:f
  CG_TOKENIZE = 441,              // f:s
  CG_ARGV = 442,                  // s:f
  CG_CVAR_STRING = 448,           // s:s
  CG_ASIN = 471,                  // f:f
  CG_ACOS = 472,                  // f:f
  CG_ATAN = 473,                  // f:f
  CG_ATAN2 = 474,                 // f:ff
  CG_TAN = 475,                   // f:f
};

enum { CG_MASK_ENGINE = 1, CG_MASK_WEAPON = 2, CG_MASK_NORMAL = 4 };
enum {
  CG_RF_VIEWMODEL = 1,
  CG_RF_EXTERNALMODEL = 2,
  CG_RF_DEPTHHACK = 4,
  CG_RF_ADDITIVE = 8,
  CG_RF_USEAXIS = 16
};

// For CG_SETPROPERTY, which takes a float as the first of a vector.
enum {
  VF_MIN = 1,
  VF_MIN_X,
  VF_MIN_Y,
  VF_SIZE,
  VF_SIZE_Y,
  VF_SIZE_X,
  VF_VIEWPORT,
  VF_FOV,
  VF_FOVX,
  VF_FOVY,
  VF_ORIGIN,
  VF_ORIGIN_X,
  VF_ORIGIN_Y,
  VF_ORIGIN_Z,
  VF_ANGLES,
  VF_ANGLES_X,
  VF_ANGLES_Y,
  VF_ANGLES_Z,
  VF_DRAWWORLD,
  VF_DRAWENGINESBAR,
  VF_DRAWCROSSHAIR,
  VF_DRAWLAYOUTS = 1000
};

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
