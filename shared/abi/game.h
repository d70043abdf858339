// The two tables of functions that a mod and an engine exchange, in version 3 of the game API.
#pragma once

#include "shared/abi/cvar.h"
#include "shared/abi/physics.h"

namespace bulkhead {

inline constexpr int kGameApiVersion = 3;

enum class Multicast : int { kAll, kPhs, kPvs, kAllReliable, kPhsReliable, kPvsReliable };

struct GameImport {
  void (*bprintf)(int level, const char* format, ...);
  void (*dprintf)(const char* format, ...);
  void (*cprintf)(Edict*, int level, const char* format, ...);
  void (*centerprintf)(Edict*, const char* format, ...);
  void (*sound)(Edict*, int channel, int index, float volume, float attenuation, float delay);
  void (*positioned_sound)(const Vec3* origin, Edict*, int channel, int index, float volume,
                           float attenuation, float delay);
  void (*configstring)(int index, const char* text);
  void (*error)(const char* format, ...);
  int (*modelindex)(const char* name);
  int (*soundindex)(const char* name);
  int (*imageindex)(const char* name);
  void (*setmodel)(Edict*, const char* name);
  Trace (*trace)(const Vec3* start, const Vec3* mins, const Vec3* maxs, const Vec3* end, Edict* skip,
                 int mask);
  int (*pointcontents)(const Vec3* point);
  int (*in_pvs)(const Vec3*, const Vec3*);
  int (*in_phs)(const Vec3*, const Vec3*);
  void (*set_area_portal_state)(int portal, int open);
  int (*areas_connected)(int, int);
  void (*linkentity)(Edict*);
  void (*unlinkentity)(Edict*);
  int (*box_edicts)(const Vec3* mins, const Vec3* maxs, Edict** found, int capacity, AreaType);
  void (*pmove)(Pmove*);
  void (*multicast)(const Vec3* origin, Multicast to);
  void (*unicast)(Edict*, int reliable);
  void (*write_char)(int);
  void (*write_byte)(int);
  void (*write_short)(int);
  void (*write_long)(int);
  void (*write_float)(float);
  void (*write_string)(const char*);
  void (*write_position)(const Vec3*);
  void (*write_dir)(const Vec3*);
  void (*write_angle)(float);
  void* (*tag_malloc)(int size, int tag);
  void (*tag_free)(void*);
  void (*free_tags)(int tag);
  GameCvar* (*cvar)(const char* name, const char* value, int flags);
  GameCvar* (*cvar_set)(const char* name, const char* value);
  GameCvar* (*cvar_forceset)(const char* name, const char* value);
  int (*argc)();
  char* (*argv)(int n);
  char* (*args)();
  void (*add_command_string)(const char* text);
  void (*debug_graph)(float value, int color);
};

struct GameExport {
  int apiversion;
  void (*init)();
  void (*shutdown)();
  void (*spawn_entities)(char* map, char* entities, char* spawnpoint);
  void (*write_game)(char* path, int autosave);
  void (*read_game)(char* path);
  void (*write_level)(char* path);
  void (*read_level)(char* path);
  int (*client_connect)(Edict*, char* userinfo);
  void (*client_begin)(Edict*);
  void (*client_userinfo_changed)(Edict*, char* userinfo);
  void (*client_disconnect)(Edict*);
  void (*client_command)(Edict*);
  void (*client_think)(Edict*, UserCmd*);
  void (*run_frame)();
  void (*server_command)();
  Edict* edicts;
  int edict_size, num_edicts, max_edicts;
};

static_assert(sizeof(GameImport) == 44 * sizeof(void*));

}  // namespace bulkhead
