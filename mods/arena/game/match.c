// The end of a match, and the rotation of maps.
#include <stdio.h>
#include <string.h>

#include "arena.h"

enum { INTERMISSION = 6 * SECOND };

// Takes the next name from a list with spaces or commas between names.
static bool next_name(const char** list, char name[MAX_QPATH]) {
  *list += strspn(*list, " ,");
  const size_t length = strcspn(*list, " ,");
  snprintf(name, MAX_QPATH, "%.*s", (int)length, *list);
  *list += length;
  return length > 0;
}

// The map that follows the current one in `maplist`, after passing over `skip` more. When the list is used
// up, it is the current map again.
static void choose_map(int skip, char map[MAX_QPATH]) {
  int count = 0, current = -1;
  for (const char* list = game.maplist->string; next_name(&list, map); ++count) {
    if (current < 0 && strcmp(map, game.level.map) == 0) current = count;
  }
  snprintf(map, MAX_QPATH, "%s", game.level.map);
  if (skip >= count) return;
  const char* list = game.maplist->string;
  for (int i = 0; i <= (current + 1 + skip) % count; ++i) next_name(&list, map);
}

// If the server cannot load the map, this level goes on, and the next call tries the one after.
static void change_map(int attempt) {
  char map[MAX_QPATH], command[MAX_QPATH + 16];
  choose_map(attempt, map);
  snprintf(command, sizeof command, "gamemap \"%s\"\n", map);
  gi.AddCommandString(command);
}

int match_frames_left(void) {
  if (!(game.timelimit->value > 0)) return -1;
  return (int)clamp(game.timelimit->value * 60 * SECOND - (float)game.level.frame, 0, 1e9f);
}

void match_end(const char* reason) {
  if (game.level.intermission_since) return;
  game.level.intermission_since = game.level.frame;
  edict_t* ranking[MAX_CLIENTS];
  gi.bprintf(PRINT_HIGH, "%s\n", reason);
  if (rank_players(ranking) > 0) {
    gi.bprintf(PRINT_HIGH, "%s wins with %d frags\n", ranking[0]->client->name, ranking[0]->client->frags);
  }
}

void match_frame(void) {
  if (game.level.intermission_since) {
    const int overdue = game.level.frame - game.level.intermission_since - INTERMISSION;
    if (overdue >= 0 && overdue % (2 * SECOND) == 0) change_map(overdue / (2 * SECOND));
    return;
  }
  if (match_frames_left() == 0) match_end("Time is up");
  for (int slot = 0; slot < game.max_clients && game.fraglimit->value > 0; ++slot) {
    if (player_in(slot)->inuse && (float)game.clients[slot].frags >= game.fraglimit->value) {
      match_end("The frag limit is reached");
    }
  }
}
