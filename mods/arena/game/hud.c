// The status bar and the scoreboard. Both are programs that the client draws.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

enum { STAT_HEALTH_ICON = 0, STAT_AMMO_ICON = 2, STAT_ARMOUR_ICON = 4, STAT_TIME_LEFT = 17 };

// As many as fit in the 1024 bytes of a layout.
enum { SCOREBOARD_ROWS = 12 };

// The numbers after `if`, `pic` and `num WIDTH` are stats.
static const char kStatusBar[] =
    "yb -32 "
    "if 0 xv 0 hnum xv 54 pic 0 endif "
    "if 2 xv 110 anum xv 164 pic 2 endif "
    "if 4 xv 220 rnum xv 274 pic 4 endif "
    "xr -58 yt 8 num 3 14 xr -48 yt 34 string2 frags "
    "if 17 xr -58 yt 52 num 3 17 xr -64 yt 78 string2 seconds endif";

void hud_precache(void) {
  gi.configstring(CS_STATUSBAR, kStatusBar);
  gi.imageindex("arena_health");
  gi.imageindex("arena_rockets");
  gi.imageindex("arena_armour");
  gi.imageindex("arena_board");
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
  char layout[1024] =
      "xv 0 yv 24 picn arena_board xv 12 yv 34 string2 \"    Player          Frags Deaths Ping\"";
  size_t used = strlen(layout);
  for (int rank = 0, row = 0; rank < count && row < SCOREBOARD_ROWS; ++rank) {
    const gclient_t* client = ranking[rank]->client;
    const bool is_last_row = row == SCOREBOARD_ROWS - 1;
    if (is_last_row && ranking[rank] != player && compare_scores(&ranking[rank], &player) < 0) continue;
    char ping[16] = "bot";
    if (client->role == ROLE_HUMAN) snprintf(ping, sizeof ping, "%d", client->ping);
    used += (size_t)snprintf(layout + used, sizeof layout - used, " yv %d %s \"%3d %-15s %5d %6d %4.4s\"",
                             50 + 11 * row++, ranking[rank] == player ? "string2" : "string", rank + 1,
                             client->name, client->frags, client->deaths, ping);
  }
  gi.WriteByte(svc_layout);
  gi.WriteString(layout);
  gi.unicast(player, false);
}

void hud_update(edict_t* player) {
  gclient_t* client = player->client;
  const Life* life = &client->life;
  int16_t* stats = client->ps.stats;
  const bool is_playing = is_alive(player) && !game.level.intermission_since;
  stats[STAT_HEALTH_ICON] = (int16_t)(is_playing ? gi.imageindex("arena_health") : 0);
  stats[STAT_AMMO_ICON] = (int16_t)(is_playing && life->has_launcher ? gi.imageindex("arena_rockets") : 0);
  stats[STAT_ARMOUR_ICON] = (int16_t)(is_playing && life->armour ? gi.imageindex("arena_armour") : 0);
  stats[STAT_HEALTH] = (int16_t)life->health;
  stats[STAT_AMMO] = (int16_t)life->rockets;
  stats[STAT_ARMOR] = (int16_t)life->armour;
  stats[STAT_FRAGS] = (int16_t)client->frags;
  const int left = match_frames_left();
  stats[STAT_TIME_LEFT] =
      (int16_t)(left > 0 && left <= 60 * SECOND && is_playing ? (left + SECOND - 1) / SECOND : 0);

  const bool was_shown = stats[STAT_LAYOUTS];
  stats[STAT_LAYOUTS] = client->shows_scores || !is_playing;
  if (stats[STAT_LAYOUTS] && (!was_shown || game.level.frame % SECOND == 0)) send_scores(player);
}
