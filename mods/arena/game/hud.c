// The status bar and the scoreboard. Both are programs that the client draws.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

enum {
  STAT_HEALTH_ICON = 0,
  STAT_AMMO_ICON = 2,
  STAT_ARMOUR_ICON = 4,
  STAT_PICKUP_ICON = 7,
  STAT_PICKUP_NAME = 8,
  STAT_CLOCK = 18,
  STAT_LEADER = 19,
  STAT_RIFLE_ICON = 20,
  STAT_HIT = 21,
  STAT_THREAT = 22
};
enum { CS_CLOCK = CS_GENERAL, CS_LEADER };

// As many as fit in the 1024 bytes of a layout.
enum { SCOREBOARD_ROWS = 12 };

// The numbers after `if`, `pic`, `stat_string` and `num WIDTH` are stats.
static const char kStatusBar[] =
    "if 0 xl 8 yb -40 picn arena_plate yb -36 xl 13 pic 0 xl 38 hnum endif "
    "if 4 xl 104 yb -40 picn arena_plate yb -36 xl 109 pic 4 xl 134 rnum endif "
    "if 2 xr -100 yb -40 picn arena_plate yb -36 xr -95 pic 2 xr -72 anum endif "
    "if 20 xr -100 yb -40 picn arena_plate yb -36 xr -91 pic 20 endif "
    "if 7 xl 13 yb -70 pic 7 xl 42 yb -62 stat_string 8 endif "
    "if 21 xv 144 yv 104 pic 21 endif "
    "if 22 xv 104 yv 64 pic 22 endif "
    "if 0 xr -120 yt 8 picn arena_tally xr -64 yt 13 num 3 14 "
    "xr -113 yt 27 stat_string 18 yt 52 stat_string 19 endif";

static const char* const kImages[] = {"arena_health", "arena_rockets", "arena_armour", "arena_rifle",
                                      "arena_plate",  "arena_tally",   "arena_board",  "arena_hit",
                                      "arena_frag",   "arena_ahead",   "arena_left",   "arena_behind",
                                      "arena_right"};

void hud_precache(void) {
  gi.configstring(CS_STATUSBAR, kStatusBar);
  for (int i = 0; i < COUNT_OF(kImages); ++i) gi.imageindex(kImages[i]);
}

Cue hud_cue(const char* image, int frames) { return (Cue){gi.imageindex(image), game.level.frame + frames}; }

void hud_announce(edict_t* player, const char* what, const char* who) {
  if (player->client->role == ROLE_HUMAN) gi.centerprintf(player, "%s %s", what, who);
}

static int compare_scores(const void* a, const void* b) {
  const gclient_t *first = (*(edict_t*const*)a)->client, *second = (*(edict_t*const*)b)->client;
  if (first->frags != second->frags) return second->frags - first->frags;
  return first->deaths != second->deaths ? first->deaths - second->deaths : (int)(first - second);
}

int rank_players(edict_t* ranking[MAX_CLIENTS]) {
  int count = 0;
  for (int slot = 0; slot < game.max_clients; ++slot) {
    if (player_in(slot)->inuse) ranking[count++] = player_in(slot);
  }
  qsort(ranking, (size_t)count, sizeof(edict_t*), compare_scores);
  return count;
}

static void send_scores(edict_t* player) {
  if (player->client->role != ROLE_HUMAN) return;  // A bot has no connection, and some servers mind.
  edict_t* ranking[MAX_CLIENTS];
  const int count = rank_players(ranking);
  char layout[1024];
  size_t used =
      (size_t)snprintf(layout, sizeof layout,
                       "xv 0 yv 24 picn arena_board xv 148 yv 34 string2 \"%20.20s\" xv 12", game.level.map);
  for (int rank = 0, row = 0; rank < count && row < SCOREBOARD_ROWS; ++rank) {
    const gclient_t* client = ranking[rank]->client;
    const bool is_last_row = row == SCOREBOARD_ROWS - 1;
    if (is_last_row && ranking[rank] != player && compare_scores(&ranking[rank], &player) < 0) continue;
    char ping[16] = "bot";
    if (client->role == ROLE_HUMAN) snprintf(ping, sizeof ping, "%d", client->ping);
    used += (size_t)snprintf(layout + used, sizeof layout - used, " yv %d %s \"%3d %-15s %5d %6d %4.4s\"",
                             70 + 12 * row++, ranking[rank] == player ? "string2" : "string", rank + 1,
                             client->name, client->frags, client->deaths, ping);
  }
  gi.WriteByte(svc_layout);
  gi.WriteString(layout);
  gi.unicast(player, false);
}

static void publish(int configstring, char last[MAX_QPATH], const char* text) {
  if (strcmp(last, text) == 0) return;
  snprintf(last, MAX_QPATH, "%s", text);
  gi.configstring(configstring, text);
}

// The clock counts down to the time limit, or up if there is none.
void hud_frame(void) {
  if (game.level.intermission_since) return;
  char text[MAX_QPATH];
  const int left = match_frames_left(), seconds = (left < 0 ? game.level.frame : left + SECOND - 1) / SECOND;
  snprintf(text, sizeof text, "%d:%02d", seconds / 60, seconds % 60);
  publish(CS_CLOCK, game.level.clock, text);

  edict_t* ranking[MAX_CLIENTS];
  if (rank_players(ranking) == 0) return;
  snprintf(text, sizeof text, "%-9.9s%3d", ranking[0]->client->name, ranking[0]->client->frags);
  publish(CS_LEADER, game.level.leader, text);
}

static int16_t icon_if(bool is_shown, const char* image) {
  return (int16_t)(is_shown ? gi.imageindex(image) : 0);
}

static int16_t cue_if(bool is_shown, Cue cue) {
  return (int16_t)(is_shown && game.level.frame <= cue.until ? cue.image : 0);
}

void hud_update(edict_t* player) {
  gclient_t* client = player->client;
  const Life* life = &client->life;
  int16_t* stats = client->ps.stats;
  const bool is_playing = is_alive(player) && !game.level.intermission_since;
  stats[STAT_HEALTH_ICON] = icon_if(is_playing, "arena_health");
  stats[STAT_ARMOUR_ICON] = icon_if(is_playing && life->armour, "arena_armour");
  stats[STAT_AMMO_ICON] = icon_if(is_playing && life->weapon == WEAPON_LAUNCHER, "arena_rockets");
  stats[STAT_RIFLE_ICON] = icon_if(is_playing && life->weapon == WEAPON_RIFLE, "arena_rifle");
  stats[STAT_HIT] = cue_if(is_playing, life->hit);
  stats[STAT_THREAT] = cue_if(is_playing, life->threat);
  stats[STAT_PICKUP_ICON] = cue_if(is_playing, life->pickup);
  stats[STAT_PICKUP_NAME] = (int16_t)life->pickup_name;
  stats[STAT_CLOCK] = CS_CLOCK;
  stats[STAT_LEADER] = CS_LEADER;
  stats[STAT_HEALTH] = (int16_t)life->health;
  stats[STAT_AMMO] = (int16_t)life->rockets;
  stats[STAT_ARMOR] = (int16_t)life->armour;
  stats[STAT_FRAGS] = (int16_t)client->frags;

  const bool was_shown = stats[STAT_LAYOUTS];
  stats[STAT_LAYOUTS] = client->shows_scores || !is_playing;
  if (stats[STAT_LAYOUTS] && (!was_shown || game.level.frame % SECOND == 0)) send_scores(player);
}
