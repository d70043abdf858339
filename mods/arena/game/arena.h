// Arena: a small deathmatch mod. Start reading at main.c, which holds what the server calls.
#ifndef ARENA_H
#define ARENA_H

#include <stdbool.h>
#include <stddef.h>

#define GAME_DEFINES_STRUCTS
#include "bulkhead/game.h"
// After game.h, whose types it uses.
#include "bulkhead/extensions.h"
#include "vector.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Time is counted in frames, so it stays exact however long a level runs.
enum { SECOND = 10 };

enum {
  MAX_NAME = 16,
  MAX_ROUTE = 256,
  FULL_HEALTH = 100,
  MAX_ARMOUR = 100,
  MAX_ROCKETS = 25,
  RUN_SPEED = 300
};

typedef enum { WEAPON_RIFLE, WEAPON_LAUNCHER, WEAPON_COUNT } Weapon;
typedef enum {
  HARM_BULLET,
  HARM_ROCKET,
  HARM_DROWNING,
  HARM_BURNING,
  HARM_FALLING,
  HARM_CROWDING,
  HARM_SUICIDE
} Harm;

// Who has a client slot. A human is joining until the client has loaded the level.
typedef enum { ROLE_NOBODY, ROLE_JOINING, ROLE_HUMAN, ROLE_BOT } Role;

// A picture that the status bar shows for a moment.
typedef struct {
  int image, until;
} Cue;

// What a player loses by dying.
typedef struct {
  int health, armour, rockets;
  bool has_launcher;
  Weapon weapon;
  int next_shot, last_shot, last_breath, death;  // Frames.
  float pain, shine;                             // How strong the red and the gold tint are.
  vec3_t kick;                                   // Angles by which the view is knocked aside.
  float eye_height, dip;                         // A landing lowers the view by the second.
  int drawn;                                     // The frame in which the weapon was taken up.
  Cue hit, threat, pickup;
  int pickup_name;  // A configstring.
  bool floats;      // After `place`, until the player moves.
  vec3_t velocity;
  edict_t* ground;
  int water_level, water_type;
} Life;

typedef struct {
  int route[MAX_ROUTE];  // Waypoints.
  int route_length, route_next;
  int last_progress;  // The frame in which it last reached a waypoint.
  edict_t* enemy;
  int enemy_since;
} Brain;

// What the client module draws its HUD from. client/readout.qc has the numbers of these stats.
typedef struct {
  int frame;  // The level's.
  int health, armour, rockets, weapon;
  float readiness;  // Of the weapon, from 0 after a shot to 1.
  int rank, players;
  char leader[MAX_NAME];
  int leader_frags;
} Readout;

struct gclient_s {
  GCLIENT_SHARED_FIELDS
  Role role;
  int role_since;
  char name[MAX_NAME];
  int frags, deaths;
  bool shows_scores;
  int buttons;
  int next_chat;
  int16_t command_angles[3];  // From the last usercmd.
  Life life;
  Brain brain;
  Readout readout;
};

// A door or a lift.
typedef struct {
  vec3_t rest, raised;        // Its origin at either end.
  vec3_t zone_min, zone_max;  // A player in here sets it off.
  float speed;
  int hold;  // How many frames it stays raised.
  int return_at;
  bool is_lift, is_called;
} Mover;

typedef struct Item Item;

struct edict_s {
  EDICT_SHARED_FIELDS
  int freed_at;
  void (*think)(edict_t* self);  // Called every frame.
  void (*touch)(edict_t* self, edict_t* player);
  int due;             // The frame in which an item returns or a rocket burns out.
  vec3_t velocity;     // Of a rocket.
  send_entity_t send;  // Writes it for client modules, whenever `version` changes.
  int version;
  const Item* item;
  Mover mover;
  bool is_start, is_portal;
  int portal;
  char link[32];  // Doors open the area portals that have the same.
};

typedef struct {
  char map[MAX_QPATH];
  int frame;
  int intermission_since;  // 0 while the match is on.
  int pickups, door_openings, lift_rides;
  char clock[MAX_QPATH], leader[MAX_QPATH];  // As clients last heard them.
  bool is_spoilt;                            // By `sv crash level`.
} Level;

typedef struct {
  game_export_t api;
  gclient_t* clients;
  int max_clients;
  cvar_t *bots, *bot_skill, *fraglimit, *timelimit, *maplist, *cheats;
  Level level;
} Game;

// The API gives its calls no context, so a mod's state is global.
extern game_import_t gi;
extern Game game;

static inline edict_t* player_in(int slot) { return &game.api.edicts[slot + 1]; }
static inline int number_of(const edict_t* ent) { return (int)(ent - game.api.edicts); }
static inline bool is_alive(const edict_t* ent) {
  return ent->inuse && ent->client && ent->client->life.health > 0;
}

static const vec3_t kPlayerMins = {-16, -16, -24}, kPlayerMaxs = {16, 16, 32};

// entity.c
edict_t* entity_new(void);  // Null when there is no room.
void entity_free(edict_t* ent);
edict_t* entity_after(edict_t* ent);  // The next that is in use. Null starts and ends the walk.
void entity_sound(edict_t* ent, int channel, const char* name);
void show_effect(int effect, const vec3_t where, const vec3_t direction);
float random_between(float low, float high);
int random_below(int limit);

// spawn.c
typedef struct Keys Keys;
const char* key_text(const Keys* keys, const char* name, const char* fallback);
float key_number(const Keys* keys, const char* name, float fallback);
void spawn_entities(const char* text);

// player.c
void player_enter(edict_t* player, Role role);
void player_leave(edict_t* player);
void player_rename(edict_t* player, const char* name);
void player_place(edict_t* player, const vec3_t origin, const vec3_t angles);
void player_think(edict_t* player, usercmd_t* cmd);
void player_frame(edict_t* player);
void player_eyes(const edict_t* player, vec3_t eyes);

// view.c
void view_precache(void);
void view_set_skin(int slot);
void view_update(edict_t* player);

// hud.c
void hud_precache(void);
void hud_frame(void);
void hud_announce(edict_t* player, const char* what, const char* who);
Cue hud_cue(const char* image, int frames);
void hud_update(edict_t* player);
int rank_players(edict_t* ranking[MAX_CLIENTS]);  // Best first. Returns how many.

// readout.c
void readout_declare(void);
void readout_frame(void);

// weapons.c
void weapons_precache(void);
bool weapon_select(edict_t* player, Weapon weapon);  // False if the player cannot use it.
void weapon_fire(edict_t* player);
float weapon_readiness(const Life* life);
void weapon_show(edict_t* player);
enum { ROCKET_SPEED = 800 };

// damage.c
void hurt(edict_t* victim, edict_t* attacker, int damage, Harm harm);

// items.c
void items_precache(void);
bool item_spawn(edict_t* ent, const char* classname);  // False if the class is no item.
bool item_is_useful(const edict_t* ent, const Life* life);

// movers.c
bool door_spawn(edict_t* ent, const Keys* keys);
bool lift_spawn(edict_t* ent, const Keys* keys);
void movers_start(void);

// match.c
void match_frame(void);
void match_end(const char* reason);
int match_frames_left(void);  // -1 without a time limit.

// commands.c
void client_command(edict_t* player);
void server_command(void);

// crash.c
void crash_on_request(const char* kind);
void crash_if_spoilt(void);

// bots.c
void bots_frame(void);

// waypoints.c
void waypoints_build(void);
int waypoint_count(void);
const float* waypoint_origin(int waypoint);
int waypoints_route(const vec3_t from, const vec3_t to,
                    int route[MAX_ROUTE]);  // Its length; 0 if there is none.

#endif
