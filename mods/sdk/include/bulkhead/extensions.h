// What Bulkhead offers a mod beyond API 3. A mod asks for each extension by name, and any other engine
// answers NULL, so the same game.so loads everywhere. docs/client-modules.md is the guide.
//
//   const csqc_import_t* csqc = GetExtension("EXT_CSQC");
//   if (csqc) csqc->SetEntityFields(offsetof(edict_t, SendEntity), offsetof(edict_t, Version));
//
// It needs only qboolean and edict_t, so include it after <bulkhead/game.h> or after a mod's own headers.
#ifndef BULKHEAD_EXTENSIONS_H
#define BULKHEAD_EXTENSIONS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

// ---- "EXT_CSQC": entities and stats for the mod's client module

enum { MAX_CUSTOM_BYTES = 512, FIRST_CUSTOM_STAT = 32, LAST_CUSTOM_STAT = 127 };

// Writes `self` for `viewer` with gi.WriteByte and its kind, in MAX_CUSTOM_BYTES at most, and sends nothing.
// If it returns false, that player gets neither this nor the ordinary entity, for as long as their module
// runs. So it keeps no secret: a client without a module gets the ordinary one.
//
// It is called after RunFrame, when the entity comes into the viewer's sight and when its Version changes
// there, and again after a recovery or a reload. An entity that was never linked is in everybody's sight. If
// an edict may be freed and spawned again within a frame, give the new entity another Version.
typedef qboolean (*send_entity_t)(edict_t* self, edict_t* viewer);

typedef enum {
  STAT_TYPE_STRING = 1,  // A char array. Up to 16 letters are sent, in four stats; read them with getstats.
  STAT_TYPE_WHOLE = 2,   // A float, sent without its fraction; read it with getstati.
  STAT_TYPE_BITS = 8     // An int, for getstati, or a float, for getstatf.
} stat_type_t;

// The first three may be called only in Init. They return false, with a warning, for what they cannot take.
typedef struct {
  // Names two fields that the mod has added to edict_t: a send_entity_t and an int. An entity with a
  // SendEntity goes to client modules. Clients without one get the ordinary entity.
  qboolean (*SetEntityFields)(int send_entity_offset, int version_offset);

  // Each player's module gets that field of its own edict_t, or of its gclient_t, as a stat.
  qboolean (*AddStat)(int index, stat_type_t type, int edict_offset);
  qboolean (*AddClientStat)(int index, stat_type_t type, int client_offset);

  // Whether that player's client has said that it runs a module, as of the latest RunFrame.
  qboolean (*HasModule)(const edict_t* player);
} csqc_import_t;

// ---- "TIMESCALE": the cvar timescale, or host_timescale, sets the speed of the game

// Of the latest RunFrame, in seconds.
typedef struct {
  float cpu_frametime;  // The real time since the frame before.
  float org_frametime;  // The real time that a frame is meant to take: frametime / timescale.
  float frametime;      // The game time of a frame, which no scale changes.
  float timescale;
} frame_times_t;

typedef struct {
  void (*GetFrameTimes)(frame_times_t* times);
} timescale_import_t;

// ---- Asking

// The engine defines it, or else its address is null.
__attribute__((__weak__, __visibility__("default"))) const void* bulkhead_get_extension(const char* name);

// From GetGameAPI on. The table lasts as long as the process, through reloads too.
static inline const void* GetExtension(const char* name) {
  return bulkhead_get_extension ? bulkhead_get_extension(name) : 0;
}

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
